//! Small value types.

/// A fieldless enum whose variants count up from zero. Because the compiler knows its range,
/// a table indexed by one needs no bounds check.
macro_rules! indexed_enum {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub enum $name { $($(#[$doc])* $variant),* }

        impl $name {
            /// How many values there are.
            pub const COUNT: usize = [$(Self::$variant),*].len();

            /// Every value, in order of index.
            pub const ALL: [Self; Self::COUNT] = [$(Self::$variant),*];

            /// The value's place in [`ALL`](Self::ALL).
            #[inline]
            pub const fn index(self) -> usize {
                self as usize
            }

            /// The value at `index` in [`ALL`](Self::ALL).
            #[inline]
            pub const fn from_index(index: usize) -> Option<Self> {
                // This compiles to one comparison, where a look-up in `ALL` would be a load.
                match index {
                    $(_ if index == Self::$variant as usize => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

mod bitboard;
mod hand;
mod lanes;
mod moves;
mod piece;
mod score;
mod square;

pub use bitboard::Bitboard;
pub use hand::Hand;
pub(crate) use lanes::Lanes;
pub(crate) use moves::Origin;
pub use moves::{Choice, Move, MoveList, ParseMoveError};
pub use piece::{Color, Piece, PieceKind};
pub use score::{Centipawns, Nodes, Score};
pub use square::Square;
