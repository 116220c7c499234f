//! What is known about a move before it is searched.

use super::tree::Tree;
use crate::board::CheckSquares;
use crate::{Move, PieceKind, Position};

/// A legal move, with what pruning and reductions ask about it.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) mv: Move,
    pub(super) victim: Option<PieceKind>,
    pub(super) gives_check: bool,
    pub(super) history: i32,
}

impl Tree<'_> {
    #[inline(always)]
    pub(super) fn describe(
        &self,
        position: &Position,
        checks: &CheckSquares,
        mv: Move,
    ) -> Candidate {
        let (history, lands) = (&self.ordering.history, position.lands(mv));
        let victim = position.piece_on(mv.to()).map(|piece| piece.kind());
        let history = match victim {
            Some(victim) => history.of_capture(victim, lands, mv.to()),
            None => history.of_quiet(self.line.context(self.ply, 0), mv, lands),
        };
        Candidate { mv, victim, gives_check: checks.gives_check(position, mv), history }
    }
}
