//! What pair counts say about strength. Nothing here knows shogi.

mod elo;
mod ladder;
mod likelihood;
mod line_rule;
mod pentanomial;
mod ratings;
mod sprt;
mod spsa;

pub use elo::Elo;
pub use ladder::Rung;
pub use line_rule::LineRule;
pub use pentanomial::{InvalidPairs, Pentanomial};
pub use ratings::{Encounter, fit_ratings};
pub use sprt::{Decision, InvalidSprt, Model, Sprt};
pub use spsa::{Spsa, Trial, Tunable};
