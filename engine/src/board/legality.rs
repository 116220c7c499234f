//! Questions about a single move.

use super::movegen::live_squares;
use super::{Position, attacks};
use crate::types::Origin;
use crate::{Bitboard, Move, PieceKind, Square};

impl Position {
    /// Whether `mv`, which may be any move at all, is legal here. Repetition is not considered.
    pub fn is_legal(&self, mv: Move) -> bool {
        self.is_candidate(mv) && self.keeps_king_safe(mv)
    }

    /// Whether `mv`, which may be any move at all, is legal but for the safety of the king.
    pub(crate) fn is_candidate(&self, mv: Move) -> bool {
        let (us, to) = (self.side_to_move(), mv.to());
        let from = match mv.origin() {
            Origin::Board(from) => from,
            Origin::Hand(kind) => {
                let target = Bitboard::of(to).without(self.occupied());
                return self.hand(us).has(kind)
                    && self.answers_check(to)
                    && self.drop_squares(kind, target).any();
            }
        };
        let Some(piece) = self.piece_on(from).filter(|piece| piece.color() == us) else {
            return false;
        };
        let zone = Bitboard::far_ranks(us, 3);
        let promotion_is_right = if mv.is_promotion() {
            piece.kind().promoted().is_some() && (zone.has(from) || zone.has(to))
        } else {
            live_squares(us, piece.kind()).has(to)
        };
        promotion_is_right
            && attacks::of(piece, from, self.occupied()).without(self.of(us)).has(to)
            && (piece.kind() == PieceKind::King || self.answers_check(to))
    }

    /// Whether putting a piece other than the king on `to` deals with the check, if there is one.
    fn answers_check(&self, to: Square) -> bool {
        match (self.checkers().first(), self.king(self.side_to_move())) {
            (Some(checker), Some(king)) => {
                !self.checkers().several()
                    && (attacks::between(king, checker) | self.checkers()).has(to)
            }
            _ => true,
        }
    }

    /// Whether a candidate is legal.
    #[inline]
    pub(crate) fn keeps_king_safe(&self, mv: Move) -> bool {
        let us = self.side_to_move();
        match (mv.from(), self.king(us)) {
            (Some(from), Some(king)) if from == king => {
                self.attackers(!us, mv.to(), self.occupied() ^ Bitboard::of(king)).is_empty()
            }
            (Some(from), Some(king)) => {
                !self.king_blockers().has(from) || attacks::ray(king, from).has(mv.to())
            }
            _ => true,
        }
    }
}

/// What it takes for the mover to give check, worked out once for many moves.
#[derive(Clone, Copy, Default)]
pub(crate) struct CheckSquares {
    /// Where each kind checks from.
    direct: [Bitboard; PieceKind::COUNT],
    /// The pieces that uncover a check by leaving their line.
    discoverers: Bitboard,
    king: Option<Square>,
}

impl CheckSquares {
    #[inline]
    pub(crate) fn new(position: &Position) -> Self {
        use PieceKind::*;
        let them = !position.side_to_move();
        let Some(king) = position.king(them) else { return Self::default() };
        let steps = |kind| attacks::steps(them, kind, king);
        let bishop = attacks::bishop(king, position.occupied());
        let rook = attacks::rook(king, position.occupied());
        let (lance, gold) = (rook & attacks::ahead(them, king), steps(Gold));
        let ring = attacks::ring(king);
        #[rustfmt::skip]
        let direct = [
            steps(Pawn), lance, steps(Knight), steps(Silver), bishop, rook, gold, Bitboard::EMPTY,
            gold, gold, gold, gold, bishop | ring, rook | ring,
        ];
        let (_, king_blockers) = position.sliders_toward(!them, king);
        Self { direct, discoverers: king_blockers & position.of(!them), king: Some(king) }
    }

    /// The squares from which `kind` would check.
    #[inline]
    pub(crate) fn of(&self, kind: PieceKind) -> Bitboard {
        self.direct[kind.index()]
    }

    /// Whether `mv`, a candidate in the position that this was made for, gives check.
    #[inline]
    pub(crate) fn gives_check(&self, position: &Position, mv: Move) -> bool {
        self.of(position.lands(mv).kind()).has(mv.to())
            || self.discoverers.any()
                && mv.from().zip(self.king).is_some_and(|(from, king)| {
                    self.discoverers.has(from) && !attacks::ray(king, from).has(mv.to())
                })
    }
}
