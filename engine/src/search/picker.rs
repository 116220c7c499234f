//! Move ordering. Moves are generated in stages, since a cutoff usually comes before the last.

use std::ops::Range;

use super::Parameters;
use super::history::{Context, History};
use super::ranking::{Ranking, ScoredMove};
use super::value::Value;
use crate::board::{AttackMap, CheckSquares, MoveSet, NonPromotions};
use crate::policy::{Control, Policy, Situation, View};
use crate::{Move, Piece, Position};

/// What all the pickers on a line share.
pub(super) struct Ordering {
    pub(super) params: Parameters,
    pub(super) history: History,
    pub(super) policy: Policy,
    pub(super) non_promotions: NonPromotions,
    /// Each picker's moves lie above those of the pickers nearer the root.
    pub(super) stack: Vec<ScoredMove>,
    /// Room for the quiet moves of a node while they are scored.
    pub(super) sets: Vec<MoveSet>,
}

/// Which quiet moves are worth rating.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Breadth {
    All,
    /// Direct checks, and those that give away no more than a pawn.
    Safe,
    /// Direct checks alone.
    Checks,
}

/// What a picker needs for the quiet moves.
#[derive(Clone, Copy)]
pub(super) struct Quiets<'a> {
    pub(super) breadth: Breadth,
    pub(super) checks: &'a CheckSquares,
    pub(super) situation: Situation,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TtMove,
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
pub(super) struct Picker<'a> {
    stage: Stage,
    tt_move: Option<Move>,
    killer: Option<Move>,
    context: Context,
    /// `None` if it wants no quiet moves.
    quiets: Option<Quiets<'a>>,
    /// The scores of the first quiet move and of the latest.
    quiet_scores: Option<(i32, i32)>,
    /// The moves of the current stage.
    ranking: Ranking,
    /// Where the stack holds the losing captures, which wait until the end.
    deferred: Range<usize>,
    /// Where this picker's part of the stack ends.
    end: usize,
}

impl<'a> Picker<'a> {
    /// For every move. `tt_move` must be a candidate, while `killer` may be any move.
    #[inline]
    pub(super) fn new(
        ordering: &Ordering,
        [tt_move, killer]: [Option<Move>; 2],
        context: Context,
        quiets: Quiets<'a>,
    ) -> Self {
        Self { killer, quiets: Some(quiets), ..Self::noisy(ordering, tt_move, context) }
    }

    /// For the table's move and then captures, or every evasion when in check.
    #[inline]
    pub(super) fn noisy(ordering: &Ordering, tt_move: Option<Move>, context: Context) -> Self {
        Self {
            stage: Stage::TtMove,
            tt_move,
            killer: None,
            context,
            quiets: None,
            quiet_scores: None,
            ranking: Ranking::new(0..0),
            deferred: 0..0,
            end: ordering.stack.len(),
        }
    }

    /// Yields no more quiet moves, except evasions.
    #[inline]
    pub(super) fn skip_quiets(&mut self, position: &Position) {
        self.quiets = self.quiets.filter(|_| position.in_check());
    }

    /// How much less likely to be best the latest move is than the likeliest quiet one, as a logit.
    /// It is 0 for a move that the policy has not rated.
    #[inline]
    pub(super) fn doubt(&self) -> i32 {
        self.quiet_scores
            .filter(|_| self.stage == Stage::Quiets)
            .map_or(0, |(first, it)| first - it)
    }

