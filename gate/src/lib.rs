//! Shogi matches, their statistics, probes and the verdict on a candidate net.

mod stats;

pub use stats::{
    Decision, Elo, Encounter, InvalidPairs, InvalidSprt, Model, Pentanomial, Rung, Sprt,
    fit_ratings,
};
