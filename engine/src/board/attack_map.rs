//! A position with all of its attacks worked out.

use super::{Coverage, MoveSet, Movers, NonPromotions, Position, attacks};
use crate::types::Lanes;
use crate::{Bitboard, Color, Move};

/// The search makes one for each node. The evaluation and the policy both read it, and it answers
/// most questions about a move without a look at the square's attackers.
pub(crate) struct AttackMap<'p> {
    position: &'p Position,
    sides: [Coverage; Color::COUNT],
}

impl<'p> AttackMap<'p> {
    #[inline(never)]
    pub(crate) fn new(position: &'p Position) -> Self {
        let sides = [Coverage::new(position, Color::Black), Coverage::new(position, Color::White)];
        Self { position, sides }
    }

    #[inline(always)]
    pub(crate) fn position(&self) -> &'p Position {
        self.position
    }

    #[inline(always)]
    pub(crate) fn of(&self, color: Color) -> &Coverage {
        &self.sides[color.index()]
    }

    /// What the mover attacks.
    #[inline(always)]
    pub(crate) fn ours(&self) -> &Coverage {
        self.of(self.position.side_to_move())
    }

    /// What the opponent attacks.
    #[inline(always)]
    pub(crate) fn theirs(&self) -> &Coverage {
        self.of(!self.position.side_to_move())
    }

    /// The opponent's pieces that the mover attacks.
    #[inline(always)]
    pub(crate) fn victims(&self) -> Bitboard {
        self.position.of(!self.position.side_to_move()) & self.ours().once.bits()
    }

    /// The candidates that capture. The mover must not be in check.
    #[inline]
    pub(crate) fn captures(&self, non_promotions: NonPromotions, mut sink: impl FnMut(MoveSet)) {
        let (position, ours, victims) = (self.position, self.ours(), self.victims());
        if victims.is_empty() {
            return;
        }
        let idle = |movers, reach: Lanes| {
            position.all(movers).lanes().only_if((reach.bits() & victims).is_empty())
        };
        let idle_sliders = idle(Movers::Lance, ours.by_lance)
            | idle(Movers::Bishop, ours.by_bishop)
            | idle(Movers::Rook, ours.by_rook);
        position.board_moves(victims, !idle_sliders.bits(), non_promotions, &mut sink);
    }

    /// As [`Position::see`].
    #[inline]
    pub(crate) fn see(&self, mv: Move, threshold: i32) -> bool {
        let (position, theirs) = (self.position, self.theirs());
        let may_uncover = |from| theirs.by_slider().bits().has(from);
        if theirs.once.bits().has(mv.to()) || mv.from().is_some_and(may_uncover) {
            return position.see(mv, threshold);
        }
        position.piece_on(mv.to()).map_or(0, |victim| victim.kind().capture_value()) >= threshold
    }

    /// As [`Position::keeps_king_safe`].
    #[inline]
    pub(crate) fn keeps_king_safe(&self, mv: Move) -> bool {
        let position = self.position;
        if mv.from().is_none() || mv.from() != position.king(position.side_to_move()) {
            return position.keeps_king_safe(mv);
        }
        // A slider that gives check attacks the square behind the king too, once that has moved.
        !self.theirs().once.bits().has(mv.to())
            && (!position.in_check() || position.keeps_king_safe(mv))
    }

    /// As [`Position::mate_in_one`].
    #[inline]
    pub(crate) fn mate_in_one(&self) -> Option<Move> {
        let position = self.position;
        let king = position.king(!position.side_to_move()).filter(|_| !position.in_check())?;
        position.mate_near(king, self.ours().once.bits() & attacks::ring(king))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random_positions;

    #[test]
    fn it_gives_the_positions_own_answers() {
        let mut rng = fastrand::Rng::with_seed(1);
        for position in random_positions(30) {
            let map = AttackMap::new(&position);
            assert_eq!(map.mate_in_one(), position.mate_in_one(), "{position}");
            for &mv in position.legal_moves().iter() {
                let threshold = [0, rng.i32(-2000..2000)][rng.usize(..2)];
                let expected = position.see(mv, threshold);
                assert_eq!(map.see(mv, threshold), expected, "{mv} in {position}");
            }
        }
    }

    /// The table's move need not be one that the generator would give, so this tries every step.
    #[test]
    fn a_king_is_safe_only_where_its_step_is_legal() {
        for position in random_positions(30) {
            let (map, us) = (AttackMap::new(&position), position.side_to_move());
            let king = position.king(us).unwrap();
            for to in attacks::ring(king).without(position.of(us)) {
                let mv = Move::step(king, to, false);
                assert_eq!(map.keeps_king_safe(mv), position.is_legal(mv), "{mv} in {position}");
            }
        }
    }

    #[test]
    fn it_finds_every_capture() {
        for position in random_positions(30).filter(|it| !it.in_check()) {
            let (mut found, mut expected) = (Vec::new(), Vec::new());
            let map = AttackMap::new(&position);
            map.captures(NonPromotions::All, |set| set.for_each(|mv| found.push(mv)));
            position.candidates(NonPromotions::All, |mv| expected.push(mv));
            expected.retain(|&mv| position.is_capture(mv));
            assert_eq!(found, expected, "{position}");
        }
    }
}
