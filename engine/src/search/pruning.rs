//! Guesses that save searching a node, or one of its moves.

use super::Parameters;
use super::candidate::Candidate;
use super::node::{Node, Query};
use super::picker::{Breadth, Picker};
use super::reduction::PLY;
use super::table::{Bound, Entry};
use super::tree::{NonPv, Tree};
use super::value::{Depth, Value, is_decisive};

impl Tree<'_> {
    /// The value of a non-PV node that is not in check, if a cheap test all but proves it.
    #[inline]
    pub(super) fn prune(&mut self, node: &Node) -> Option<Value> {
        let (position, beta, depth) = (node.position, node.query.beta, node.query.depth);
        let params = self.params;
        let searched =
            node.tt_entry.filter(|entry| entry.settles(node.eval) && !is_decisive(entry.value));
        let estimate = searched.map_or(node.eval, |entry| entry.value);

        // Razoring: so far behind that only a capture could help.
        if estimate < beta - params.razor_base - params.razor_depth * depth * depth {
            return Some(self.quiesce::<NonPv>(position, beta - 1, beta));
        }

        // Reverse futility: so far ahead that no reply will matter.
        let margin = params.rfp_base + params.rfp_depth * depth
            - params.rfp_improving * Value::from(node.improving)
            - params.rfp_worsening * Value::from(node.conceded > Some(0));
        if !node.tt_pv && depth < 10 && estimate - margin.max(0) >= beta {
            return Some((estimate + beta) / 2);
        }

        // Null move: ahead even after passing. Zugzwang hardly exists in shogi.
        let may_pass = node.query.cut_node && self.line.before(self.ply, 1).played.is_some();
        if may_pass && estimate >= beta + params.null_margin {
            let for_lead = ((estimate - beta) * params.null_lead / 256).clamp(0, 3 * PLY);
            let depth = depth - (params.null_base + params.null_depth * depth + for_lead) / PLY;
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
        let margin = (self.params.probcut_margin
            - self.params.probcut_improving * Value::from(node.improving))
        .max(0);
        let target = node.query.beta + margin;
        if node.tt_entry.is_some_and(|entry| entry.value < target) {
            return None;
        }
        let tt_move = node.tt_move.filter(|&mv| position.is_capture(mv));
        let mut picker = Picker::noisy(self.ordering, tt_move, self.line.context(self.ply, 0));
        while let Some(mv) = picker.next(node.map, self.ordering) {
            if !node.map.keeps_king_safe(mv) || !node.map.see(mv, target - node.eval) {
                continue;
            }
            let value = self.descend(position, mv, |tree, child| {
                match tree.null_window(child, target - 1, 0, false) {
                    value if value < target || depth == 0 => value,
                    _ => tree.null_window(child, target - 1, depth, !node.query.cut_node),
                }
            });
            if value >= target && !self.interrupted() {
                let (bound, eval, tt_pv) = (Bound::Lower, node.raw_eval, node.tt_pv);
                let entry = Entry { mv: Some(mv), bound, value, eval, depth: depth + 1, tt_pv };
                self.table.store(position.key(), self.ply, entry);
                return Some(if is_decisive(value) { value } else { value - margin });
            }
        }
        None
    }
}

impl Node<'_> {
    /// Quiet moves that would be pruned as futile, or for what they lose, are not even rated.
    #[inline]
    pub(super) fn breadth(&self, params: &Parameters) -> Breadth {
        let Query { alpha, depth, .. } = self.query;
        if self.position.in_check() || is_decisive(alpha) {
            Breadth::All
        } else if depth < 6
            && self.eval + params.checks_only_base + params.checks_only_depth * depth <= alpha
        {
            Breadth::Checks
        } else if depth <= params.safe_only_depth {
            Breadth::Safe
        } else {
            Breadth::All
        }
    }

    /// Move-count pruning: after this many moves, no more quiet ones are tried.
    #[inline]
    pub(super) fn move_count_limit(&self, params: &Parameters) -> u16 {
        let (base, per_depth) = match self.improving {
            true => (params.lmp_improving_base, params.lmp_improving_depth),
            false => (params.lmp_base, params.lmp_depth),
        };
        ((base + per_depth * self.query.depth.pow(2)) / 256).min(u16::MAX.into()) as u16
    }

    /// Whether `candidate`, which would be searched to `depth`, is too unlikely to beat `alpha`.
    #[inline]
    pub(super) fn should_prune(
        &self,
        candidate: &Candidate,
        depth: Depth,
        alpha: Value,
        params: &Parameters,
    ) -> bool {
        let Candidate { mv, victim, gives_check, history } = *candidate;
        let position = self.position;
        let futile = |gain: Value| !position.in_check() && self.eval + gain <= alpha;
        if gives_check {
            return !self.map.see(mv, -params.check_see * self.query.depth);
        }
        if let Some(victim) = victim {
            let margin = params.capture_futility_base + params.capture_futility_depth * depth;
            return depth < 7 && futile(margin + victim.capture_value())
                || !self.map.see(mv, -params.capture_see * self.query.depth);
        }
        let depth = (depth + history * params.futility_history / (1024 * 1024)).max(0);
        history < -params.history_pruning * self.query.depth
            || depth < 10 && futile(params.futility_base + params.futility_depth * depth)
            || !self.map.see(mv, -params.quiet_see * depth * depth)
    }
}
