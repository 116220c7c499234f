//! How much shallower, or deeper, than its siblings a move is searched.

use super::candidate::Candidate;
use super::node::{Node, Query};
use super::tree::{NodeKind, NonPv, Tree};
use super::value::{Depth, Value, is_decisive};
use crate::Move;

/// Reductions are worked out in fractions of a ply.
pub(super) const PLY: i32 = 1024;

/// 16 × log₂, by straight lines between powers of two. It is in integers so that every platform
/// searches the same tree.
#[inline]
fn log(n: u32) -> i32 {
    let whole = n.ilog2();
    (16 * whole + (n << 4 >> whole) - 16) as i32
}

/// Late move reduction, before anything is known about the move itself.
#[inline]
pub(super) fn base(depth: Depth, tried: u16) -> i32 {
    log(depth as u32) * log(tried.into()) * 7 / 8 + PLY / 2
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
        let tt_move_captures = node.tt_move.is_some_and(|mv| node.position.is_capture(mv));
        let replies_cut = self.line.at(self.ply + 1).cutoffs > 2;
        let adjustments = [
            (N::PV, -PLY / 2),
            (node.tt_pv, -PLY),
            (node.query.cut_node, 2 * PLY),
            (tt_move_captures && candidate.victim.is_none(), PLY),
            (replies_cut, PLY * 3 / 4),
            (candidate.gives_check, -PLY / 2),
            (candidate.victim.is_some(), -PLY),
        ];
        let adjustment: i32 = adjustments.iter().map(|&(holds, by)| i32::from(holds) * by).sum();
        (base_reduction + adjustment - candidate.history / 6) / PLY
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
        let target = entry.value - 2 * depth;
        let others =
            Query { excluded: Some(mv), ..Query::at_least(target, (depth - 1) / 2, cut_node) };
        let value = self.search::<NonPv>(node.position, others);
        if value < target {
            Singularity::Extend(1 + Depth::from(!N::PV && value < target - 40))
        } else if value >= beta && !is_decisive(value) {
            Singularity::MultiCut(value)
        } else {
            Singularity::Extend(if entry.value >= beta || cut_node { -2 } else { 0 })
        }
    }
}
