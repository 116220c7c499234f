//! Goes through a game with the site's engine and with the teacher. `docs/games.md` is the manual.
//!
//! A [`Reviewer`] has `visitor` replay the game as a browser would, asks the teacher about every
//! move that either side of that comparison chose, and leaves the conclusions to `findings`.

mod error;
mod findings;
mod reviewer;
mod settings;
mod visitor;

pub use error::ReviewError;
pub use reviewer::Reviewer;
pub use settings::Settings;
pub use visitor::Served;
