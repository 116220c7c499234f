//! How much shallower, or deeper, than its siblings a move is searched.

use super::Parameters;
use super::candidate::Candidate;
use super::node::{Node, Query};
use super::tree::{NodeKind, NonPv, Tree};
use super::value::{Depth, Value, is_decisive};
use crate::Move;
use crate::board::{Movers, attacks};

/// Reductions are worked out in fractions of a ply.
pub(super) const PLY: i32 = 1024;

/// 16 × log₂, by straight lines between powers of two. It is in integers so that every platform
/// searches the same tree.
#[inline]
fn log(n: u32) -> i32 {
    let whole = n.ilog2();
    (16 * whole + (n << 4 >> whole) - 16) as i32
}

impl Parameters {
    /// Late move reduction, before anything is known about the move itself.
    #[inline]
    pub(super) fn base_reduction(&self, depth: Depth, tried: u16) -> i32 {
        log(depth as u32) * log(tried.into()) * self.lmr_log / 256 + self.lmr_base
    }
}

/// What a search without the table's move has shown.
pub(super) enum Singularity {
    /// The move deserves this many more plies, or fewer.
    Extend(Depth),
    /// Another move beats beta too, so the node will.
    MultiCut(Value),
}

impl Tree<'_> {
    #[inline]
    pub(super) fn reduction<N: NodeKind>(
        &self,
        node: &Node,
        candidate: &Candidate,
        base_reduction: i32,
    ) -> Depth {
        let (params, position, mv) = (self.params, node.position, candidate.mv);
        let tt_move_captures = node.tt_move.is_some_and(|mv| position.is_capture(mv));
        let (them, is_drop) = (!position.side_to_move(), mv.dropped().is_some());
        let prey = position.of(them).without(position.all(Movers::Pawn));
        let reach = || attacks::of(position.lands(mv), mv.to(), position.occupied());
        let adjustments = [
            (N::PV, params.lmr_pv),
            (node.tt_pv, params.lmr_tt_pv),
            (node.query.cut_node, params.lmr_cut_node),
            (tt_move_captures && candidate.victim.is_none(), params.lmr_tt_capture),
            (self.line.at(self.ply + 1).cutoffs > 2, params.lmr_cutoffs),
            (candidate.gives_check, params.lmr_check),
            (position.in_check(), params.lmr_evasion),
            (candidate.victim.is_some(), params.lmr_capture),
            (is_drop && position.near_king(them).has(mv.to()), params.lmr_drop_near_king),
            (is_drop && (reach() & prey).any(), params.lmr_drop_attacks),
        ];
        let adjustment: i32 = adjustments.iter().map(|&(holds, by)| i32::from(holds) * by).sum();
        (base_reduction + adjustment - candidate.history * params.lmr_history / 1024) / PLY
    }

    /// Hindsight: the plies to add, now that it is seen what the reduced move before this node did.
    #[inline]
    pub(super) fn hindsight(&self, node: &Node) -> Depth {
        match (self.line.before(self.ply, 1).reduction, node.conceded) {
            (3.., Some(..0)) => 1,
            (1.., Some(conceded)) if conceded > self.params.hindsight_margin => {
                -Depth::from(node.query.depth >= 2)
            }
            _ => 0,
        }
    }

    /// Singular extension: asks whether the table's move is much better than all the others.
    pub(super) fn singularity<N: NodeKind>(&mut self, node: &Node, mv: Move) -> Singularity {
        let Query { beta, depth, cut_node, excluded, .. } = node.query;
        let worth_asking =
            depth >= 6 && excluded.is_none() && (self.ply as Depth) < 2 * self.root_depth;
        let Some(entry) = node.tt_entry.filter(|entry| {
            worth_asking
                && entry.is_lower_bound()
                && entry.depth >= depth - 3
                && !is_decisive(entry.value)
        }) else {
            return Singularity::Extend(0);
        };
        let target = entry.value - self.params.singular_margin * depth / 16;
        let others =
            Query { excluded: Some(mv), ..Query::at_least(target, (depth - 1) / 2, cut_node) };
        let value = self.search::<NonPv>(node.position, others);
        if value < target {
            let is_beyond = |margin| !N::PV && value < target - margin;
            let double = is_beyond(self.params.double_margin);
            let triple = is_beyond(self.params.triple_margin) && !node.position.is_capture(mv);
            Singularity::Extend(1 + Depth::from(double) + Depth::from(triple))
        } else if value >= beta && !is_decisive(value) {
            Singularity::MultiCut(value)
        } else {
            Singularity::Extend(if entry.value >= beta || cut_node { -2 } else { 0 })
        }
    }
}
