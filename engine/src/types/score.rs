use std::fmt;
use std::num::ParseIntError;
use std::ops::Neg;
use std::str::FromStr;

/// How good a position is for the side to move: an evaluation, or a mate at a known distance.
///
/// The scale is that of the nets themselves, and of YaneuraOu's `e`: a pawn is about 90.
///
/// ```
/// use yonabe_engine::{Centipawns, Score};
/// assert_eq!(Score::from(Centipawns(100)), Score::eval(90));
/// assert!(Score::mate_in(3) > Score::mate_in(5));
/// assert_eq!((-Score::mate_in(2)).mate_plies(), Some(-2));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(i16);

impl Score {
    /// A dead level position.
    pub const ZERO: Self = Self(0);

    /// No evaluation is larger; everything beyond is a mate.
    pub const MAX_EVAL: i32 = 30_000;

    pub(crate) const MATE: i32 = 32_000;

    /// An evaluation, clamped to ±[`MAX_EVAL`](Self::MAX_EVAL).
    #[inline]
    pub fn eval(value: i32) -> Self {
        Self(value.clamp(-Self::MAX_EVAL, Self::MAX_EVAL) as i16)
    }

    /// The mover mates in `plies`.
    pub fn mate_in(plies: u32) -> Self {
        Self((Self::MATE - plies.min(1_000) as i32) as i16)
    }

    /// The mover is mated in `plies`.
    pub fn mated_in(plies: u32) -> Self {
        -Self::mate_in(plies)
    }

    /// The bare number.
    #[inline]
    pub const fn get(self) -> i32 {
        self.0 as i32
    }

    /// Whether either side mates.
    pub const fn is_mate(self) -> bool {
        self.get().abs() > Self::MAX_EVAL
    }

    /// Plies to mate, negative if the mover is the one who is mated.
    pub const fn mate_plies(self) -> Option<i32> {
        if self.is_mate() { Some(self.get().signum() * Self::MATE - self.get()) } else { None }
    }

    /// The share of the points that the mover can expect, from 0 to 1.
    pub fn win_rate(self) -> f64 {
        1.0 / (1.0 + (f64::from(-self.get()) / 600.0).exp())
    }

    /// The form in which a score is stored.
    #[inline]
    pub const fn bits(self) -> i16 {
        self.0
    }

    /// The inverse of [`bits`](Self::bits).
    #[inline]
    pub const fn from_bits(bits: i16) -> Option<Self> {
        if (bits as i32).abs() <= Self::MATE { Some(Self(bits)) } else { None }
    }
}

impl Neg for Score {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

/// `-120`, `mate 5`, or `mate -0` for a mover who is already mated.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.mate_plies() {
            Some(plies) if self.0 < 0 => write!(f, "mate -{}", -plies),
            Some(plies) => write!(f, "mate {plies}"),
            None => self.0.fmt(f),
        }
    }
}

/// The number after USI's `score cp`, where a pawn is 100.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Centipawns(pub i32);

impl From<Centipawns> for Score {
    fn from(cp: Centipawns) -> Self {
        // Engines round toward zero on the way out, so rounding away restores their value.
        let tenths = i64::from(cp.0) * 9;
        Self::eval(((tenths + 9 * tenths.signum()) / 10) as i32)
    }
}

impl From<Score> for Centipawns {
    fn from(score: Score) -> Self {
        Self(score.get() * 10 / 9)
    }
}

/// An amount of search, counted in moves made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Nodes(pub u64);

impl fmt::Display for Nodes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Nodes {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        text.parse().map(Self)
    }
}
