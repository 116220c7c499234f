//! Builds an opening book. `docs/book.md` is the manual.
//!
//! The [`Builder`] grows a tree from the starting position, likeliest lines first. The teacher says
//! which moves keep the balance, and [`Results`] which of those have held up in games. It can
//! also add the teacher's defence against one line to a book that there is.

mod builder;
mod defence;
mod frontier;
mod results;
mod settings;

pub use builder::{BuildError, Builder};
pub use results::Results;
pub use settings::Settings;
