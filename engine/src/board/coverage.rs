//! The squares that one side attacks, and with what.

use super::{Movers, Position, attacks};
use crate::types::Lanes;
use crate::{Bitboard, Color};

/// One half of an [`AttackMap`](super::AttackMap).
#[derive(Clone, Copy, Default)]
pub(crate) struct Coverage {
    pub(crate) once: Lanes,
    pub(crate) twice: Lanes,
    /// By a pawn; by that, a lance or a knight; by any of those or a general; and by anything but
    /// the king.
    pub(crate) by_cheap: [Lanes; 4],
    pub(crate) twice_without_king: Lanes,
    pub(crate) by_lance: Lanes,
    /// By a bishop or a horse.
    pub(crate) by_bishop: Lanes,
    /// By a rook or a dragon.
    pub(crate) by_rook: Lanes,
    /// By a bishop or a rook that has yet to promote.
    pub(crate) by_unpromoted_major: Lanes,
}

impl Coverage {
    #[inline(always)]
    pub(super) fn new(position: &Position, color: Color) -> Self {
        let (own, occupied) =
            (|movers| position.all(movers) & position.of(color), position.occupied());
        let mut it = Self { once: own(Movers::Pawn).advanced(color).lanes(), ..Self::default() };
        it.by_cheap[0] = it.once;

        for from in own(Movers::Lance) {
            it.by_lance = it.by_lance | it.add(attacks::lance(color, from, occupied).lanes());
        }
        it.add_steps(color, own(Movers::Knight).lanes(), [(-1, 2), (1, 2)]);
        it.by_cheap[1] = it.once;

        let (silvers, golds) = (own(Movers::Silver).lanes(), own(Movers::Gold).lanes());
        it.add_steps(color, silvers | golds, [(-1, 1), (0, 1), (1, 1)]);
        it.add_steps(color, silvers, [(-1, -1), (1, -1)]);
        it.add_steps(color, golds, [(-1, 0), (1, 0), (0, -1)]);
        it.by_cheap[2] = it.once;

        let steps = |from| attacks::steps_of_piece(position.occupant(from), from);
        for from in own(Movers::Bishop) {
            it.by_bishop =
                it.by_bishop | it.add_major(attacks::bishop(from, occupied), steps(from));
        }
        for from in own(Movers::Rook) {
            it.by_rook = it.by_rook | it.add_major(attacks::rook(from, occupied), steps(from));
        }
        (it.by_cheap[3], it.twice_without_king) = (it.once, it.twice);

        it.add(position.king(color).map_or(Bitboard::EMPTY, attacks::ring).lanes());
        it
    }

    #[inline(always)]
    pub(crate) fn by_slider(&self) -> Lanes {
        self.by_lance | self.by_bishop | self.by_rook
    }

    /// Takes in one attack on each of `squares`, and hands them back.
    #[inline(always)]
    fn add(&mut self, squares: Lanes) -> Lanes {
        self.twice = self.twice | self.once & squares;
        self.once = self.once | squares;
        squares
    }

    /// All of `pieces` take each step at once, since no two of them can land on one square by it.
    #[inline(always)]
    fn add_steps<const N: usize>(
        &mut self,
        color: Color,
        pieces: Lanes,
        steps: [(isize, isize); N],
    ) {
        for (files, forward) in steps {
            self.add(pieces.stepped(color, files, forward));
        }
    }

    /// Only one that has promoted has `steps`.
    #[inline(always)]
    fn add_major(&mut self, lines: Bitboard, steps: Bitboard) -> Lanes {
        let if_unpromoted = lines.lanes().only_if(steps.is_empty());
        self.by_unpromoted_major = self.by_unpromoted_major | if_unpromoted;
        self.add(lines.lanes() | steps.lanes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::PieceKind;
    use crate::testing::random_positions;

    #[test]
    fn it_agrees_with_the_attackers_of_each_square() {
        for (position, color) in random_positions(10).zip(Color::ALL.into_iter().cycle()) {
            let it = Coverage::new(&position, color);
            for square in Bitboard::ALL {
                let attackers = position.attackers(color, square, position.occupied());
                let kinds: Vec<_> =
                    attackers.into_iter().map(|from| position.occupant(from).kind()).collect();
                let others = kinds.iter().filter(|&&kind| kind != PieceKind::King).count();
                let expected = [
                    (it.once, !kinds.is_empty()),
                    (it.twice, kinds.len() > 1),
                    (it.by_cheap[0], kinds.contains(&PieceKind::Pawn)),
                    (it.by_cheap[3], others > 0),
                    (it.twice_without_king, others > 1),
                    (it.by_lance, kinds.contains(&PieceKind::Lance)),
                ];
                for (n, (set, is_in)) in expected.into_iter().enumerate() {
                    assert_eq!(set.bits().has(square), is_in, "set {n} on {square} in {position}");
                }
            }
        }
    }
}
