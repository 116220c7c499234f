//! Scores as engines state them, and as yonabe stores them.

use yonabe_engine::{Centipawns, Move, Score};

/// From here on a `cp` value is a code and not an evaluation: a mate to GPS Shogi (1148897), a
/// repeated board with a better hand to YaneuraOu (31111 or 35281).
const SPECIAL_CENTIPAWNS: u32 = 30_000;

/// The distance given to a mate that the engine did not count, or counted beyond belief.
const FARTHEST_MATE: u32 = 127;

/// What follows `score`, from the mover's view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    /// `cp N`.
    Centipawns(Centipawns),
    /// The mover mates in so many plies; `mate +` does not say how many.
    Mate(Option<u32>),
    /// The mover is mated in so many plies; `mate -` does not say how many.
    Mated(Option<u32>),
}

impl Value {
    /// The value on yonabe's scale, unless it is one of the codes that engines print as `cp`.
    ///
    /// ```
    /// use yonabe_engine::{Centipawns, Score};
    /// use yonabe_usi::Value;
    /// assert_eq!(Value::Centipawns(Centipawns(100)).score(), Some(Score::eval(90)));
    /// assert_eq!(Value::Centipawns(Centipawns(867_397)).score(), None);
    /// ```
    pub fn score(self) -> Option<Score> {
        let distance = |plies: Option<u32>| plies.map_or(FARTHEST_MATE, |n| n.min(FARTHEST_MATE));
        match self {
            Self::Centipawns(cp) => (cp.0.unsigned_abs() < SPECIAL_CENTIPAWNS).then(|| cp.into()),
            Self::Mate(plies) => Some(Score::mate_in(distance(plies))),
            Self::Mated(plies) => Some(Score::mated_in(distance(plies))),
        }
    }
}

/// How a stated [`Value`] relates to the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// It is the result of the search.
    Exact,
    /// The result is at least this.
    Lower,
    /// The result is at most this.
    Upper,
}

/// One scored `info` line about the best move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Estimate {
    /// The score as stated.
    pub value: Value,
    /// Whether it is only a bound.
    pub bound: Bound,
    /// Its `pv`. The first move is legal, and the others are as the engine gave them.
    pub line: Vec<Move>,
}
