use std::fmt;

use super::Color;

indexed_enum! {
    /// A square, named as in USI. Its index is `file × 9 + rank`, from 1a = 0 to 9i = 80.
    #[allow(missing_docs)]
    Square {
        S1a S1b S1c S1d S1e S1f S1g S1h S1i
        S2a S2b S2c S2d S2e S2f S2g S2h S2i
        S3a S3b S3c S3d S3e S3f S3g S3h S3i
        S4a S4b S4c S4d S4e S4f S4g S4h S4i
        S5a S5b S5c S5d S5e S5f S5g S5h S5i
        S6a S6b S6c S6d S6e S6f S6g S6h S6i
        S7a S7b S7c S7d S7e S7f S7g S7h S7i
        S8a S8b S8c S8d S8e S8f S8g S8h S8i
        S9a S9b S9c S9d S9e S9f S9g S9h S9i
    }
}

impl Square {
    /// The square on `file` and `rank`, both counted from 0.
    pub const fn new(file: usize, rank: usize) -> Option<Self> {
        if file < 9 && rank < 9 { Self::from_index(file * 9 + rank) } else { None }
    }

    /// For indices that are in range by construction.
    #[inline]
    pub(crate) const fn at(index: usize) -> Self {
        Self::from_index(index).expect("a square's index is below 81")
    }

    /// 0 for the first file, on Black's right.
    #[inline]
    pub const fn file(self) -> usize {
        (self as u8 / 9) as usize
    }

    /// 0 for rank a, White's home rank.
    #[inline]
    pub const fn rank(self) -> usize {
        (self as u8 % 9) as usize
    }

    /// This square as `color` sees it: the board is turned round for White.
    #[inline]
    pub const fn seen_by(self, color: Color) -> Self {
        match color {
            Color::Black => self,
            Color::White => Self::at(80 - self.index()),
        }
    }

    /// The same rank on the opposite wing.
    #[inline]
    pub const fn mirrored(self) -> Self {
        Self::at((8 - self.file()) * 9 + self.rank())
    }

    /// How many king steps away `other` is.
    pub fn distance(self, other: Self) -> usize {
        self.file().abs_diff(other.file()).max(self.rank().abs_diff(other.rank()))
    }

    pub(crate) fn from_usi(file: u8, rank: u8) -> Option<Self> {
        Self::new(file.wrapping_sub(b'1').into(), rank.wrapping_sub(b'a').into())
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.file() + 1, char::from(b'a' + self.rank() as u8))
    }
}
