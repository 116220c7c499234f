//! Net shapes, and the input features that each takes from a position.

use std::fmt;
use std::str::FromStr;

use crate::{Color, Piece, PieceKind, Position, Square};

/// The architecture of a net.
///
/// All shapes sum one row of [`WIDTH`](Self::WIDTH) weights for each feature of a *view*, the
/// position as one side sees it, and pass the clipped sums through small dense layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// Kings and pieces apart: 1710 → 256×2 → 32 → 32 → 1.
    Kp256,
    /// The mover's view alone: 2282 → 256 → 32 → 1.
    P256,
    /// Each piece paired with the viewer's king: 125,388 → 256×2 → 32 → 32 → 1.
    HalfKp256,
}

/// How many features describe the pieces other than kings, in the shapes that YaneuraOu knows.
const PIECE_FEATURES: usize = 1548;

/// How many of those are for pieces in hand. They come first.
const HAND_FEATURES: usize = 90;

impl Shape {
    /// Every shape.
    pub const ALL: [Self; 3] = [Self::Kp256, Self::P256, Self::HalfKp256];

    /// How many sums a view has.
    pub const WIDTH: usize = 256;

    /// How many outputs a hidden layer has.
    pub const HIDDEN: usize = 32;

    /// No view has more active features, counting repeats.
    pub const MAX_ACTIVE: usize = 40;

    /// How many input features there are.
    pub const fn features(self) -> usize {
        match self {
            Self::Kp256 => PIECE_FEATURES + 2 * 81,
            Self::P256 => 28 * 81 + 14,
            Self::HalfKp256 => 81 * PIECE_FEATURES,
        }
    }

    /// How many views feed the first dense layer: the mover's, and then perhaps the opponent's.
    #[inline]
    pub const fn views(self) -> usize {
        if matches!(self, Self::P256) { 1 } else { 2 }
    }

    /// The inputs and outputs of each dense layer, the last of which has one output.
    pub const fn dense_layers(self) -> &'static [(usize, usize)] {
        match self {
            Self::P256 => &[(256, 32), (32, 1)],
            Self::Kp256 | Self::HalfKp256 => &[(512, 32), (32, 32), (32, 1)],
        }
    }

    /// What `feature` becomes when the position is [mirrored](Position::mirrored).
    pub fn mirrored_feature(self, feature: usize) -> usize {
        let square = |index: usize| Square::at(index).mirrored().index();
        let planes = |n: usize| n / 81 * 81 + square(n % 81);
        let paired =
            |n: usize| n.checked_sub(HAND_FEATURES).map_or(n, |n| HAND_FEATURES + planes(n));
        match self {
            Self::Kp256 => paired(feature),
            Self::P256 if feature < 28 * 81 => planes(feature),
            Self::P256 => feature,
            Self::HalfKp256 => {
                square(feature / PIECE_FEATURES) * PIECE_FEATURES + paired(feature % PIECE_FEATURES)
            }
        }
    }

    /// Calls `sink` with each feature of `viewer`'s view. A feature may come several times.
    #[inline]
    pub fn active_features(self, position: &Position, viewer: Color, mut sink: impl FnMut(usize)) {
        let view = View::new(self, position, viewer);
        let mut missing = 38;
        for (square, piece) in position.pieces() {
            missing -= u32::from(piece.kind() != PieceKind::King);
            view.on_board(piece, square).into_iter().for_each(&mut sink);
        }
        for color in Color::ALL {
            for kind in PieceKind::IN_HAND {
                let count = position.hand(color).count(kind);
                missing -= count;
                (0..count).for_each(|nth| sink(view.in_hand(Piece::new(color, kind), nth)));
            }
        }
        // YaneuraOu gives each piece that is out of play, as in a handicap game, feature 0.
        if self != Self::P256 {
            (0..missing).for_each(|_| sink(view.offset));
        }
    }
}

/// The first feature for each piece, as Black sees it.
struct Layout {
    board: [Option<u16>; Piece::SLOTS],
    hand: [u16; Piece::SLOTS],
    /// 1 if the second pawn in hand is another feature than the first, and otherwise 0.
    hand_stride: u32,
}

