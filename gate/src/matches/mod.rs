//! Colour-swapped pairs of games between two contestants.

mod folder;
mod openings;
mod runner;
mod seats;
mod standing;
mod tally;
mod terms;
mod usi_player;
mod venue;

pub use folder::{FolderError, MatchFolder, Notation};
pub use runner::{Match, MatchError};
pub use seats::Cast;
pub use standing::{Conduct, Faults, Standing};
pub use terms::{Contestant, Side, Terms};
pub use venue::{Bout, Venue};
pub use yonabe_storage::Conclusion;
