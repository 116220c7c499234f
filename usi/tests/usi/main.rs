//! The engine handle against a mock engine, recorded transcripts and real engines.

mod lifetime;
mod misbehaviour;
mod mock;
mod real;
mod transcripts;

use std::time::Duration;

use yonabe_engine::{Game, Position};
use yonabe_stage::Cancel;
use yonabe_usi::{Answer, Engine, EngineError, EngineSpec, Go};

/// Long enough for anything that is going to happen.
const PATIENCE: Duration = Duration::from_secs(60);

fn start(spec: &EngineSpec) -> Engine {
    Engine::start(spec, PATIENCE, &Cancel::default()).unwrap()
}

fn search(engine: &mut Engine, game: &Game) -> Result<Answer, EngineError> {
    engine.search(game, &Go::depth(2), PATIENCE, &Cancel::default())
}

fn opening() -> Game {
    Game::new(Position::start())
}
