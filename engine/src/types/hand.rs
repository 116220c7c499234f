use super::PieceKind;

/// One side's captured pieces.
///
/// Each count has a spare bit above it, so that one subtraction compares all seven.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Hand(u32);

impl Hand {
    /// Nothing held.
    pub(crate) const EMPTY: Self = Self(0);

    const SPARE_BITS: u32 = 0x2088_8888;

    /// Pawns need five bits, so they sit on top.
    #[inline]
    const fn shift(kind: PieceKind) -> u32 {
        debug_assert!(kind.index() < 7, "only unpromoted pieces other than kings are held");
        24 - 4 * kind as u32
    }

    /// How many pieces of `kind` are held.
    #[inline]
    pub const fn count(self, kind: PieceKind) -> u32 {
        match kind {
            PieceKind::Pawn => self.0 >> Self::shift(kind),
            _ if kind.index() < 7 => self.0 >> Self::shift(kind) & 7,
            _ => 0,
        }
    }

    /// Whether any piece of `kind` is held.
    #[inline]
    pub const fn has(self, kind: PieceKind) -> bool {
        self.count(kind) != 0
    }

    /// Whether nothing is held.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether this hand has at least as many of every kind as `other`.
    #[inline]
    pub(crate) const fn covers(self, other: Self) -> bool {
        self.0.wrapping_sub(other.0) & Self::SPARE_BITS == 0
    }

    /// With `count` more of `kind`. The total must not exceed what a set has.
    #[inline]
    pub(crate) const fn plus(self, kind: PieceKind, count: u32) -> Self {
        Self(self.0 + (count << Self::shift(kind)))
    }

    /// With one fewer of `kind`, which must be held.
    #[inline]
    pub(crate) const fn minus_one(self, kind: PieceKind) -> Self {
        Self(self.0 - (1 << Self::shift(kind)))
    }

    #[inline]
    pub(crate) const fn bits(self) -> u32 {
        self.0
    }
}
