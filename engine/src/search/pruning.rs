//! Guesses that save searching a node, or one of its moves.

use super::candidate::Candidate;
use super::node::Node;
use super::picker::Picker;
use super::table::{Bound, Entry};
use super::tree::{NonPv, Tree};
use super::value::{Depth, Value, is_decisive};
use crate::board::CheckSquares;

impl Tree<'_> {
    /// The value of a non-PV node that is not in check, if a cheap test all but proves it.
    #[inline]
    pub(super) fn prune(&mut self, node: &Node) -> Option<Value> {
        let (position, beta, depth) = (node.position, node.query.beta, node.query.depth);
        let searched =
            node.tt_entry.filter(|entry| entry.settles(node.eval) && !is_decisive(entry.value));
        let estimate = searched.map_or(node.eval, |entry| entry.value);

        // Razoring: so far behind that only a capture could help.
        if estimate < beta - 500 - 300 * depth * depth {
            return Some(self.quiesce::<NonPv>(position, beta - 1, beta));
        }

        // Reverse futility: so far ahead that no reply will matter.
        let margin = 100 * depth - 80 * Value::from(node.improving);
        if !node.tt_pv && depth < 10 && estimate - margin >= beta {
            return Some((estimate + beta) / 2);
        }

        // Null move: ahead even after passing. Zugzwang hardly exists in shogi.
        if node.query.cut_node && estimate >= beta && self.line.before(self.ply, 1).played.is_some()
        {
            let depth = depth - 4 - depth / 3 - ((estimate - beta) / 250).min(3);
            let value =
                self.pass(position, |tree, child| tree.null_window(child, beta - 1, depth, false));
            if value >= beta {
                return Some(if is_decisive(value) { beta } else { value });
            }
        }
        (depth >= 4).then(|| self.probcut(node)).flatten()
    }

    /// ProbCut: a capture that beats beta by a margin in a shallow search will do in a deep one.
    fn probcut(&mut self, node: &Node) -> Option<Value> {
        let (position, depth) = (node.position, node.query.depth - 4);
        let margin = 220 - 60 * Value::from(node.improving);
        let target = node.query.beta + margin;
        if node.tt_entry.is_some_and(|entry| entry.value < target) {
            return None;
        }
        let tt_move = node.tt_move.filter(|&mv| position.is_capture(mv));
        let mut picker = Picker::noisy(self.ordering, tt_move, self.line.context(self.ply, 0));
        let checks = CheckSquares::default();
        while let Some(mv) = picker.next(position, &checks, self.ordering) {
            if !position.keeps_king_safe(mv) || !position.see(mv, target - node.eval) {
                continue;
            }
            let value = self.descend(position, mv, |tree, child| {
                match tree.null_window(child, target - 1, 0, false) {
                    value if value < target || depth == 0 => value,
                    _ => tree.null_window(child, target - 1, depth, !node.query.cut_node),
                }
            });
            if value >= target && !self.interrupted() {
                let (bound, eval, tt_pv) = (Bound::Lower, node.eval, node.tt_pv);
                let entry = Entry { mv: Some(mv), bound, value, eval, depth: depth + 1, tt_pv };
                self.table.store(position.key(), self.ply, entry);
                return Some(if is_decisive(value) { value } else { value - margin });
            }
        }
        None
    }
}

impl Node<'_> {
    /// Move-count pruning: after this many moves, no more quiet ones are tried.
    #[inline]
    pub(super) fn move_count_limit(&self) -> u16 {
        let depth = self.query.depth;
        ((3 + depth * depth) / (2 - Depth::from(self.improving))) as u16
    }

    /// Whether `candidate`, which would be searched to `depth`, is too unlikely to beat `alpha`.
    #[inline]
    pub(super) fn should_prune(&self, candidate: &Candidate, depth: Depth, alpha: Value) -> bool {
        let Candidate { mv, victim, gives_check, history } = *candidate;
        let position = self.position;
        let futile =
            |gain: Value| !position.in_check() && !gives_check && self.eval + gain <= alpha;
        if victim.is_some() || gives_check {
            let gain = victim.map_or(0, |kind| kind.capture_value());
            return depth < 7 && futile(250 + 220 * depth + gain)
                || !position.see(mv, -180 * self.query.depth);
        }
        let depth = (depth + history / 4000).max(0);
        history < -3000 * self.query.depth
            || depth < 10 && futile(120 + 130 * depth)
            || !position.see(mv, -30 * depth * depth)
    }
}
