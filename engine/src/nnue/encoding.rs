//! What a net of some shape takes from a position: each view's features, and a bucket.

use super::features::{LAYOUTS, Layout};
use super::{Features, Shape};
use crate::{Color, PackedSfen, Piece, PieceKind, Position, PositionError, Square};

/// Each square as a viewer sees it: by viewer, then as it is and flipped from left to right.
static SQUARES: [[[Square; 81]; 2]; 2] = {
    let mut squares = [[Square::ALL; 2]; 2];
    let mut n = 0;
    while n < 2 * 81 {
        let seen = Square::ALL[n % 81].seen_by(Color::ALL[n / 81]);
        (squares[n / 81][0][n % 81], squares[n / 81][1][n % 81]) = (seen, seen.mirrored());
        n += 1;
    }
    squares
};

/// Where a piece is.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Board(Piece, Square),
    /// As the `n`th of its kind, from 0.
    Hand(Piece, u8),
}

/// Numbers the features of one side's view.
#[derive(Clone, Copy)]
pub(super) struct View {
    layout: &'static Layout,
    squares: &'static [Square; 81],
    offset: usize,
}

impl View {
    /// The view of `viewer`, whose king is on `king`, of a position or of its mirror image.
    #[inline]
    pub(super) fn new(shape: Shape, viewer: Color, king: Option<Square>, image: bool) -> Self {
        // The attacker in a mate problem has no king. Any square will do to order its moves.
        let king = king.unwrap_or(Square::S5i.seen_by(viewer));
        let (features, squares) = (shape.features(), &SQUARES[viewer.index()]);
        let is_right = || squares[usize::from(image)][king.index()].file() < 4;
        let squares = &squares[usize::from(image ^ (shape.is_mirrored() && is_right()))];
        let offset = features.zone_start(squares[king.index()]);
        Self { layout: &LAYOUTS[features as usize][viewer.index()], squares, offset }
    }

    /// Whether it gives every piece the same feature as `other`, a view of the same side, does.
    #[inline]
    pub(super) fn agrees_with(&self, other: &Self) -> bool {
        self.offset == other.offset && std::ptr::eq(self.squares, other.squares)
    }

    /// `None` for a king in HalfKP, which is not a feature but selects all the others.
    #[inline]
    pub(super) fn feature(&self, place: Place) -> Option<usize> {
        let within = match place {
            Place::Board(piece, square) => {
                usize::from(self.layout.board[piece.index()]?)
                    + self.squares[square.index()].index()
            }
            Place::Hand(piece, nth) => {
                let first = u32::from(self.layout.hand[piece.index()]);
                (first + u32::from(nth) * self.layout.hand_stride) as usize
            }
        };
        Some(self.offset + within)
    }
}

/// A position as a net takes it in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoded {
    /// The mover's, and then the opponent's. A feature may come several times.
    features: [[u32; Features::MAX_ACTIVE]; 2],
    count: u8,
    bucket: u8,
}

impl Encoded {
    /// The features of the mover's view, for 0, or of the opponent's, for 1.
    #[inline]
    pub fn view(&self, view: usize) -> &[u32] {
        &self.features[view][..self.count.into()]
    }

    /// Which dense layers it goes through.
    #[inline]
    pub fn bucket(&self) -> usize {
        self.bucket.into()
    }
}

struct Encoder {
    shape: Shape,
    views: [View; 2],
    encoded: Encoded,
    /// The pieces other than kings that have not been seen.
    missing: u32,
    /// The pieces in hand other than pawns.
    held: u32,
}

impl Encoder {
    #[inline(always)]
    fn new(shape: Shape, mover: Color, kings: [Option<Square>; 2], image: bool) -> Self {
        let view = |side: Color| View::new(shape, side, kings[side.index()], image);
        let views = [view(mover), view(!mover)];
        let encoded = Encoded { features: [[0; _]; 2], count: 0, bucket: 0 };
        Self { shape, views, encoded, missing: 38, held: 0 }
    }

    #[inline(always)]
    fn add(&mut self, place: Place) {
        match place {
            Place::Board(piece, _) => self.missing -= u32::from(piece.kind() != PieceKind::King),
            Place::Hand(piece, _) => {
                self.missing -= 1;
                self.held += u32::from(piece.kind() != PieceKind::Pawn);
            }
        }
        if let (Some(ours), Some(theirs)) =
            (self.views[0].feature(place), self.views[1].feature(place))
        {
            self.push([ours, theirs]);
        }
    }

