//! The loop over a node's moves.

use super::node::{Node, Query};
use super::picker::{Breadth, Picker, Quiets};
use super::reduction::{PLY, Singularity};
use super::table::Bound;
use super::tree::{NodeKind, Pv, Tree};
use super::value::{Depth, INFINITE, Value, is_decisive, is_lost, mate_at};
use crate::board::CheckSquares;
use crate::policy::NAT;
use crate::{Move, Position};

/// How to search one move.
#[derive(Clone, Copy)]
pub(super) struct Attempt {
    pub(super) depth: Depth,
    /// `None` for a node's first move, which gets the full window at once.
    pub(super) reduction: Option<Depth>,
    /// The best value of the moves before it.
    pub(super) to_beat: Value,
}

impl Tree<'_> {
    pub(super) fn search_moves<N: NodeKind>(&mut self, node: &Node) -> Value {
        let (position, ply, params) = (node.position, self.ply, self.params);
        let mut query = node.query;
        let checks = CheckSquares::new(position);
        let context = self.line.context(ply, 0);
        let favourites = [node.tt_move, self.line.at(ply).killer];
        let breadth = if self.selective { node.breadth(params) } else { Breadth::All };
        let quiets = Quiets { breadth, checks: &checks, situation: self.situation(node) };
        let mut picker = Picker::new(self.ordering, favourites, context, quiets);
        let lesson = self.lessons.as_ref().and_then(|_| self.begin_lesson(node));
        let (mut best, mut best_move, mut tried) = (-INFINITE, None, 0);
        let mut failures = [None; 32];
        let mut free_failures = failures.iter_mut();

        while let Some(mv) = picker.next(node.map, self.ordering) {
            if Some(mv) == query.excluded || !node.map.keeps_king_safe(mv) {
                continue;
            }
            tried += 1;
            let candidate = self.describe(position, &checks, mv);
            let mut attempt = Attempt {
                depth: query.depth - 1,
                reduction: (tried > 1).then_some(0),
                to_beat: best,
            };
            if self.selective {
                let base_reduction = params.base_reduction(query.depth, tried)
                    + i32::from(!node.improving) * params.lmr_not_improving
                    + picker.doubt() * params.lmr_doubt / NAT;
                if !is_lost(best) {
                    if tried >= node.move_count_limit(params) {
                        picker.skip_quiets(position);
                    }
                    if picker.doubt() > params.doubt_base + params.doubt_depth * query.depth {
                        picker.skip_quiets(position);
                        continue;
                    }
                    if node.should_prune(
                        &candidate,
                        attempt.depth - base_reduction / PLY,
                        query.alpha,
                        params,
                    ) {
                        continue;
                    }
                }
                if tried > 1 && query.depth >= 2 {
                    attempt.reduction = Some(self.reduction::<N>(node, &candidate, base_reduction));
                } else if Some(mv) == node.tt_move {
                    match self.singularity::<N>(node, mv) {
                        Singularity::Extend(plies) => attempt.depth += plies,
                        Singularity::MultiCut(value) => return value,
                    }
                }
            }

            self.line.at_mut(ply).tried = tried;
            let value = self.search_move::<N>(position, mv, query, attempt);
            if self.interrupted() {
                return -INFINITE;
            }
            best = best.max(value);
            if value > query.alpha {
                (query.alpha, best_move) = (value, Some(mv));
                if N::PV {
                    self.line.extend_variation(ply, mv);
                }
                if value >= query.beta {
                    break;
                }
                // One improvement is found, and a second is less likely.
                if self.selective && (3..14).contains(&query.depth) && !is_decisive(value) {
                    query.depth -= 1;
                }
            } else if let Some(slot) = free_failures.next() {
                *slot = Some(mv);
            }
        }

        // The moves that were left out must not pass for worse than those that were tried.
        if breadth == Breadth::Checks {
            best = best.max(node.eval.min(query.alpha));
        } else if breadth == Breadth::Safe && is_lost(best) {
            best = query.alpha;
        } else if tried == 0 {
            // Shogi has no stalemate.
            return if query.excluded.is_some() { query.alpha } else { -mate_at(ply) };
        }
        let bound = match best_move {
            Some(_) if best >= query.beta => Bound::Lower,
            Some(_) => Bound::Exact,
            None => Bound::Upper,
        };
        if let (Some(histories), Some(mv)) = (lesson, best_move)
            && (N::PV || best_move != node.tt_move)
        {
            self.end_lesson(node, histories, mv);
        }
        self.update_histories(node, best_move, &failures);
        if query.excluded.is_some() {
            return best;
        }
        self.update_correction(node, best_move, bound, best);
        self.store(node, best_move, bound, best)
    }

    /// Learns from a value that shows the evaluation to be off, and that no capture explains.
    #[inline]
    fn update_correction(&mut self, node: &Node, mv: Option<Move>, bound: Bound, value: Value) {
        let is_off = bound != if value > node.eval { Bound::Upper } else { Bound::Lower };
        let is_quiet =
            !node.position.in_check() && mv.is_none_or(|mv| !node.position.is_capture(mv));
        if is_off && is_quiet {
            let error = (value - node.eval).clamp(-1000, 1000);
            self.corrections.add(node.correction_keys, error, node.query.depth, self.params);
        }
    }

    /// Searches `mv` reduced, then at full depth, then with the full window, for as long as it
    /// keeps beating alpha.
    #[inline]
    pub(super) fn search_move<N: NodeKind>(
        &mut self,
        position: &Position,
        mv: Move,
        query: Query,
        attempt: Attempt,
    ) -> Value {
        let (Query { alpha, beta, cut_node, .. }, mut depth) = (query, attempt.depth);
        let ply = self.ply;
        self.descend(position, mv, |tree, child| {
            if let Some(reduction) = attempt.reduction.filter(|&plies| plies > 0 && depth > 1) {
                let reduced = (depth - reduction).max(1);
                tree.line.at_mut(ply).reduction = (depth - reduced) as u8;
                let value = tree.null_window(child, alpha, reduced, true);
                tree.line.at_mut(ply).reduction = 0;
                if value <= alpha {
                    return value;
                }
                // The second search goes deeper if the move is far ahead, and less deep if barely.
                let lead = value - attempt.to_beat;
                depth += Depth::from(lead > tree.params.deeper_margin && ply > 0)
                    - Depth::from(lead < tree.params.shallower_margin && ply > 0);
                if !N::PV && depth <= reduced {
                    return value;
                }
            }
            if !N::PV || attempt.reduction.is_some() {
                let value = tree.null_window(child, alpha, depth, !cut_node);
                if !N::PV || value <= alpha {
                    return value;
                }
            }
            -tree.search::<Pv>(child, Query::window(-beta, -alpha, depth))
        })
    }

    /// Rewards the best move at the cost of those that failed. If there is none, the move that
    /// led here is rewarded.
    fn update_histories(&mut self, node: &Node, best: Option<Move>, failures: &[Option<Move>]) {
        let (position, ply, params) = (node.position, self.ply, self.params);
        let (bonus, malus) = (params.bonus(node.query.depth), params.malus(node.query.depth));
        let (history, parent) = (&mut self.ordering.history, *self.line.before(ply, 1));
        let mut credit_parent = |bonus| {
            if let Some(mv) = parent.played.filter(|_| !parent.captures) {
                let context = self.line.context(ply, 1);
                history.add_quiet(!position.side_to_move(), context, mv, parent.piece_to, bonus);
            }
        };
        let Some(best) = best else { return credit_parent(bonus * params.fail_low_bonus / 256) };
        if parent.tried == 1 {
            credit_parent(malus / 2);
        }

        let (context, quiet) = (self.line.context(ply, 0), !position.is_capture(best));
        let is_surprise = !position.in_check() && node.eval <= node.query.alpha;
        history.add(
            position,
            context,
            best,
            bonus + i32::from(is_surprise) * params.bonus_surprise,
        );
        for mv in failures.iter().map_while(|&mv| mv) {
            if quiet || position.is_capture(mv) {
                history.add(position, context, mv, malus);
            }
        }
        let frame = self.line.at_mut(ply);
        frame.cutoffs = frame.cutoffs.saturating_add(1);
        if quiet {
            frame.killer = Some(best);
        }
    }
}
