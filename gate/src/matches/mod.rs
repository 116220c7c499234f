//! Colour-swapped pairs of games between two contestants.

mod error;
mod executor;
mod folder;
mod openings;
mod players;
mod runner;
mod standing;
mod tally;
mod terms;
mod usi_player;

pub use error::MatchError;
pub use executor::{Executor, PairBatch};
pub use folder::{FolderError, MatchFolder, Notation};
pub use players::Assets;
pub use runner::{Allowance, Match};
pub use standing::{Conduct, Faults, Standing};
pub use terms::{Contestant, Side, Terms};
pub use yonabe_storage::Conclusion;
