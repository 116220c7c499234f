//! Labelling by the built-in teacher, a mock engine and real engines.

mod calibration;
mod identity;
mod labels;
#[path = "../../../usi/tests/usi/mock.rs"]
mod mock;
mod real;
mod recovery;

use yonabe_engine::{Evaluator, Position};
use yonabe_records::{EvaluatorId, Origin, Record, Shard};
use yonabe_relabel::{Champion, RelabelError, Settings, Summary, Teacher};
use yonabe_stage::{Cancel, Seed, Silent};

fn handwritten() -> Champion {
    Champion { id: EvaluatorId::Handwritten, evaluator: Evaluator::Handwritten }
}

fn mock_settings(script: &[&str]) -> Settings {
    Settings { command: Some(mock::spec(script).command), ..Settings::default() }
}

fn start(settings: &Settings) -> Teacher {
    Teacher::start(settings, &handwritten(), &Cancel::default()).unwrap()
}

fn label(teacher: &mut Teacher, shard: &Shard) -> Result<(Shard, Summary), RelabelError> {
    teacher.label(shard, &Silent, &Cancel::default())
}

fn shard_of(positions: impl IntoIterator<Item = Position>) -> Shard {
    let record = |(index, position): (usize, Position)| Record {
        position: position.pack().unwrap(),
        ply: position.ply(),
        game: 0,
        origin: if index % 2 == 0 { Origin::Played } else { Origin::Neighbour },
        label: None,
    };
    Shard { records: positions.into_iter().enumerate().map(record).collect(), ..Shard::default() }
}

/// Positions of random games, with move numbers from 100 up for the mock to take as cues.
fn random_shard(records: u16) -> Shard {
    let (mut rng, mut position) = (Seed(1).rng(), Position::start());
    shard_of((100..100 + records).map(|ply| {
        position = position.after(*rng.choice(position.legal_moves().iter()).unwrap());
        if position.ply() > 60 || position.in_check() {
            position = Position::start();
        }
        position.with_ply(ply)
    }))
}

fn assert_has_the_mocks_opinions(shard: &Shard) {
    for record in &shard.records {
        let position = record.position.unpack().unwrap();
        assert_eq!(record.label.unwrap().score, mock::opinion(&position), "{position}");
    }
}