    #[inline(always)]
    fn push(&mut self, features: [usize; 2]) {
        let n = usize::from(self.encoded.count);
        self.encoded.features[0][n] = features[0] as u32;
        self.encoded.features[1][n] = features[1] as u32;
        self.encoded.count += 1;
    }

    #[inline(always)]
    fn finish(mut self) -> Encoded {
        if self.shape.features().marks_missing() {
            (0..self.missing).for_each(|_| self.push(self.views.map(|view| view.offset)));
        }
        Encoded { bucket: self.shape.bucket_for(self.held) as u8, ..self.encoded }
    }
}

impl Shape {
    /// What a net of this shape takes from `position`.
    pub fn encode(self, position: &Position) -> Encoded {
        let kings = Color::ALL.map(|color| position.king(color));
        let mut encoder = Encoder::new(self, position.side_to_move(), kings, false);
        position.pieces().for_each(|(square, piece)| encoder.add(Place::Board(piece, square)));
        for color in Color::ALL {
            for kind in PieceKind::IN_HAND {
                let held = 0..position.hand(color).count(kind) as u8;
                held.for_each(|nth| encoder.add(Place::Hand(Piece::new(color, kind), nth)));
            }
        }
        encoder.finish()
    }

    /// The same for a packed position or its mirror `image`, in a fraction of the time that it
    /// takes to unpack one. The features may come in another order.
    pub fn encode_packed(self, packed: &PackedSfen, image: bool) -> Result<Encoded, PositionError> {
        let kings = packed.kings()?.map(Some);
        let mut encoder = Encoder::new(self, packed.side_to_move(), kings, image);
        let (mut left, mut held) = (*PieceKind::IN_SET, [0; Piece::SLOTS]);
        packed.for_each_piece(
            #[inline(always)]
            |piece, square| {
                let left = &mut left[piece.kind().unpromoted().index()];
                *left = left
                    .checked_sub(1)
                    .ok_or(PositionError::Malformed("it has too many pieces"))?;
                encoder.add(match square {
                    Some(square) => Place::Board(piece, square),
                    None => {
                        held[piece.index()] += 1;
                        Place::Hand(piece, held[piece.index()] - 1)
                    }
                });
                Ok(())
            },
        )?;
        Ok(encoder.finish())
    }

    /// The bucket of `position`.
    #[inline]
    pub(super) fn bucket(self, position: &Position) -> usize {
        let held = |color| -> u32 {
            PieceKind::IN_HAND[1..].iter().map(|&kind| position.hand(color).count(kind)).sum()
        };
        match self.buckets() {
            1 => 0,
            _ => self.bucket_for(held(Color::Black) + held(Color::White)),
        }
    }

    /// The bucket for so many pieces other than pawns in both hands. They come into hand as a game
    /// goes on, and few positions have more than eight there.
    #[inline]
    pub fn bucket_for(self, held: u32) -> usize {
        held.min(7) as usize * self.buckets() / 8
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random_positions;

    fn sorted(mut encoded: Encoded) -> Encoded {
        encoded.features.iter_mut().for_each(|list| list[..encoded.count.into()].sort_unstable());
        encoded
    }

    #[test]
    fn a_packed_position_and_its_image_have_the_features_of_the_unpacked_ones() {
        let shapes = (0..20).map(Shape::random).chain([Shape::HALFKP256]).cycle();
        for (position, shape) in random_positions(6).zip(shapes) {
            for (image, whole) in [(false, position), (true, position.mirrored())] {
                let packed = shape.encode_packed(&position.pack().unwrap(), image).unwrap();
                assert_eq!(sorted(packed), sorted(shape.encode(&whole)), "{shape}: {position}");
                assert_eq!(packed.bucket(), shape.bucket(&whole));
            }
        }
    }

    #[test]
    fn a_mirrored_shape_cannot_tell_a_position_from_its_image() {
        let shape: Shape = "kp64-mirrored".parse().unwrap();
        let is_off_centre =
            |it: &Position| Color::ALL.iter().all(|&c| it.king(c).unwrap().file() != 4);
        for position in random_positions(3).filter(is_off_centre) {
            assert_eq!(sorted(shape.encode(&position)), sorted(shape.encode(&position.mirrored())));
        }
    }
}
