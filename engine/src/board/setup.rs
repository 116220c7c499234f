//! Building a position from outside input, and refusing an impossible one.

use super::{Movers, Position};
use crate::{Bitboard, Color, Piece, PieceKind, Square};

/// Why some text or bytes are not a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PositionError {
    /// The input does not follow its format.
    #[error("malformed position: {0}")]
    Malformed(&'static str),
    /// There are more of a kind than a set has, or one side has two kings.
    #[error("impossible position: too many pieces of kind {0:?}")]
    TooMany(PieceKind),
    /// A pawn, lance or knight stands where it could never move again.
    #[error("impossible position: the piece on {0} can never move")]
    Stuck(Square),
    /// One side has two unpromoted pawns on a file, numbered from 1.
    #[error("impossible position: two pawns of one side on file {0}")]
    DoublePawn(usize),
    /// The side that has just moved is in check.
    #[error("impossible position: {0} is in check, but it is the other side's turn")]
    KingEnPrise(Color),
}

/// A position under construction.
pub(super) struct Setup {
    position: Position,
    /// By unpromoted kind.
    used: [u32; 8],
}

impl Setup {
    pub(super) const fn new(side_to_move: Color) -> Self {
        Self { position: Position::empty(side_to_move), used: [0; 8] }
    }

    /// Puts `piece` on `square`, which must be empty.
    #[inline(always)]
    pub(super) fn put(&mut self, piece: Piece, square: Square) -> Result<(), PositionError> {
        if piece.kind() == PieceKind::King && self.position.king(piece.color()).is_some() {
            return Err(PositionError::TooMany(PieceKind::King));
        }
        self.take_from_box(piece.kind().unpromoted(), 1)?;
        self.position.put(piece, square);
        Ok(())
    }

    /// Adds `count` of `piece`, which must be of a kind that can be held, to its owner's hand.
    #[inline]
    pub(super) fn hold(&mut self, piece: Piece, count: u32) -> Result<(), PositionError> {
        self.take_from_box(piece.kind(), count)?;
        self.position.hold(piece.color(), piece.kind(), count);
        Ok(())
    }

    #[inline]
    fn take_from_box(&mut self, kind: PieceKind, count: u32) -> Result<(), PositionError> {
        let used = &mut self.used[kind.index()];
        *used = used.saturating_add(count);
        if *used > kind.in_set() { Err(PositionError::TooMany(kind)) } else { Ok(()) }
    }

    pub(super) fn finish(self) -> Result<Position, PositionError> {
        confirm(self.position)
    }

    pub(super) fn finish_composed(self) -> Result<Position, PositionError> {
        confirm_checks(self.position)
    }
}

/// Checks how the pieces of `position` stand, and works out its checks.
pub(super) fn confirm(position: Position) -> Result<Position, PositionError> {
    for color in Color::ALL {
        let own = |movers| position.all(movers) & position.of(color);
        let pawns = own(Movers::Pawn);
        let stuck = (pawns | own(Movers::Lance)) & Bitboard::far_ranks(color, 1)
            | own(Movers::Knight) & Bitboard::far_ranks(color, 2);
        if let Some(square) = stuck.first() {
            return Err(PositionError::Stuck(square));
        }
        if let Some(square) = pawns.doubled_on_a_file().first() {
            return Err(PositionError::DoublePawn(square.file() + 1));
        }
    }
    confirm_checks(position)
}

fn confirm_checks(mut position: Position) -> Result<Position, PositionError> {
    let mover = position.side_to_move();
    if let Some(king) = position.king(!mover)
        && position.attackers(mover, king, position.occupied()).any()
    {
        return Err(PositionError::KingEnPrise(!mover));
    }
    position.find_checks();
    Ok(position)
}

impl Position {
    /// Whether a game could have it. Only one that was [composed](Self::composed) may not.
    pub fn is_possible(&self) -> bool {
        confirm(*self).is_ok()
    }

    /// The same position with the wings swapped, which the rules cannot tell apart.
    pub fn mirrored(&self) -> Self {
        let mut mirrored = Self::empty(self.side_to_move()).with_ply(self.ply());
        for (square, piece) in self.pieces() {
            mirrored.put(piece, square.mirrored());
        }
        for color in Color::ALL {
            for kind in PieceKind::IN_HAND {
                mirrored.hold(color, kind, self.hand(color).count(kind));
            }
        }
        mirrored.find_checks();
        mirrored
    }
}
