//! The pages. Each is a function of its view and its frame.

mod frame;
mod game;
mod generation;
mod lines;
mod lists;
mod matches;
mod morning;
mod overview;
mod parts;
mod probes;
mod ratings;
mod reviews;
mod statistics;
mod viewer;

pub use frame::{Frame, failure};
pub use game::game;
pub use generation::generation;
pub use lines::{line, lines};
pub use lists::{events, generations, nets, nights};
pub use morning::now;
pub use overview::overview;
pub use reviews::{review, reviews};