impl Layout {
    const fn new(shape: Shape, viewer: Color) -> Self {
        // By kind, in the order P L N S B R G K +P +L +N +S +B +R.
        const FLAT_PLANE: [u16; 14] = [0, 1, 2, 3, 5, 6, 4, 7, 8, 9, 10, 11, 12, 13];
        const PAIRED_PLANE: [u16; 14] = [0, 1, 2, 3, 5, 7, 4, 9, 4, 4, 4, 4, 6, 8];
        const PAIRED_HAND: [[u16; 2]; 7] =
            [[1, 20], [39, 44], [49, 54], [59, 64], [79, 82], [85, 88], [69, 74]];

        let flat = matches!(shape, Shape::P256);
        let mut layout = Self {
            board: [None; Piece::SLOTS],
            hand: [0; Piece::SLOTS],
            hand_stride: !flat as u32,
        };
        let mut n = 0;
        while let Some(piece) = Piece::nth(n) {
            let (kind, enemy) = (piece.kind().index(), piece.color() as u16 ^ viewer as u16);
            layout.board[piece.index()] = match (shape, piece.kind()) {
                (Shape::P256, _) => Some((14 * enemy + FLAT_PLANE[kind]) * 81),
                (Shape::HalfKp256, PieceKind::King) => None,
                _ => Some(HAND_FEATURES as u16 + (2 * PAIRED_PLANE[kind] + enemy) * 81),
            };
            if kind < 7 {
                layout.hand[piece.index()] = match shape {
                    Shape::P256 => 28 * 81 + 7 * enemy + FLAT_PLANE[kind],
                    _ => PAIRED_HAND[kind][enemy as usize],
                };
            }
            n += 1;
        }
        layout
    }

    const fn both(shape: Shape) -> [Self; 2] {
        [Self::new(shape, Color::Black), Self::new(shape, Color::White)]
    }
}

static LAYOUTS: [[Layout; 2]; 3] =
    [Layout::both(Shape::Kp256), Layout::both(Shape::P256), Layout::both(Shape::HalfKp256)];

/// Numbers the features of one side's view.
pub(super) struct View {
    layout: &'static Layout,
    viewer: Color,
    offset: usize,
}

impl View {
    #[inline]
    pub(super) fn new(shape: Shape, position: &Position, viewer: Color) -> Self {
        let offset = match shape {
            // The attacker in a mate problem has no king. Any square will do to order its moves.
            Shape::HalfKp256 => {
                position.king(viewer).map_or(Square::S5i, |king| king.seen_by(viewer)).index()
                    * PIECE_FEATURES
            }
            Shape::Kp256 | Shape::P256 => 0,
        };
        Self { layout: &LAYOUTS[shape as usize][viewer.index()], viewer, offset }
    }

    /// `None` for a king in HalfKP, which is not a feature but selects all the others.
    #[inline]
    pub(super) fn on_board(&self, piece: Piece, square: Square) -> Option<usize> {
        let plane = self.layout.board[piece.index()]?;
        Some(self.offset + usize::from(plane) + square.seen_by(self.viewer).index())
    }

    /// `nth` counts from 0.
    #[inline]
    pub(super) fn in_hand(&self, piece: Piece, nth: u32) -> usize {
        let first = usize::from(self.layout.hand[piece.index()]);
        self.offset + first + (nth * self.layout.hand_stride) as usize
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Kp256 => "kp256",
            Self::P256 => "p256",
            Self::HalfKp256 => "halfkp256",
        })
    }
}

/// Text that names no [`Shape`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown net shape {0:?}; the shapes are kp256, p256 and halfkp256")]
pub struct ParseShapeError(String);

impl FromStr for Shape {
    type Err = ParseShapeError;

    fn from_str(text: &str) -> Result<Self, ParseShapeError> {
        let named = Self::ALL.into_iter().find(|shape| shape.to_string() == text);
        named.ok_or_else(|| ParseShapeError(text.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random_positions;

    #[test]
    fn mirrored_features_are_those_of_the_mirrored_position() {
        for (position, shape) in random_positions(3).zip(Shape::ALL.into_iter().cycle()) {
            let (mut direct, mut mapped) = (Vec::new(), Vec::new());
            shape.active_features(&position.mirrored(), Color::White, |n| direct.push(n));
            shape.active_features(&position, Color::White, |n| {
                mapped.push(shape.mirrored_feature(n))
            });
            direct.sort_unstable();
            mapped.sort_unstable();
            assert_eq!(mapped, direct, "{shape}: {position}");
        }
    }
}
