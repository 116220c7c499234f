//! Moving pieces about without regard to the rules of play.

use super::setup::confirm;
use super::{Movers, Position, PositionError};
use crate::{Bitboard, Piece, PieceKind, Square};

/// A piece, and where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placed {
    /// The piece.
    pub piece: Piece,
    /// Its square, or `None` in its owner's hand.
    pub square: Option<Square>,
}

/// A position whose pieces are being rearranged.
///
/// ```
/// use yonabe_engine::{Editor, Placed, Position};
/// let mut editor = Editor::new(&Position::start());
/// let lance = editor.pieces()[0];
/// assert!(editor.replace(0, Placed { square: None, ..lance }));
/// assert!(editor.finish()?.to_string().ends_with(" b l 1"));
/// # Ok::<(), yonabe_engine::PositionError>(())
/// ```
#[derive(Clone)]
pub struct Editor {
    position: Position,
    pieces: Vec<Placed>,
}

impl Editor {
    /// Begins from `position`.
    pub fn new(position: &Position) -> Self {
        let mut pieces = Vec::with_capacity(40);
        pieces.extend(position.pieces().map(|(at, piece)| Placed { piece, square: Some(at) }));
        for color in crate::Color::ALL {
            for kind in PieceKind::IN_HAND {
                let held = Placed { piece: Piece::new(color, kind), square: None };
                pieces.extend((0..position.hand(color).count(kind)).map(|_| held));
            }
        }
        Self { position: *position, pieces }
    }

    /// Every piece: those on the board in order of square, and then those in hand. Each keeps its
    /// index, wherever it goes.
    pub fn pieces(&self) -> &[Placed] {
        &self.pieces
    }

    /// Makes piece number `index` be `new`, and says whether that was possible. A piece may change
    /// sides and be turned over, but it stays of its kind and goes only where it could stand.
    pub fn replace(&mut self, index: usize, new: Placed) -> bool {
        let old = self.pieces[index];
        let is_same = match old.piece.kind() {
            PieceKind::King => new.piece == old.piece,
            kind => new.piece.kind().unpromoted() == kind.unpromoted(),
        };
        if !is_same || !self.has_room(new, old.square) {
            return false;
        }
        self.position.lift(old.piece, old.square);
        match new.square {
            Some(square) => self.position.put(new.piece, square),
            None => self.position.hold(new.piece.color(), new.piece.kind(), 1),
        }
        self.pieces[index] = new;
        true
    }

    /// The position, unless the mover could take the other king.
    pub fn finish(self) -> Result<Position, PositionError> {
        confirm(self.position)
    }

    fn has_room(&self, Placed { piece, square }: Placed, vacated: Option<Square>) -> bool {
        let (color, kind) = (piece.color(), piece.kind());
        let Some(square) = square else { return PieceKind::IN_HAND.contains(&kind) };
        let ranks_ahead = square.seen_by(color).rank();
        let can_stand = match kind {
            PieceKind::Pawn => {
                let pawns = self.position.all(Movers::Pawn) & self.position.of(color);
                let others = pawns.without(vacated.map_or(Bitboard::EMPTY, Bitboard::of));
                ranks_ahead > 0 && (others | Bitboard::of(square)).doubled_on_a_file().is_empty()
            }
            PieceKind::Lance => ranks_ahead > 0,
            PieceKind::Knight => ranks_ahead > 1,
            _ => true,
        };
        can_stand && self.position.piece_on(square).is_none()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random_positions;

    #[test]
    fn any_edits_give_a_position_that_its_own_text_gives_too() {
        let mut rng = fastrand::Rng::with_seed(1);
        for position in random_positions(2) {
            let mut editor = Editor::new(&position);
            for _ in 0..300 {
                let piece = Piece::nth(rng.usize(..28)).unwrap();
                let square = Square::from_index(rng.usize(..90));
                editor.replace(rng.usize(..40), Placed { piece, square });
            }
            match editor.finish() {
                Ok(edited) => assert_eq!(edited.to_string().parse(), Ok(edited)),
                Err(error) => assert!(matches!(error, PositionError::KingEnPrise(_)), "{error}"),
            }
        }
    }
}
