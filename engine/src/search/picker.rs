//! Move ordering. Moves are generated in stages, since a cutoff usually comes before the last.

use super::history::{Arrival, Context, History};
use super::value::Value;
use crate::board::{CheckSquares, Refusals};
use crate::{Move, Position};

/// A move under its rating, so that the best of a list is its maximum as an integer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rated(i32);

impl Rated {
    #[inline]
    fn new(mv: Move, rating: i32) -> Self {
        Self(rating << 16 | i32::from(mv.bits()))
    }

    #[inline]
    fn mv(self) -> Move {
        Move::from_trusted_bits(self.0 as u16)
    }

    #[inline]
    fn rating(self) -> i32 {
        self.0 >> 16
    }
}

/// What all the pickers on a line share.
pub(super) struct Ordering {
    pub(super) history: History,
    pub(super) refusals: Refusals,
    /// Each picker's moves lie above those of the pickers nearer the root.
    pub(super) stack: Vec<Rated>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Hint,
    Generate,
    GoodCaptures,
    Killer,
    GenerateQuiets,
    Quiets,
    BadCaptures,
    /// Evasions, or the captures of a picker that wants nothing else.
    Remaining,
}

/// Yields a position's candidates, likeliest cutoff first. Each comes once.
pub(super) struct Picker {
    stage: Stage,
    hint: Option<Move>,
    killer: Option<Move>,
    context: Context,
    wants_quiets: bool,
    /// `start..bad_end` of the stack holds the losing captures, and `next..end` what is unseen.
    start: usize,
    bad_end: usize,
    next: usize,
    end: usize,
    /// How many more moves are picked by a scan before the rest are sorted.
    scans_left: u32,
}

impl Picker {
    /// For every move. `hint` must be a candidate, while `killer` may be any move.
    #[inline]
    pub(super) fn new(
        ordering: &Ordering,
        hint: Option<Move>,
        killer: Option<Move>,
        context: Context,
    ) -> Self {
        let start = ordering.stack.len();
        Self {
            stage: Stage::Hint,
            hint,
            killer,
            context,
            wants_quiets: true,
            start,
            bad_end: start,
            next: start,
            end: start,
            scans_left: u32::MAX,
        }
    }

    /// For the hint and then captures, or every evasion when in check.
    #[inline]
    pub(super) fn noisy(ordering: &Ordering, hint: Option<Move>, context: Context) -> Self {
        Self { wants_quiets: false, ..Self::new(ordering, hint, None, context) }
    }

    /// Yields no more quiet moves, except evasions.
    #[inline]
    pub(super) fn skip_quiets(&mut self) {
        self.wants_quiets = false;
    }

    #[inline]
    pub(super) fn next(
        &mut self,
        position: &Position,
        checks: &CheckSquares,
        ordering: &mut Ordering,
    ) -> Option<Move> {
        // Drop whatever the pickers further down have left.
        ordering.stack.truncate(self.end);
        loop {
            match self.stage {
                Stage::Hint => {
                    self.stage = Stage::Generate;
                    if self.hint.is_some() {
                        return self.hint;
                    }
                }
                Stage::Generate => {
                    let staged = self.wants_quiets && !position.in_check();
                    self.stage = if staged { Stage::GoodCaptures } else { Stage::Remaining };
                    self.generate_noisy(position, ordering);
                }
                Stage::GoodCaptures => match self.best(&mut ordering.stack) {
                    Some(best) if position.see(best.mv(), -best.rating() / 16) => {
                        return Some(best.mv());
                    }
                    Some(best) => {
                        ordering.stack[self.bad_end] = best;
                        self.bad_end += 1;
                    }
                    None => self.stage = Stage::Killer,
                },
                Stage::Killer => {
                    self.stage = Stage::GenerateQuiets;
                    self.killer = self.killer.filter(|&mv| {
                        self.wants_quiets
                            && Some(mv) != self.hint
                            && !position.is_capture(mv)
                            && position.is_candidate(mv)
                    });
                    if self.killer.is_some() {
                        return self.killer;
                    }
                }
                Stage::GenerateQuiets => {
                    self.stage = Stage::Quiets;
                    if self.wants_quiets {
                        self.generate_quiets(position, checks, ordering);
                    }
                }
                Stage::Quiets => {
                    match self.wants_quiets.then(|| self.best(&mut ordering.stack)).flatten() {
                        Some(best) if Some(best.mv()) == self.killer => {}
                        Some(best) => return Some(best.mv()),
                        None => (self.stage, self.next) = (Stage::BadCaptures, self.start),
                    }
                }
                Stage::BadCaptures => {
                    let rated = ordering.stack[self.next..self.bad_end].first()?;
                    self.next += 1;
                    return Some(rated.mv());
                }
                Stage::Remaining => return self.best(&mut ordering.stack).map(Rated::mv),
            }
        }
    }

    /// Takes the best unseen move other than the hint.
    #[inline]
    fn best(&mut self, stack: &mut [Rated]) -> Option<Rated> {
        loop {
            let unseen = &mut stack[self.next..self.end];
            if self.scans_left > 0 {
                let best = unseen.iter().map(|rated| rated.0).max()?;
                let place = unseen.iter().position(|rated| rated.0 == best)?;
                unseen.swap(0, place);
                self.scans_left -= 1;
                if self.scans_left == 0 {
                    unseen[1..].sort_unstable_by(|a, b| b.cmp(a));
                }
            }
            let best = *unseen.first()?;
            self.next += 1;
            if Some(best.mv()) != self.hint {
                return Some(best);
            }
        }
    }

    fn generate_noisy(&mut self, position: &Position, ordering: &mut Ordering) {
        let Ordering { history, refusals, stack } = ordering;
        let capture = |mv: Move| {
            let victim = position.piece_on(mv.to())?.kind();
            let history = history.of_capture(victim, Arrival::new(position, mv));
            Some(4 * (victim.capture_value() + promotion_gain(position, mv)) + history / 2)
        };
        if position.in_check() {
            let quiet = history.quiet_rater(position, self.context);
            position.evasions(*refusals, |mv| {
                let rating = match capture(mv) {
                    Some(rating) => 16_000 + rating,
                    None => quiet(mv, Arrival::new(position, mv)) / 4,
                };
                stack.push(Rated::new(mv, rating));
            });
        } else {
            position.captures(*refusals, |mv| stack.push(Rated::new(mv, capture(mv).unwrap_or(0))));
        }
        self.end = stack.len();
    }

    fn generate_quiets(
        &mut self,
        position: &Position,
        checks: &CheckSquares,
        ordering: &mut Ordering,
    ) {
        let Ordering { history, refusals, stack } = ordering;
        let quiet = history.quiet_rater(position, self.context);
        position.quiets(*refusals, |mv| {
            let mut rating = quiet(mv, Arrival::new(position, mv)) / 2;
            if checks.of(position.lands(mv).kind()).has(mv.to()) && position.see(mv, -100) {
                rating += 3000;
            }
            stack.push(Rated::new(mv, rating + i32::from(mv.is_promotion()) * 1000));
        });
        self.end = stack.len();
        self.scans_left = 12;
    }
}

/// What the piece that makes `mv` gains by promoting.
#[inline]
pub(super) fn promotion_gain(position: &Position, mv: Move) -> Value {
    let kind = position.lands(mv).kind();
    if mv.is_promotion() { kind.value() - kind.unpromoted().value() } else { 0 }
}
