//! Move ordering. Moves are generated in stages, since a cutoff usually comes before the last.

use std::ops::Range;

use super::Parameters;
use super::history::{Context, History};
use super::ranking::{Ranking, ScoredMove};
use super::value::Value;
use crate::board::{CheckSquares, MoveSet, NonPromotions, Threats};
use crate::types::Origin;
use crate::{Move, Piece, Position, Square};

/// What all the pickers on a line share.
pub(super) struct Ordering {
    pub(super) params: Parameters,
    pub(super) history: History,
    pub(super) non_promotions: NonPromotions,
    /// Each picker's moves lie above those of the pickers nearer the root.
    pub(super) stack: Vec<ScoredMove>,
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
pub(super) struct Picker {
    stage: Stage,
    tt_move: Option<Move>,
    killer: Option<Move>,
    context: Context,
    wants_quiets: bool,
    /// The moves of the current stage.
    ranking: Ranking,
    /// Where the stack holds the losing captures, which wait until the end.
    deferred: Range<usize>,
    /// Where this picker's part of the stack ends.
    end: usize,
}

impl Picker {
    /// For every move. `tt_move` must be a candidate, while `killer` may be any move.
    #[inline]
    pub(super) fn new(
        ordering: &Ordering,
        tt_move: Option<Move>,
        killer: Option<Move>,
        context: Context,
    ) -> Self {
        Self {
            stage: Stage::TtMove,
            tt_move,
            killer,
            context,
            wants_quiets: true,
            ranking: Ranking::new(0..0),
            deferred: 0..0,
            end: ordering.stack.len(),
        }
    }

    /// For the table's move and then captures, or every evasion when in check.
    #[inline]
    pub(super) fn noisy(ordering: &Ordering, tt_move: Option<Move>, context: Context) -> Self {
        Self { wants_quiets: false, ..Self::new(ordering, tt_move, None, context) }
    }

    /// Yields no more quiet moves, except evasions.
    #[inline]
    pub(super) fn skip_quiets(&mut self) {
        self.wants_quiets = false;
    }

    #[inline(always)]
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
                Stage::TtMove => {
                    self.stage = Stage::Generate;
                    if self.tt_move.is_some() {
                        return self.tt_move;
                    }
                }
                Stage::Generate => {
                    let staged = self.wants_quiets && !position.in_check();
                    self.stage = if staged { Stage::GoodCaptures } else { Stage::Remaining };
                    ordering.push_noisy(position, self.context);
                    self.rank_new_moves(ordering);
                    self.deferred = self.end..self.end;
                }
                Stage::GoodCaptures => match self.best(ordering) {
                    Some(best) if position.see(best.mv(), -best.score() / 16) => {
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
                        self.wants_quiets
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
                    if self.wants_quiets {
                        ordering.push_quiets(position, checks, self.context);
                        self.rank_new_moves(ordering);
                    }
                }
                Stage::Quiets if !self.wants_quiets => self.stage = Stage::BadCaptures,
                Stage::Quiets => match self.best(ordering) {
                    Some(best) if Some(best.mv()) == self.killer => {}
                    Some(best) => return Some(best.mv()),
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
    /// Scores the captures, or when in check all evasions, with the captures first.
    fn push_noisy(&mut self, position: &Position, context: Context) {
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
                        Some(score) => 16_000 + score,
                        None => quiet.of(mv.to()) / 4,
                    };
                    stack.push(ScoredMove::new(mv, score));
                });
            });
        } else {
            position.captures(*non_promotions, |set| {
                set.for_each(|mv| stack.push(ScoredMove::new(mv, capture(&set, mv).unwrap_or(0))));
            });
        }
    }

    /// Scores the quiet moves by their histories, by what they risk or save, and by where they go.
    fn push_quiets(&mut self, position: &Position, checks: &CheckSquares, context: Context) {
        let Self { params, history, non_promotions, stack } = self;
        let (scorer, threats) = (history.quiet_scorer(context), Threats::new(position));
        let (us, mut by_square) = (position.side_to_move(), [0; Square::COUNT]);
        for (side, bonus) in [(!us, params.order_near_enemy_king), (us, params.order_near_own_king)]
        {
            position.near_king(side).into_iter().for_each(|to| by_square[to.index()] += bonus);
        }
        position.quiets(*non_promotions, |set| {
            let (scores, kind) = (scorer(&set), set.lands.kind());
            let worth = kind.unpromoted().value();
            let (bonus, unsafe_squares) = match set.origin {
                Origin::Hand(_) => (params.order_drop, threats.against(kind, false)),
                Origin::Board(from) => {
                    let escapes = threats.against(kind, false).has(from);
                    let bonus = i32::from(set.promotes) * params.order_promotion
                        + i32::from(escapes) * params.order_escape * worth / 256;
                    (bonus, threats.against(kind, true))
                }
            };
            let mut push = |mv: Move, bonus| {
                let score = (scores.of(mv.to()) >> 1) + by_square[mv.to().index()] + bonus;
                stack.push(ScoredMove::new(mv, score));
            };
            let risk = params.order_unsafe + params.order_unsafe_value * worth / 256;
            let checking = set.targets & checks.of(kind);
            MoveSet { targets: set.targets ^ checking, ..set }
                .for_each(|mv| push(mv, bonus - i32::from(unsafe_squares.has(mv.to())) * risk));
            MoveSet { targets: checking, ..set }.for_each(|mv| {
                push(mv, bonus + i32::from(position.see(mv, -100)) * params.order_check);
            });
        });
    }
}

/// What a move that leaves `lands` on the board gains by promoting.
#[inline]
pub(super) fn promotion_gain(lands: Piece, promotes: bool) -> Value {
    let kind = lands.kind();
    if promotes { kind.value() - kind.unpromoted().value() } else { 0 }
}
