//! Scores as the search does arithmetic on them.

use crate::Score;

/// A [`Score`], or a window's edge, which may lie beyond every score.
pub(super) type Value = i32;

/// In plies. Quiescence is at depth 0.
pub(super) type Depth = i32;

/// No line is longer.
pub(super) const MAX_PLY: usize = 128;

pub(super) const INFINITE: Value = Score::MATE + 1;
pub(super) const DRAW: Value = 0;

/// A win by repetition. Mates are above it, and evaluations are kept below.
pub(super) const WON: Value = Score::MAX_EVAL;

pub(super) const fn mate_at(ply: usize) -> Value {
    Score::MATE - ply as Value
}

pub(super) const fn is_decisive(value: Value) -> bool {
    value.abs() >= WON
}

pub(super) const fn is_lost(value: Value) -> bool {
    value <= -WON
}

/// Counts a mate from `plies` further down the line, or further up if negative.
pub(super) const fn rebase(value: Value, plies: i32) -> Value {
    if value.abs() > WON { value + value.signum() * plies } else { value }
}

pub(super) fn to_score(value: Value) -> Score {
    Score::from_bits(value.clamp(-Score::MATE, Score::MATE) as i16).expect("it is clamped")
}
