//! Choosing what to train on.
//!
//! Memory holds two *pools* of samples at most, however large the window. `plan` deals the shards
//! out among the pools, `bands` says how much more or less of each kind of score to take, and
//! `hindsight` makes more labels out of the games.

mod bands;
mod hindsight;
mod loader;
mod plan;
mod sample;
mod window;

pub(crate) use self::bands::Census;
pub(crate) use self::loader::Loader;
pub(crate) use self::plan::Pass;
pub(crate) use self::sample::Sample;
pub use self::window::{Source, Window};
