//! Positions that no game reached, made by moving the pieces of one that did.
//!
//! The positions of a game share nearly all their pieces, so a net can learn the game by heart and
//! leave each piece's worth unsettled. With pieces scattered, every label tells it something new.

use fastrand::Rng;
use yonabe_engine::{Editor, Piece, PieceKind, Placed, Position, Square};

/// What becomes of a piece on the board, in hundredths. Otherwise it steps to a square nearby.
const TAKEN: u8 = 12;
const THROWN: u8 = 10;
/// The chance that a piece in hand changes hands. Otherwise it is dropped.
const HANDED_OVER: u8 = 15;

/// `position` after `shifts` random changes, unless they leave a king in check.
pub(super) fn scatter(position: &Position, shifts: u8, rng: &mut Rng) -> Option<Position> {
    let (mut editor, mut left) = (Editor::new(position), shifts);
    while left > 0 {
        let index = rng.usize(..editor.pieces().len());
        let shifted = shift(editor.pieces()[index], rng);
        left -= u8::from(shifted.is_some_and(|new| editor.replace(index, new)));
    }
    editor.finish().ok().filter(|scattered| !scattered.in_check())
}

fn shift(Placed { piece, square }: Placed, rng: &mut Rng) -> Option<Placed> {
    let (owner, kind, roll) = (piece.color(), piece.kind(), rng.u8(..100));
    let held_by =
        |color| Some(Placed { piece: Piece::new(color, kind.unpromoted()), square: None });
    let to = match square {
        Some(from) if kind == PieceKind::King || roll >= TAKEN + THROWN => step(from, kind, rng)?,
        // Mostly into its owner's hand, or few positions would be left with a game in them.
        Some(_) if roll < TAKEN => return held_by(if rng.u8(..4) == 0 { !owner } else { owner }),
        None if roll < HANDED_OVER => return held_by(!owner),
        _ => Square::ALL[rng.usize(..Square::COUNT)],
    };
    let promoted = kind.promoted().filter(|_| to.seen_by(owner).rank() < 3 && rng.bool());
    Some(Placed { piece: Piece::new(owner, promoted.unwrap_or(kind)), square: Some(to) })
}

fn step(from: Square, kind: PieceKind, rng: &mut Rng) -> Option<Square> {
    let mut nudge = |line: usize| (line + rng.usize(..3)).wrapping_sub(1);
    let file = if kind == PieceKind::Pawn { from.file() } else { nudge(from.file()) };
    Square::new(file, nudge(from.rank()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_shift_moves_one_piece() {
        let (start, mut rng) = (Position::start(), Rng::with_seed(1));
        for shifts in [1, 4] {
            let missing = |other: Position| {
                start.pieces().filter(|&(at, piece)| other.piece_on(at) != Some(piece)).count()
            };
            let counts: Vec<_> =
                (0..200).filter_map(|_| scatter(&start, shifts, &mut rng)).map(missing).collect();
            assert!(counts.len() > 150);
            assert_eq!(counts.into_iter().max(), Some(shifts.into()));
        }
    }
}
