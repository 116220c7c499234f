use std::ops::{BitAnd, BitOr};

use bytemuck::{Pod, Zeroable, must_cast};
use wide::u64x2;

use super::Bitboard;

/// A [`Bitboard`] in a vector register. Dozens of them can be combined at half the instructions and
/// with few spills, but it is slow to ask one anything.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Lanes(u64x2);

impl Lanes {
    /// The squares of this set that are not in `other`.
    #[inline(always)]
    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// This set if `condition` holds, and otherwise none.
    #[inline(always)]
    pub(crate) fn only_if(self, condition: bool) -> Self {
        Self(self.0 & u64x2::splat(u64::from(condition).wrapping_neg()))
    }

    #[inline(always)]
    pub(crate) fn bits(self) -> Bitboard {
        Bitboard(must_cast(self))
    }
}

impl Bitboard {
    #[inline(always)]
    pub(crate) fn lanes(self) -> Lanes {
        must_cast(self.0)
    }
}

impl BitAnd for Lanes {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Lanes {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
