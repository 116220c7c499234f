//! Taking scored moves best first, when mostly the first few are all that is wanted.

use std::ops::Range;

use crate::Move;

/// A move under its score, so that the best of a list is its maximum as an integer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ScoredMove(i32);

impl ScoredMove {
    /// `score` must fit in 16 bits.
    #[inline]
    pub(super) fn new(mv: Move, score: i32) -> Self {
        Self(score << 16 | i32::from(mv.bits()))
    }

    #[inline]
    pub(super) fn mv(self) -> Move {
        Move::from_trusted_bits(self.0 as u16)
    }

    #[inline]
    pub(super) fn score(self) -> i32 {
        self.0 >> 16
    }
}

/// A cursor over some distinct moves of a stack.
pub(super) struct Ranking {
    places: Range<usize>,
    taken: usize,
    last: ScoredMove,
}

impl Ranking {
    /// After this many moves, sorting the rest is cheaper than scanning for each.
    const SCANS: usize = 16;

    #[inline]
    pub(super) fn new(places: Range<usize>) -> Self {
        Self { places, taken: 0, last: ScoredMove(i32::MAX) }
    }

    #[inline(always)]
    pub(super) fn next(&mut self, stack: &mut [ScoredMove]) -> Option<ScoredMove> {
        if self.taken == self.places.len() {
            return None;
        }
        let moves = &mut stack[self.places.clone()];
        if self.taken == Self::SCANS {
            moves.sort_unstable_by(|a, b| b.cmp(a));
        }
        self.last =
            if self.taken < Self::SCANS { best_below(moves, self.last) } else { moves[self.taken] };
        self.taken += 1;
        Some(self.last)
    }
}

/// The shift wraps `ceiling` and all above it round to the bottom, which leaves a plain maximum:
/// one pass, with no branch and no store.
#[inline(always)]
fn best_below(moves: &[ScoredMove], ceiling: ScoredMove) -> ScoredMove {
    let shift = i32::MIN.wrapping_sub(ceiling.0);
    let best = moves.iter().fold(i32::MIN, |best, it| best.max(it.0.wrapping_add(shift)));
    ScoredMove(best.wrapping_sub(shift))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random_positions;

    #[test]
    fn moves_come_once_each_and_best_first() {
        let mut rng = fastrand::Rng::with_seed(1);
        for position in random_positions(5) {
            let scored =
                |&mv| ScoredMove::new(mv, [rng.i32(-2..2), rng.i16(..).into()][rng.usize(..2)]);
            let mut stack: Vec<_> = position.legal_moves().iter().map(scored).collect();
            let mut expected = stack.clone();
            expected.sort_by(|a, b| b.cmp(a));
            let mut ranking = Ranking::new(0..stack.len());
            assert!(std::iter::from_fn(|| ranking.next(&mut stack)).eq(expected), "{position}");
        }
    }
}
