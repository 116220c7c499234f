use std::fmt;
use std::num::NonZeroU16;
use std::ops::{Deref, DerefMut};
use std::str::FromStr;

use super::{PieceKind, Square};

/// A move or a drop, in the 16 bits that PackedSfenValue files use.
///
/// Bits 0–6 are the destination and 7–13 the origin, or for a drop the kind's index plus one.
/// Bit 14 marks a drop and bit 15 a promotion.
///
/// ```
/// let mv: yonabe_engine::Move = "8h2b+".parse()?;
/// assert!(mv.is_promotion() && !mv.is_drop());
/// # Ok::<(), yonabe_engine::ParseMoveError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(NonZeroU16);

impl Move {
    const DROP: u16 = 1 << 14;
    const PROMOTION: u16 = 1 << 15;

    /// Fills unused places in lists. It is legal nowhere.
    pub(crate) const FILLER: Self = Self::step(Square::S1a, Square::S9h, false);

    /// A move on the board.
    ///
    /// # Panics
    /// If it goes from 1a to 1a, which would be the encoding of no move.
    #[inline]
    pub const fn step(from: Square, to: Square, promotes: bool) -> Self {
        let bits = to as u16 | ((from as u16) << 7) | (promotes as u16 * Self::PROMOTION);
        Self(NonZeroU16::new(bits).expect("a move goes somewhere"))
    }

    /// A drop of `kind`, which must be one of [`PieceKind::IN_HAND`].
    #[inline]
    pub const fn drop(kind: PieceKind, to: Square) -> Self {
        let bits = to as u16 | ((kind as u16 + 1) << 7) | Self::DROP;
        Self(NonZeroU16::new(bits).expect("the drop bit is set"))
    }

    /// The move that `bits` encodes, if they encode one.
    #[inline]
    pub const fn from_bits(bits: u16) -> Option<Self> {
        let (to, origin) = (bits & 127, bits >> 7 & 127);
        let origin_is_sound = if bits & Self::DROP == 0 {
            origin < 81 && origin != to
        } else {
            matches!(origin, 1..=7) && bits & Self::PROMOTION == 0
        };
        match NonZeroU16::new(bits) {
            Some(bits) if to < 81 && origin_is_sound => Some(Self(bits)),
            _ => None,
        }
    }

    /// The move that [`bits`](Self::bits) were taken from.
    #[inline]
    pub(crate) const fn from_trusted_bits(bits: u16) -> Self {
        Self(NonZeroU16::new(bits).expect("they are the bits of a move"))
    }

    /// The encoding, which is never 0.
    #[inline]
    pub const fn bits(self) -> u16 {
        self.0.get()
    }

    /// Where the piece lands.
    #[inline]
    pub const fn to(self) -> Square {
        Square::at(self.bits() as usize & 127)
    }

    /// Where the piece comes from, unless it is dropped.
    #[inline]
    pub const fn from(self) -> Option<Square> {
        match self.origin() {
            Origin::Board(square) => Some(square),
            Origin::Hand(_) => None,
        }
    }

    /// What is dropped, if this is a drop.
    #[inline]
    pub const fn dropped(self) -> Option<PieceKind> {
        match self.origin() {
            Origin::Board(_) => None,
            Origin::Hand(kind) => Some(kind),
        }
    }

    /// Whether the piece comes from the hand.
    #[inline]
    pub const fn is_drop(self) -> bool {
        self.bits() & Self::DROP != 0
    }

    /// Whether the piece promotes.
    #[inline]
    pub const fn is_promotion(self) -> bool {
        self.bits() & Self::PROMOTION != 0
    }

    /// The same move on the opposite wing.
    pub const fn mirrored(self) -> Self {
        let to = self.to().mirrored();
        match self.origin() {
            Origin::Board(from) => Self::step(from.mirrored(), to, self.is_promotion()),
            Origin::Hand(kind) => Self::drop(kind, to),
        }
    }

    #[inline]
    pub(crate) const fn origin(self) -> Origin {
        let field = self.bits() as usize >> 7 & 127;
        if self.is_drop() {
            Origin::Hand(PieceKind::from_index(field.wrapping_sub(1) & 7).expect("below 8"))
        } else {
            Origin::Board(Square::at(field))
        }
    }
}

/// Where a moving piece comes from.
#[derive(Clone, Copy)]
pub(crate) enum Origin {
    Board(Square),
    Hand(PieceKind),
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.origin() {
            Origin::Board(from) if self.is_promotion() => write!(f, "{from}{}+", self.to()),
            Origin::Board(from) => write!(f, "{from}{}", self.to()),
            Origin::Hand(kind) => write!(f, "{}*{}", kind.letter(), self.to()),
        }
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Text that is not a move in USI notation.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a USI move such as 7g7f, 8h2b+ or P*5e")]
pub struct ParseMoveError(String);

impl FromStr for Move {
    type Err = ParseMoveError;

    fn from_str(text: &str) -> Result<Self, ParseMoveError> {
        let parse = || match *text.as_bytes() {
            [letter, b'*', file, rank] => {
                let kind = PieceKind::from_letter(letter).filter(|&k| k != PieceKind::King)?;
                Some(Self::drop(kind, Square::from_usi(file, rank)?))
            }
            [a, b, c, d] | [a, b, c, d, b'+'] => {
                let (from, to) = (Square::from_usi(a, b)?, Square::from_usi(c, d)?);
                (from != to).then(|| Self::step(from, to, text.len() == 5))
            }
            _ => None,
        };
        parse().ok_or_else(|| ParseMoveError(text.chars().take(20).collect()))
    }
}

/// What a player does on its turn; as text, the argument of `bestmove`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Choice {
    /// Plays a move.
    Move(Move),
    /// Gives up.
    Resign,
    /// Claims a win under the 27-point rule.
    Declare,
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Move(mv) => mv.fmt(f),
            Self::Resign => f.write_str("resign"),
            Self::Declare => f.write_str("win"),
        }
    }
}

impl FromStr for Choice {
    type Err = ParseMoveError;

    fn from_str(text: &str) -> Result<Self, ParseMoveError> {
        match text {
            "resign" => Ok(Self::Resign),
            "win" => Ok(Self::Declare),
            _ => text.parse().map(Self::Move),
        }
    }
}

/// The legal moves of a position, held inline. Use it as a slice.
#[derive(Clone)]
pub struct MoveList {
    moves: [Move; Self::CAPACITY],
    len: usize,
}

impl MoveList {
    /// No position has more than 593 legal moves.
    const CAPACITY: usize = 600;

    pub(crate) const fn new() -> Self {
        Self { moves: [Move::FILLER; Self::CAPACITY], len: 0 }
    }

    #[inline]
    pub(crate) fn push(&mut self, mv: Move) {
        self.moves[self.len] = mv;
        self.len += 1;
    }
}

impl Deref for MoveList {
    type Target = [Move];

    #[inline]
    fn deref(&self) -> &[Move] {
        &self.moves[..self.len]
    }
}

impl DerefMut for MoveList {
    fn deref_mut(&mut self) -> &mut [Move] {
        &mut self.moves[..self.len]
    }
}

impl fmt::Debug for MoveList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.deref().fmt(f)
    }
}
