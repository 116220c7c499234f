//! The principal variation search of one node, up to its moves.

use super::history;
use super::table::{Bound, Entry};
use super::tree::{NodeKind, Scout, Tree};
use super::value::{Depth, Value, is_decisive, mate_at};
use crate::{Move, Position};

/// A question to the search: what is this position worth, within `alpha..beta`?
#[derive(Clone, Copy)]
pub(super) struct Query {
    pub(super) alpha: Value,
    pub(super) beta: Value,
    pub(super) depth: Depth,
    /// Whether the node is expected to fail high.
    pub(super) cut: bool,
    /// A move to leave out, when asking whether it is the only good one.
    pub(super) excluded: Option<Move>,
}

impl Query {
    pub(super) fn window(alpha: Value, beta: Value, depth: Depth) -> Self {
        Self { alpha, beta, depth, cut: false, excluded: None }
    }

    /// Is the position worth at least `beta`?
    pub(super) fn at_least(beta: Value, depth: Depth, cut: bool) -> Self {
        Self { alpha: beta - 1, beta, depth, cut, excluded: None }
    }
}

/// What is known about a node before its moves are searched.
pub(super) struct Node<'p> {
    pub(super) position: &'p Position,
    pub(super) query: Query,
    pub(super) known: Option<Entry>,
    /// The table's move, if it is legal here.
    pub(super) hint: Option<Move>,
    /// The static evaluation. In check it is 0, and means nothing.
    pub(super) eval: Value,
    /// Whether the evaluation has risen since the mover's last turn.
    pub(super) improving: bool,
    pub(super) was_pv: bool,
}

impl Tree<'_> {
    pub(super) fn search<N: NodeKind>(&mut self, position: &Position, mut query: Query) -> Value {
        if query.depth <= 0 {
            return self.quiesce::<N>(position, query.alpha, query.beta);
        }
        if let Some(value) = self.enter::<N>(position) {
            return value;
        }
        let ply = self.ply;

        // Mate distance pruning.
        query.alpha = query.alpha.max(-mate_at(ply));
        query.beta = query.beta.min(mate_at(ply + 1));
        if query.alpha >= query.beta {
            return query.alpha;
        }

        // Transposition table.
        let known = self.table.probe(position.key(), ply);
        let hint = known.and_then(|entry| entry.mv).filter(|&mv| position.is_legal(mv));
        if let Some(entry) = known.filter(|_| !N::PV && query.excluded.is_none())
            && entry.depth >= query.depth
            && entry.settles(query.beta)
        {
            if let Some(mv) =
                hint.filter(|&mv| entry.value >= query.beta && !position.is_capture(mv))
            {
                let context = self.line.context(ply, 0);
                self.ordering.history.add(position, context, mv, history::bonus(query.depth));
            }
            return entry.value;
        }

        let was_pv = N::PV || known.is_some_and(|entry| entry.was_pv);
        let mut node = Node { position, query, known, hint, eval: 0, improving: false, was_pv };
        self.line.at_mut(ply).eval = None;
        self.line.at_mut(ply + 1).killer = None;
        self.line.at_mut(ply + 2).cutoffs = 0;
        if !position.in_check() {
            self.appraise(&mut node);

            // Mate in one. Only a full search is sure to have looked already.
            if known.is_none_or(|entry| entry.depth == 0)
                && query.excluded.is_none()
                && let Some(mate) = position.mate_in_one()
            {
                if N::PV {
                    self.line.clear_variation(ply + 1);
                    self.line.extend_variation(ply, mate);
                }
                return self.conclude(&node, Some(mate), Bound::Exact, mate_at(ply + 1));
            }
            if !N::PV
                && self.selective
                && query.excluded.is_none()
                && !is_decisive(query.beta)
                && let Some(value) = self.prune(&node)
            {
                return value;
            }
        }

        // Internal iterative reduction: without a hint, the ordering is not worth the full depth.
        if self.selective && (N::PV || query.cut) && query.depth >= 4 && hint.is_none() {
            node.query.depth -= 1;
        }
        self.search_moves::<N>(&node)
    }

    /// Evaluates a node that is not in check.
    #[inline]
    fn appraise(&mut self, node: &mut Node) {
        let ply = self.ply;
        node.eval = node.known.map_or_else(|| self.evaluate(node.position), |entry| entry.eval);
        self.line.at_mut(ply).eval = Some(node.eval);
        let earlier = self.line.before(ply, 2).eval.or(self.line.before(ply, 4).eval);
        node.improving = earlier.is_none_or(|earlier| node.eval > earlier);

        // The quiet move that led here is credited with what it did to the evaluation.
        let parent = *self.line.before(ply, 1);
        if let (Some(mv), Some(before), false) = (parent.played, parent.eval, parent.captures) {
            let bonus = (4 * (-node.eval - before)).clamp(-600, 600) + 150;
            self.ordering.history.add_route(!node.position.side_to_move(), mv, bonus);
        }
    }

    /// Stores a node's result, and hands the value back.
    #[inline]
    pub(super) fn conclude(
        &self,
        node: &Node,
        mv: Option<Move>,
        bound: Bound,
        value: Value,
    ) -> Value {
        let Node { position, query: Query { depth, .. }, eval, was_pv, .. } = *node;
        let entry = Entry { mv, bound, value, eval, depth, was_pv };
        self.table.store(position.key(), self.ply, entry);
        value
    }

    /// The value of `child` to its parent, as far as a null window at `alpha` shows it.
    #[inline]
    pub(super) fn scout(
        &mut self,
        child: &Position,
        alpha: Value,
        depth: Depth,
        cut: bool,
    ) -> Value {
        -self.search::<Scout>(child, Query::at_least(-alpha, depth, cut))
    }
}