    #[inline(always)]
    pub(super) fn next(&mut self, map: &AttackMap, ordering: &mut Ordering) -> Option<Move> {
        let position = map.position();
        // Drop whatever the pickers further down have left.
        ordering.stack.truncate(self.end);
        loop {
            match self.stage {
                Stage::TtMove => {
                    self.stage = Stage::Generate;
                    if self.tt_move.is_some() {
                        return self.tt_move;
                    }
                }
                Stage::Generate => {
                    let staged = self.quiets.is_some();
                    self.stage = if staged { Stage::GoodCaptures } else { Stage::Remaining };
                    ordering.push_noisy(map, self.context, !staged);
                    self.rank_new_moves(ordering);
                    self.deferred = self.end..self.end;
                }
                Stage::GoodCaptures => match self.best(ordering) {
                    Some(best) if map.see(best.mv(), -best.score() / 16) => {
                        return Some(best.mv());
                    }
                    Some(best) => {
                        ordering.stack.push(best);
                        self.end += 1;
                        self.deferred.end = self.end;
                    }
                    None => self.stage = Stage::Killer,
                },
                Stage::Killer => {
                    self.stage = Stage::GenerateQuiets;
                    self.killer = self.killer.filter(|&mv| {
                        self.quiets.is_some()
                            && !position.in_check()
                            && Some(mv) != self.tt_move
                            && !position.is_capture(mv)
                            && position.is_candidate(mv)
                    });
                    if self.killer.is_some() {
                        return self.killer;
                    }
                }
                Stage::GenerateQuiets => {
                    self.stage = Stage::Quiets;
                    if let Some(quiets) = self.quiets {
                        ordering.push_quiets(map, quiets, self.context);
                        self.rank_new_moves(ordering);
                    }
                }
                Stage::Quiets if self.quiets.is_none() => self.stage = Stage::BadCaptures,
                Stage::Quiets => match self.ranking.next(&mut ordering.stack) {
                    Some(best) => {
                        let (mv, score) = (best.mv(), best.score());
                        self.quiet_scores.get_or_insert((score, score)).1 = score;
                        if Some(mv) != self.tt_move && Some(mv) != self.killer {
                            return Some(mv);
                        }
                    }
                    None => self.stage = Stage::BadCaptures,
                },
                Stage::BadCaptures => return self.deferred.next().map(|n| ordering.stack[n].mv()),
                Stage::Remaining => return self.best(ordering).map(ScoredMove::mv),
            }
        }
    }

    #[inline]
    fn rank_new_moves(&mut self, ordering: &Ordering) {
        self.ranking = Ranking::new(self.end..ordering.stack.len());
        self.end = ordering.stack.len();
    }

    /// Takes the best unseen move other than the table's.
    #[inline(always)]
    fn best(&mut self, ordering: &mut Ordering) -> Option<ScoredMove> {
        loop {
            let best = self.ranking.next(&mut ordering.stack)?;
            if Some(best.mv()) != self.tt_move {
                return Some(best);
            }
        }
    }
}

impl Ordering {
    /// Scores the captures, and below them any other evasions if `evades` says so.
    fn push_noisy(&mut self, map: &AttackMap, context: Context, evades: bool) {
        let position = map.position();
        let Self { history, non_promotions, stack, .. } = self;
        let capture = |set: &MoveSet, mv: Move| {
            let victim = position.piece_on(mv.to())?.kind();
            let gain = victim.capture_value() + promotion_gain(set.lands, set.promotes);
            Some(4 * gain + history.of_capture(victim, set.lands, mv.to()) / 2)
        };
        if position.in_check() {
            let scorer = history.quiet_scorer(context);
            position.evasions(*non_promotions, |set| {
                let quiet = scorer(&set);
                set.for_each(|mv| {
                    let score = match capture(&set, mv) {
                        Some(score) => score,
                        None if evades => quiet.of(mv.to()) / 4 - 16_000,
                        None => return,
                    };
                    stack.push(ScoredMove::new(mv, score));
                });
            });
        } else {
            map.captures(*non_promotions, |set| {
                set.for_each(|mv| stack.push(ScoredMove::new(mv, capture(&set, mv).unwrap_or(0))));
            });
        }
    }

    /// Scores the quiet moves by the policy and by their histories, as logits.
    fn push_quiets(&mut self, map: &AttackMap, quiets: Quiets, context: Context) {
        let Self { params, history, policy, non_promotions, stack, sets } = self;
        sets.clear();
        map.position().non_captures(*non_promotions, |mut set| {
            if quiets.breadth == Breadth::Checks {
                set.targets &= quiets.checks.of(set.lands.kind());
            }
            sets.extend(set.targets.any().then_some(set));
        });
        if sets.is_empty() {
            return;
        }
        if quiets.breadth == Breadth::Safe {
            let control = Control::new(map);
            sets.retain_mut(|set| {
                set.targets &= quiets.checks.of(set.lands.kind()) | !control.sacrifices(set);
                set.targets.any()
            });
        }
        let view = View::new(map, quiets.situation);
        let (scorer, weight) = (history.quiet_scorer(context), params.order_history);
        policy.rate(
            &view,
            sets,
            #[inline(always)]
            |set, to, logit| {
                let score = logit + ((scorer(set).of(to) * weight) >> 10);
                stack.push(ScoredMove::new(set.move_to(to), score.clamp(-30_000, 30_000)));
            },
        );
    }
}

/// What a move that leaves `lands` on the board gains by promoting.
#[inline]
pub(super) fn promotion_gain(lands: Piece, promotes: bool) -> Value {
    let kind = lands.kind();
    if promotes { kind.value() - kind.unpromoted().value() } else { 0 }
}
