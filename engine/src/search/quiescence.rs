//! The search past the horizon, which follows captures until the evaluation can be believed.

use super::picker::{Picker, promotion_gain};
use super::table::{Bound, Entry};
use super::tree::{NodeKind, Tree};
use super::value::{INFINITE, Value, is_decisive, is_lost, mate_at};
use crate::board::{AttackMap, CheckSquares};
use crate::{Move, Position};

impl Tree<'_> {
    pub(super) fn quiesce<N: NodeKind>(
        &mut self,
        position: &Position,
        mut alpha: Value,
        beta: Value,
    ) -> Value {
        if let Some(value) = self.enter::<N>(position) {
            return value;
        }
        let (key, ply, in_check) = (position.key(), self.ply, position.in_check());
        let map = &AttackMap::new(position);
        let tt_entry = self.table.probe(key, ply);
        if let Some(entry) = tt_entry.filter(|entry| !N::PV && entry.settles(beta)) {
            return entry.value;
        }
        let tt_pv = tt_entry.is_some_and(|entry| entry.tt_pv);
        let table = self.table;
        let store = |mv, bound, value, eval| {
            table.store(key, ply, Entry { mv, bound, value, eval, depth: 0, tt_pv });
            value
        };

        // Stand pat. With no way out of check, `best` stays a mate.
        let (mut best, mut raw_eval, mut eval) = (-mate_at(ply), 0, 0);
        if !in_check {
            raw_eval = tt_entry.map_or_else(|| self.evaluate(map), |entry| entry.eval);
            (eval, _) = self.corrected(position, raw_eval);
            let searched =
                tt_entry.filter(|entry| entry.settles(eval) && !is_decisive(entry.value));
            best = searched.map_or(eval, |entry| entry.value);
            if best >= beta {
                return if tt_entry.is_none() {
                    store(None, Bound::Lower, best, raw_eval)
                } else {
                    best
                };
            }
            if let Some(mate) = tt_entry.is_none().then(|| map.mate_in_one()).flatten() {
                if N::PV {
                    self.line.clear_variation(ply + 1);
                    self.line.extend_variation(ply, mate);
                }
                return store(Some(mate), Bound::Exact, mate_at(ply + 1), raw_eval);
            }
            if map.victims().is_empty() {
                return store(None, Bound::Upper, best, raw_eval);
            }
            alpha = alpha.max(best);
        }

        let tt_move = tt_entry.and_then(|entry| entry.mv);
        let tt_move = tt_move
            .filter(|&mv| (in_check || position.is_capture(mv)) && position.is_candidate(mv));
        let mut picker = Picker::noisy(self.ordering, tt_move, self.line.context(ply, 0));
        let checks = CheckSquares::new(position);
        let last_square = self.line.before(ply, 1).played.map(Move::to);
        let (mut best_move, mut tried) = (None, 0);
        while let Some(mv) = picker.next(map, self.ordering) {
            if !map.keeps_king_safe(mv) {
                continue;
            }
            tried += 1;
            if !is_lost(best) {
                let Some(victim) = position.piece_on(mv.to()) else { break };

                // Futility: only checks and recaptures are worth more than what they take.
                if !in_check && Some(mv.to()) != last_square && !checks.gives_check(position, mv) {
                    let gain = victim.kind().capture_value()
                        + promotion_gain(position.lands(mv), mv.is_promotion());
                    let futility_value = eval + self.params.quiescence_futility + gain;
                    if futility_value <= alpha {
                        best = best.max(futility_value);
                        continue;
                    }
                    if tried > 2 {
                        continue;
                    }
                }
                if !map.see(mv, -self.params.quiescence_see) {
                    continue;
                }
            }
            let value =
                -self.descend(position, mv, |tree, child| tree.quiesce::<N>(child, -beta, -alpha));
            if self.interrupted() {
                return -INFINITE;
            }
            best = best.max(value);
            if value > alpha {
                (alpha, best_move) = (value, Some(mv));
                if N::PV {
                    self.line.extend_variation(ply, mv);
                }
                if value >= beta {
                    break;
                }
            }
        }
        store(best_move, if best >= beta { Bound::Lower } else { Bound::Upper }, best, raw_eval)
    }
}
