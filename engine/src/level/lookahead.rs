//! The levels' own search: alpha-beta over the few moves that look best.
//!
//! It shares nothing with `search`, where every change to the pruning would move every level.

use std::cmp::Reverse;
use std::iter;

use crate::board::{AttackMap, NonPromotions};
use crate::{Evaluator, Move, Position, Score};

/// How many quiet moves, or ways out of check, are thought about in a position.
const REPLIES: usize = 6;
/// How many plies past the horizon an exchange is followed.
const EXCHANGE_PLIES: u32 = 6;

pub(super) struct Lookahead {
    /// The ply from which only captures and ways out of check are tried.
    horizon: u32,
    /// By ply, the last quiet move that refuted a line.
    killers: Vec<Option<Move>>,
    /// The moves that have been made.
    pub(super) nodes: u64,
}

impl Lookahead {
    pub(super) fn new(horizon: u8) -> Self {
        Self { horizon: horizon.into(), killers: vec![None; horizon.into()], nodes: 0 }
    }

    /// The score for the mover in `position`, which is `ply` moves from the root.
    pub(super) fn score(
        &mut self,
        position: &Position,
        ply: u32,
        alpha: Score,
        beta: Score,
    ) -> Score {
        self.nodes += 1;
        if position.mate_in_one().is_some() {
            return Score::mate_in(ply + 1);
        }
        if ply >= self.horizon + EXCHANGE_PLIES {
            return Evaluator::Handwritten.evaluate(position);
        }
        let (in_check, looks_on) = (position.in_check(), ply < self.horizon);
        let mut best = Score::mated_in(ply);
        if !in_check && !looks_on {
            // Stand pat.
            best = Evaluator::Handwritten.evaluate(position);
            if best >= beta {
                return best;
            }
        }

        let captures = if in_check { Vec::new() } else { sound_captures(position) };
        let killer = self.killers.get(ply as usize).copied().flatten();
        let killer = killer.filter(|&mv| position.is_legal(mv));
        // Ranking these is the slow part, and most lines are refuted before it comes to that.
        let others = iter::once(position).filter(|_| in_check || looks_on).flat_map(likely_replies);
        for mv in captures.into_iter().chain(killer).chain(others) {
            best = best.max(-self.score(&position.after(mv), ply + 1, -beta, -alpha.max(best)));
            if best >= beta {
                if looks_on && !position.is_capture(mv) {
                    self.killers[ply as usize] = Some(mv);
                }
                break;
            }
        }
        best
    }
}

/// The legal moves, less those that decline a promotion for nothing.
pub(super) fn sensible_moves(position: &Position) -> Vec<Move> {
    let mut moves = Vec::new();
    position.candidates(NonPromotions::Useful, |mv| moves.push(mv));
    moves.retain(|&mv| position.keeps_king_safe(mv));
    moves
}

/// The moves that look best, besides [`sound_captures`]. Those that lose material come last.
fn likely_replies(position: &Position) -> Vec<Move> {
    let mut moves = sensible_moves(position);
    moves.retain(|&mv| position.in_check() || !position.is_capture(mv) || !position.see(mv, 0));
    moves.sort_by_cached_key(|&mv| {
        (!position.see(mv, 0), Evaluator::Handwritten.evaluate(&position.after(mv)))
    });
    moves.truncate(REPLIES);
    moves
}

/// The captures that lose no material, the largest victim first.
fn sound_captures(position: &Position) -> Vec<Move> {
    let mut moves = Vec::new();
    let map = AttackMap::new(position);
    map.captures(NonPromotions::Useful, |set| set.for_each(|mv| moves.push(mv)));
    moves.retain(|&mv| map.keeps_king_safe(mv) && map.see(mv, 0));
    moves.sort_by_key(|mv| Reverse(position.occupant(mv.to()).kind().value()));
    moves
}
