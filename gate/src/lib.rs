//! Shogi matches, their statistics, probes and the verdict on a candidate net.
//!
//! - A [`Match`] plays colour-swapped pairs under [`Terms`] and keeps a [`Standing`].
//! - [`Pentanomial`], [`Sprt`] and [`fit_ratings`] say what the pairs prove.
//! - A [`Holdout`] gives the [`Probes`], which catch a collapse that games may miss.
//! - The [`Gate`] puts these together for one generation of a run, and rates its champion.

mod judge;
mod matches;
mod probes;
mod stats;

pub use judge::{
    Arena, Gate, GateError, Ledger, OutsideAnchor, Settings, choose_anchors, direct_result,
    has_beaten, line_result, longest_test, nodes_per_second, ratings,
};
pub use matches::{
    Allowance, Assets, Conclusion, Conduct, Contestant, Executor, Faults, FolderError, Match,
    MatchError, MatchFolder, Notation, PairBatch, Side, Standing, Terms,
};
pub use probes::{BandError, Holdout, Lessons, Probes, Readings, Spread};
pub use stats::{
    Decision, Elo, Encounter, InvalidPairs, InvalidSprt, LineRule, Model, Pentanomial, Rung, Sprt,
    Spsa, Trial, Tunable, fit_ratings,
};
