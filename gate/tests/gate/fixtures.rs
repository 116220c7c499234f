//! Quick matches for the other modules.

use std::path::{Path, PathBuf};

use yonabe_engine::Evaluator;
use yonabe_gate::{Assets, Contestant, Match, MatchError, Side, Standing, Terms};
use yonabe_records::{EvaluatorId, GameRecord};
use yonabe_stage::{Cancel, Progress, Seed, Silent};
use yonabe_usi::EngineSpec;

pub fn shared(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/data").join(file)
}

pub fn handwritten(control: &str) -> Side {
    Side::new(Contestant::Own(EvaluatorId::Handwritten), control.parse().unwrap())
}

pub fn outside(command: &str, control: &str) -> Side {
    Side { contestant: Contestant::Usi(EngineSpec::new(command)), ..handwritten(control) }
}

/// The hand-written evaluation against itself with fewer nodes.
pub fn uneven(max_games: u32) -> Terms {
    Terms::new([handwritten("nodes 200"), handwritten("nodes 30")], max_games, Seed(1))
}

pub fn assets() -> Assets {
    Assets {
        evaluators: [(EvaluatorId::Handwritten, Evaluator::Handwritten)].into(),
        ..Assets::default()
    }
}

/// Plays on from `games`, adding to them whatever is stored.
pub fn sitting(
    terms: &Terms,
    threads: usize,
    games: &mut Vec<GameRecord>,
    progress: &dyn Progress,
    cancel: &Cancel,
) -> Result<Standing, MatchError> {
    let threads = threads.try_into().unwrap();
    let game = Match {
        terms,
        assets: &assets(),
        executor: None,
        threads,
        allowance: None,
        progress,
        cancel,
    };
    game.play(&games.clone(), |batch, standing| {
        games.extend_from_slice(&batch.games);
        assert_eq!(standing.games as usize, games.len());
        Ok(())
    })
}

pub fn play(terms: &Terms, threads: usize) -> (Standing, Vec<GameRecord>) {
    let mut games = Vec::new();
    (sitting(terms, threads, &mut games, &Silent, &Cancel::default()).unwrap(), games)
}

/// Stops the work at the first sign of progress.
pub struct Interrupter(pub Cancel);

impl Progress for Interrupter {
    fn advance(&self, amount: u64) {
        if amount > 0 {
            self.0.cancel();
        }
    }
}
