//! Whole trainings, with the hand-written evaluation as teacher.

use rayon::ThreadPoolBuilder;
use tempfile::TempDir;
use yonabe_engine::{Evaluator, Position, Shape};
use yonabe_stage::{Cancel, Seed, Silent};
use yonabe_storage::{
    DrawReason, Ending, GameRecord, Label, LabelKind, Origin, Record, Shard, Store,
};
use yonabe_train_hook::{Error, Model, Settings, Source, Trained, Window, train};

struct Data {
    dir: TempDir,
    window: Window,
}

/// Random games that take what they can, so that many positions are decided.
fn random_games(games: u32, plies: u16) -> Data {
    let (mut rng, mut shard) = (Seed(1).rng(), Shard::default());
    for game in 0..games {
        let mut position = Position::start();
        for ply in 1..=plies {
            let moves = position.legal_moves();
            let tries = (0..3).filter_map(|_| rng.choice(moves.iter().copied()));
            let Some(mv) = tries.max_by_key(|&mv| position.is_capture(mv)) else { break };
            position = position.after(mv);
            let score = Evaluator::Handwritten.evaluate(&position);
            let label = Some(Label { score, best: None, kind: LabelKind::Static });
            let (position, origin) = (position.pack().unwrap(), Origin::Neighbour);
            shard.records.push(Record { position, ply, game, origin, label });
        }
        shard.games.push(GameRecord {
            start: Position::start(),
            moves: Vec::new(),
            ending: Ending::Draw(DrawReason::MoveLimit),
        });
    }
    let dir = tempfile::tempdir().unwrap();
    let id = Store::new(dir.path()).put_shard(&shard).unwrap().id;
    let fresh = vec![Source { id, labels: shard.records.len() as u64 }];
    Data { dir, window: Window { fresh, older: Vec::new() } }
}

fn try_train(
    data: &Data,
    settings: &Settings,
    seed: u64,
    cancel: &Cancel,
) -> Result<Trained, Error> {
    let (model, store) = (Model::random(settings.shape, Seed(2)), Store::new(data.dir.path()));
    let threads = ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    threads.install(|| train(settings, model, &store, &data.window, Seed(seed), &Silent, cancel))
}

fn trained(data: &Data, settings: &Settings, seed: u64) -> Trained {
    try_train(data, settings, seed, &Cancel::default()).unwrap()
}

fn brief() -> Settings {
    Settings { reuse: 1.0, batch: 256, ..Settings::default() }
}

#[test]
fn the_quantized_net_learns_positions_that_it_has_not_seen() {
    let data = random_games(600, 100);
    for shape in [Shape::Kp256, Shape::P256] {
        let result = trained(&data, &Settings { shape, reuse: 2.0, ..brief() }, 1);
        let (first, holdout) = (result.loss_curve[0].loss, result.holdout_loss.unwrap());
        assert!(holdout < first / 8.0, "{shape}: from {first} to {holdout}");
        assert!(result.quantization_error.unwrap() < 20.0, "{shape}");
    }
}

#[test]
fn the_seed_alone_decides_the_net() {
    let data = random_games(50, 100);
    let [first, again, other] = [1, 1, 2].map(|seed| trained(&data, &brief(), seed).net.to_bytes());
    assert!(first == again && first != other);
}

#[test]
fn decided_positions_get_their_set_share() {
    let data = random_games(200, 100);
    for decided_share in [0.3, 0.6] {
        let result = trained(&data, &Settings { decided_share, ..brief() }, 1);
        let decided = result.bands.iter().skip_while(|band| !band.name.starts_with("1000"));
        let share = decided.map(|band| band.sampled).sum::<u64>() as f64 / result.positions as f64;
        assert!((share - decided_share).abs() < 0.02, "{share}");
        assert_eq!(result.decided_shortfall, None);
    }
}

#[test]
fn a_thin_supply_of_decided_positions_is_reported_and_not_repeated_without_limit() {
    let result = trained(&random_games(300, 15), &brief(), 1);
    assert!(result.decided_shortfall.unwrap() < 0.2);
    assert!(result.bands.iter().all(|band| band.sampled <= 3 * band.stored));
}

#[test]
fn a_stop_or_an_empty_window_gives_no_net() {
    let (mut data, cancel) = (random_games(5, 50), Cancel::default());
    cancel.cancel();
    assert!(matches!(try_train(&data, &brief(), 1, &cancel), Err(Error::Cancelled(_))));
    data.window.fresh.clear();
    assert!(matches!(try_train(&data, &brief(), 1, &Cancel::default()), Err(Error::NoData)));
}
