//! The gate's work in one generation of a run.

mod anchors;
mod arena;
mod book;
mod challenge;
mod error;
mod forecast;
mod gate;
mod ledger;
mod lines;
mod rating_ladder;
mod settings;
mod speed;
mod verdict;

pub use self::anchors::{choose_anchors, direct_result, ratings};
pub use self::arena::Arena;
pub use self::challenge::has_beaten;
pub use self::error::GateError;
pub use self::forecast::longest_test;
pub use self::gate::Gate;
pub use self::ledger::Ledger;
pub use self::lines::line_result;
pub use self::settings::{OutsideAnchor, Settings};
pub use speed::nodes_per_second;
