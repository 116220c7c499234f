use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use super::{Color, Square};

/// A set of squares: bit `n` is the square with index `n`. Iterating yields them in that order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bitboard(pub(crate) u128);

impl Bitboard {
    /// No square.
    pub const EMPTY: Self = Self(0);
    /// Every square.
    pub const ALL: Self = Self((1 << 81) - 1);

    const RANK_A: u128 = Self::ALL.0 / 0x1ff;

    /// Just `square`.
    #[inline]
    pub const fn of(square: Square) -> Self {
        // A load is cheaper than a 128-bit shift.
        const SINGLES: [Bitboard; 81] = {
            let mut singles = [Bitboard(1); 81];
            let mut n = 0;
            while n < 81 {
                singles[n].0 <<= n;
                n += 1;
            }
            singles
        };
        SINGLES[square.index()]
    }

    /// The `count` ranks that are farthest from `color`'s side. Three are its promotion zone.
    #[inline]
    pub const fn far_ranks(color: Color, count: u32) -> Self {
        let near_a = Self::RANK_A * ((1 << count) - 1);
        match color {
            Color::Black => Self(near_a),
            Color::White => Self(near_a << (9 - count)),
        }
    }

    /// Whether there is no square in the set.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether there is a square in the set.
    #[inline]
    pub const fn any(self) -> bool {
        self.0 != 0
    }

    /// Whether there are two or more squares in the set.
    #[inline]
    pub const fn several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    /// Whether `square` is in the set.
    #[inline]
    pub const fn has(self, square: Square) -> bool {
        self.0 & Self::of(square).0 != 0
    }

    /// How many squares are in the set.
    #[inline]
    pub const fn len(self) -> u32 {
        self.0.count_ones()
    }

    /// The square with the lowest index.
    #[inline]
    pub const fn first(self) -> Option<Square> {
        if self.is_empty() { None } else { Some(Square::at(self.0.trailing_zeros() as usize)) }
    }

    /// The squares of this set that are not in `other`.
    #[inline]
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Each square moved one rank forward. None may be on `color`'s farthest rank.
    #[inline]
    pub(crate) const fn advanced(self, color: Color) -> Self {
        match color {
            Color::Black => Self(self.0 >> 1),
            Color::White => Self(self.0 << 1),
        }
    }

    /// Every file that has a square in the set.
    #[inline]
    pub(crate) const fn whole_files(self) -> Self {
        const RANK_I: u128 = Bitboard::RANK_A << 8;
        const OTHERS: u128 = Bitboard::ALL.0 ^ RANK_I;
        // Adding carries into a file's top bit when any lower one is set.
        let marks = (((self.0 & OTHERS) + OTHERS) | self.0) & RANK_I;
        Self(marks | (marks - (marks >> 8)))
    }

    /// The set without the lowest square of each file.
    #[inline]
    pub(crate) const fn doubled_on_a_file(self) -> Self {
        // Subtracting only from files that have a square keeps each borrow inside its file.
        Self(self.0 & (self.0 - (self.whole_files().0 & Self::RANK_A)))
    }
}

/// The squares of a [`Bitboard`].
#[derive(Clone, Debug)]
pub struct Squares(Bitboard);

impl Iterator for Squares {
    type Item = Square;

    #[inline]
    fn next(&mut self) -> Option<Square> {
        let square = self.0.first()?;
        self.0.0 &= self.0.0 - 1;
        Some(square)
    }

    /// A word at a time, which is half the work.
    #[inline(always)]
    fn fold<T, F: FnMut(T, Square) -> T>(self, mut total: T, mut step: F) -> T {
        let Bitboard(bits) = self.0;
        for (mut word, first) in [(bits as u64, 0), ((bits >> 64) as u64, 64)] {
            while word != 0 {
                total = step(total, Square::at(first + word.trailing_zeros() as usize));
                word &= word - 1;
            }
        }
        total
    }
}

impl IntoIterator for Bitboard {
    type Item = Square;
    type IntoIter = Squares;

    #[inline]
    fn into_iter(self) -> Squares {
        Squares(self)
    }
}

impl Not for Bitboard {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        self ^ Self::ALL
    }
}

macro_rules! bitwise {
    ($($op:ident $method:ident $assign:ident $assign_method:ident;)*) => {$(
        impl $op for Bitboard {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl $assign for Bitboard {
            #[inline]
            fn $assign_method(&mut self, other: Self) {
                self.0.$assign_method(other.0);
            }
        }
    )*};
}

bitwise! {
    BitAnd bitand BitAndAssign bitand_assign;
    BitOr bitor BitOrAssign bitor_assign;
    BitXor bitxor BitXorAssign bitxor_assign;
}
