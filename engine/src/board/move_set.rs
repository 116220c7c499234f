//! Moves in bulk.

use crate::types::Origin;
use crate::{Bitboard, Move, Piece, Square};

/// Moves that differ only in their destination. Whatever else is asked of them is asked once.
#[derive(Clone, Copy)]
pub(crate) struct MoveSet {
    pub(crate) origin: Origin,
    pub(crate) promotes: bool,
    /// The piece that each move leaves on its destination.
    pub(crate) lands: Piece,
    pub(crate) targets: Bitboard,
}

impl MoveSet {
    #[inline(always)]
    pub(crate) fn move_to(&self, to: Square) -> Move {
        match self.origin {
            Origin::Board(from) => Move::step(from, to, self.promotes),
            Origin::Hand(kind) => Move::drop(kind, to),
        }
    }

    #[inline(always)]
    pub(crate) fn for_each(self, mut sink: impl FnMut(Move)) {
        self.targets.into_iter().for_each(|to| sink(self.move_to(to)));
    }
}
