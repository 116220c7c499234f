use std::ops::{BitAnd, BitOr};

use bytemuck::{Pod, Zeroable, must_cast};
use wide::u64x2;

use super::{Bitboard, Color, Square};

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

    /// Each square moved sideways by up to one file, and forward as `color` sees it by -1 to 2
    /// ranks. Those that leave the board are dropped.
    #[inline(always)]
    pub(crate) fn stepped(self, color: Color, files: isize, forward: isize) -> Self {
        /// The squares that stay on the board, by files + 1 and ranks + 2.
        const STAYING: [[Bitboard; 5]; 3] = {
            let (mut table, mut n) = ([[Bitboard::EMPTY; _]; _], 0);
            while n < 3 * 5 * Square::COUNT {
                let (files, ranks, from) = (n % 3, n / 3 % 5, n / 15);
                let (file, rank) = (from / 9 + files, from % 9 + ranks);
                if Square::new(file.wrapping_sub(1), rank.wrapping_sub(2)).is_some() {
                    table[files][ranks].0 |= 1 << from;
                }
                n += 1;
            }
            table
        };
        let ranks = if color == Color::Black { -forward } else { forward };
        let Self(words) = self & STAYING[(files + 1) as usize][(ranks + 2) as usize].lanes();
        let ([low, high], bits) = (words.to_array(), (9 * files + ranks).unsigned_abs() as u32);
        Self(match 9 * files + ranks > 0 {
            true => words << bits | u64x2::from_array([0, low]) >> (64 - bits),
            false => words >> bits | u64x2::from_array([high, 0]) << (64 - bits),
        })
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
