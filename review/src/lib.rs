//! Goes through a game with the site's engine and with the teacher. `docs/games.md` is the manual.
//!
//! A [`Reviewer`] has `visitor` replay the game as a browser would, asks the teacher about every
//! move that either side of that comparison chose, and leaves the conclusions to `findings`.
//! [`Sparring`] asks the same of an opening, by having the two play it.

mod course;
mod error;
mod findings;
mod reviewer;
mod settings;
mod sparring;
mod visitor;

pub use error::ReviewError;
pub use findings::engines_side;
pub use reviewer::Reviewer;
pub use settings::Settings;
pub use sparring::{Sparring, mean_slide};
pub use visitor::Served;
