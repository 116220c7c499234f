//! The sets of input features, and how each numbers the pieces.

use crate::{Color, Piece, PieceKind, Square};

/// A way to number the pieces of a view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Features {
    /// Each piece on its square, and the nth of each kind in hand. Promoted minor pieces are golds.
    Kp,
    /// Each piece on its square, and each kind in hand once for every piece. The mover's view only.
    P,
    /// Like `Kp`, but each piece is paired with the square of the viewer's king.
    HalfKp,
}

/// How many features describe the pieces other than kings, in the sets that YaneuraOu knows.
const PIECE_FEATURES: usize = 1548;

/// How many of those are for pieces in hand. They come first.
const HAND_FEATURES: u16 = 90;

impl Features {
    /// Each, with its name in a shape's description.
    pub const NAMES: [(Self, &str); 3] =
        [(Self::Kp, "kp"), (Self::P, "p"), (Self::HalfKp, "halfkp")];

    /// No view has more active features, counting repeats.
    pub const MAX_ACTIVE: usize = 40;

    /// How many there are.
    pub const fn count(self) -> usize {
        self.king_zones() * self.in_a_zone()
    }

    /// How many copies of the features there are, among which the viewer's king chooses.
    pub const fn king_zones(self) -> usize {
        if matches!(self, Self::HalfKp) { Square::COUNT } else { 1 }
    }

    /// How many views feed the first dense layer: the mover's, and then perhaps the opponent's.
    #[inline]
    pub const fn views(self) -> usize {
        if matches!(self, Self::P) { 1 } else { 2 }
    }

    const fn in_a_zone(self) -> usize {
        match self {
            Self::Kp => PIECE_FEATURES + 2 * 81,
            Self::P => 28 * 81 + 14,
            Self::HalfKp => PIECE_FEATURES,
        }
    }

    /// The first feature of the copy that a viewer's `king` chooses.
    #[inline]
    pub const fn zone_start(self, king: Square) -> usize {
        self.in_a_zone() * if matches!(self, Self::HalfKp) { king.index() } else { 0 }
    }

    /// Whether the second pawn in hand is another feature than the first.
    pub const fn numbers_hands(self) -> bool {
        !matches!(self, Self::P)
    }

    /// Whether a piece that is out of play, as in a handicap game, has feature 0. YaneuraOu's do.
    #[inline]
    pub const fn marks_missing(self) -> bool {
        !matches!(self, Self::P)
    }

    /// The first feature of `piece` within a copy: on the board, if it has any there, and in hand.
    pub fn first_of(self, piece: Piece, viewer: Color) -> (Option<u16>, u16) {
        let layout = &LAYOUTS[self as usize][viewer.index()];
        (layout.board[piece.index()], layout.hand[piece.index()])
    }
}

/// The first feature for each piece.
pub(super) struct Layout {
    pub(super) board: [Option<u16>; Piece::SLOTS],
    pub(super) hand: [u16; Piece::SLOTS],
    /// 1 if the second pawn in hand is another feature than the first, and otherwise 0.
    pub(super) hand_stride: u32,
}

impl Layout {
    const fn new(features: Features, viewer: Color) -> Self {
        // By kind, in the order P L N S B R G K +P +L +N +S +B +R.
        const FLAT_PLANE: [u16; 14] = [0, 1, 2, 3, 5, 6, 4, 7, 8, 9, 10, 11, 12, 13];
        const PAIRED_PLANE: [u16; 14] = [0, 1, 2, 3, 5, 7, 4, 9, 4, 4, 4, 4, 6, 8];
        const PAIRED_HAND: [[u16; 2]; 7] =
            [[1, 20], [39, 44], [49, 54], [59, 64], [79, 82], [85, 88], [69, 74]];

        let hand_stride = features.numbers_hands() as u32;
        let mut layout = Self { board: [None; _], hand: [0; _], hand_stride };
        let mut n = 0;
        while let Some(piece) = Piece::nth(n) {
            let (kind, enemy) = (piece.kind().index(), piece.color() as u16 ^ viewer as u16);
            layout.board[piece.index()] = match (features, piece.kind()) {
                (Features::P, _) => Some((14 * enemy + FLAT_PLANE[kind]) * 81),
                (Features::HalfKp, PieceKind::King) => None,
                _ => Some(HAND_FEATURES + (2 * PAIRED_PLANE[kind] + enemy) * 81),
            };
            if kind < 7 {
                layout.hand[piece.index()] = match features {
                    Features::P => 28 * 81 + 7 * enemy + FLAT_PLANE[kind],
                    _ => PAIRED_HAND[kind][enemy as usize],
                };
            }
            n += 1;
        }
        layout
    }
}

/// By feature set, then by viewer.
pub(super) static LAYOUTS: [[Layout; 2]; Features::NAMES.len()] = {
    let mut layouts = [const { [const { Layout::new(Features::P, Color::Black) }; 2] }; _];
    let mut n = 0;
    while n < 2 * Features::NAMES.len() {
        let features = Features::NAMES[n / 2].0;
        layouts[features as usize][n % 2] = Layout::new(features, Color::ALL[n % 2]);
        n += 1;
    }
    layouts
};
