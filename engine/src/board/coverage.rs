//! The squares that one side attacks, and with what.

use super::{Movers, Position, attacks};
use crate::types::Lanes;
use crate::{Bitboard, Color, PieceKind};

/// It is always inlined, so a caller pays only for the sets that it reads.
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
    pub(crate) fn new(position: &Position, color: Color) -> Self {
        let (own, occupied) =
            (|movers| position.all(movers) & position.of(color), position.occupied());
        let steps = |from| attacks::steps(color, position.occupant(from).kind(), from);
        let mut it = Self { once: own(Movers::Pawn).advanced(color).lanes(), ..Self::default() };
        it.by_cheap[0] = it.once;

        for from in own(Movers::Lance) {
            it.by_lance = it.by_lance | it.add(attacks::lance(color, from, occupied));
        }
        for from in own(Movers::Knight) {
            it.add(attacks::steps(color, PieceKind::Knight, from));
        }
        it.by_cheap[1] = it.once;

        for from in own(Movers::Silver) | own(Movers::Gold) {
            it.add(steps(from));
        }
        it.by_cheap[2] = it.once;

        for from in own(Movers::Bishop) {
            it.by_bishop =
                it.by_bishop | it.add_major(attacks::bishop(from, occupied), steps(from));
        }
        for from in own(Movers::Rook) {
            it.by_rook = it.by_rook | it.add_major(attacks::rook(from, occupied), steps(from));
        }
        (it.by_cheap[3], it.twice_without_king) = (it.once, it.twice);

        it.add(position.king(color).map_or(Bitboard::EMPTY, attacks::ring));
        it
    }

    #[inline(always)]
    pub(crate) fn by_slider(&self) -> Lanes {
        self.by_lance | self.by_bishop | self.by_rook
    }

    /// Takes in what one piece attacks, and hands that back.
    #[inline(always)]
    fn add(&mut self, squares: Bitboard) -> Lanes {
        self.twice = self.twice | self.once & squares.lanes();
        self.once = self.once | squares.lanes();
        squares.lanes()
    }

    /// Only one that has promoted has `steps`.
    #[inline(always)]
    fn add_major(&mut self, lines: Bitboard, steps: Bitboard) -> Lanes {
        let if_unpromoted = lines.lanes().only_if(steps.is_empty());
        self.by_unpromoted_major = self.by_unpromoted_major | if_unpromoted;
        self.add(lines | steps)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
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
