//! Drives an outside USI engine, without trusting it.
//!
//! Every call blocks, has a deadline and heeds a [`Cancel`](yonabe_stage::Cancel) token. Any error
//! ends the process, because what it says next can no longer be matched to a question: start a
//! new [`Engine`].
//!
//! ```no_run
//! use std::time::Duration;
//! use yonabe_engine::{Game, Nodes, Position};
//! use yonabe_usi::{Engine, EngineSpec, Go};
//!
//! let spec = EngineSpec { command: "~/YaneuraOu".into(), options: vec!["FV_SCALE=24".parse()?] };
//! let (patience, cancel) = (Duration::from_secs(60), Default::default());
//! let mut engine = Engine::start(&spec, patience, &cancel)?;
//! let game = Game::new(Position::start());
//! let answer = engine.search(&game, &Go::nodes(Nodes(10_000)), patience, &cancel)?;
//! println!("{} plays {}", engine.name(), answer.choice);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod declared;
mod engine;
mod error;
mod estimate;
mod evaluate;
mod go;
mod launch;
mod message;
mod options;
mod overrides;
mod process;
mod search;
mod spec;
mod text;

pub use engine::Engine;
pub use error::{EngineError, MAX_LINE_BYTES, Problem};
pub use estimate::{Bound, Estimate, Value};
pub use evaluate::EVALUATION_BLOCK;
pub use go::Go;
pub use overrides::OptionValue;
pub use search::Answer;
pub use spec::{EngineOption, EngineSpec, ParseOptionError};
