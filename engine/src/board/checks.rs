//! Generating only the moves that give check.

use super::{CheckSquares, MoveSet, NonPromotions, Position};
use crate::{Bitboard, Move, PieceKind};

impl Position {
    /// Every legal move that gives check.
    pub(crate) fn checks(&self, mut sink: impl FnMut(Move)) {
        let squares = CheckSquares::new(self);
        let mut if_checking = |set: MoveSet| {
            set.for_each(|mv| {
                if squares.gives_check(self, mv) && self.keeps_king_safe(mv) {
                    sink(mv);
                }
            });
        };
        if self.in_check() {
            return self.evasions(NonPromotions::All, if_checking);
        }
        let us = self.side_to_move();
        self.board_moves(!self.of(us), Bitboard::ALL, NonPromotions::All, &mut if_checking);
        for kind in PieceKind::IN_HAND.into_iter().filter(|&kind| self.hand(us).has(kind)) {
            for to in self.drop_squares(kind, squares.of(kind).without(self.occupied())) {
                sink(Move::drop(kind, to));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::random_positions;

    #[test]
    fn checks_are_exactly_the_legal_moves_that_give_check() {
        for position in random_positions(100) {
            let mut expected = position.legal_moves().to_vec();
            expected.retain(|&mv| position.after(mv).in_check());
            expected.sort_by_key(|mv| mv.bits());
            let mut checks = Vec::new();
            position.checks(|mv| checks.push(mv));
            checks.sort_by_key(|mv| mv.bits());
            assert_eq!(checks, expected, "{position}");
        }
    }
}
