//! The principal variation search of one node, up to its moves.

use super::Parameters;
use super::correction::Keys;
use super::table::{Bound, Entry};
use super::tree::{NodeKind, NonPv, Tree};
use super::value::{Depth, Value, is_decisive, mate_at};
use crate::board::AttackMap;
use crate::policy::Situation;
use crate::{Move, Position};

/// A question to the search: what is this position worth, within `alpha..beta`?
#[derive(Clone, Copy)]
pub(super) struct Query {
    pub(super) alpha: Value,
    pub(super) beta: Value,
    pub(super) depth: Depth,
    /// Whether the node is expected to fail high.
    pub(super) cut_node: bool,
    /// A move to leave out, when asking whether it is the only good one.
    pub(super) excluded: Option<Move>,
}

impl Query {
    pub(super) fn window(alpha: Value, beta: Value, depth: Depth) -> Self {
        Self { alpha, beta, depth, cut_node: false, excluded: None }
    }

    /// Is the position worth at least `beta`?
    pub(super) fn at_least(beta: Value, depth: Depth, cut_node: bool) -> Self {
        Self { alpha: beta - 1, beta, depth, cut_node, excluded: None }
    }
}

/// What is known about a node before its moves are searched.
pub(super) struct Node<'p> {
    pub(super) position: &'p Position,
    pub(super) map: &'p AttackMap<'p>,
    pub(super) query: Query,
    pub(super) tt_entry: Option<Entry>,
    /// The table's move, if it is legal here.
    pub(super) tt_move: Option<Move>,
    /// The static evaluation, before and after its correction. In check both are 0, and mean nothing.
    pub(super) raw_eval: Value,
    pub(super) eval: Value,
    pub(super) correction_keys: Keys,
    /// What the opponent's last move gave away, by the evaluations before and after it.
    pub(super) conceded: Option<Value>,
    /// Whether the evaluation has risen since the mover's last turn.
    pub(super) improving: bool,
    pub(super) tt_pv: bool,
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

        // The table's cache line is still on its way, so the attacks cost least now.
        let map = &AttackMap::new(position);

        // Transposition table.
        let tt_entry = self.table.probe(position.key(), ply);
        let tt_move = tt_entry.and_then(|entry| entry.mv).filter(|&mv| position.is_legal(mv));
        if let Some(entry) = tt_entry.filter(|_| !N::PV && query.excluded.is_none())
            && entry.depth >= query.depth
            && entry.settles(query.beta)
        {
            if let Some(mv) =
                tt_move.filter(|&mv| entry.value >= query.beta && !position.is_capture(mv))
            {
                let context = self.line.context(ply, 0);
                self.ordering.history.add(position, context, mv, self.params.bonus(query.depth));
            }
            return entry.value;
        }

        let tt_pv = N::PV || tt_entry.is_some_and(|entry| entry.tt_pv);
        let mut node = Node {
            position,
            map,
            query,
            tt_entry,
            tt_move,
            raw_eval: 0,
            eval: 0,
            correction_keys: Keys::default(),
            conceded: None,
            improving: false,
            tt_pv,
        };
        self.line.at_mut(ply).eval = None;
        self.line.at_mut(ply + 1).killer = None;
        self.line.at_mut(ply + 2).cutoffs = 0;
        if !position.in_check() {
            self.static_eval(&mut node);

            // Mate in one. Only a full search is sure to have looked already.
            if tt_entry.is_none_or(|entry| entry.depth == 0)
                && query.excluded.is_none()
                && let Some(mate) = map.mate_in_one()
            {
                if N::PV {
                    self.line.clear_variation(ply + 1);
                    self.line.extend_variation(ply, mate);
                }
                return self.store(&node, Some(mate), Bound::Exact, mate_at(ply + 1));
            }
            if self.selective && query.excluded.is_none() {
                node.query.depth += self.hindsight(&node);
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

        // Internal iterative reduction: without a table move, the ordering is not worth the full depth.
        if self.selective && (N::PV || query.cut_node) && query.depth >= 4 && tt_move.is_none() {
            node.query.depth -= 1;
        }
        self.search_moves::<N>(&node)
    }

    /// Evaluates a node that is not in check.
    #[inline]
    fn static_eval(&mut self, node: &mut Node) {
        let ply = self.ply;
        node.raw_eval = node.tt_entry.map_or_else(|| self.evaluate(node.map), |it| it.eval);
        (node.eval, node.correction_keys) = self.corrected(node.position, node.raw_eval);
        self.line.at_mut(ply).eval = Some(node.eval);
        let earlier = self.line.before(ply, 2).eval.or(self.line.before(ply, 4).eval);
        node.improving = earlier.is_none_or(|earlier| node.eval > earlier);

        // The quiet move that led here is credited with what it did to the evaluation.
        let parent = *self.line.before(ply, 1);
        node.conceded = parent.eval.map(|before| node.eval + before);
        if let (Some(mv), Some(conceded), false) = (parent.played, node.conceded, parent.captures) {
            let Parameters { eval_bonus, eval_bonus_base, .. } = *self.params;
            let bonus = (-conceded).clamp(-150, 150) * eval_bonus / 16 + eval_bonus_base;
            self.ordering.history.add_butterfly(!node.position.side_to_move(), mv, bonus);
        }
    }

    /// What the policy is told about a node.
    #[inline]
    pub(super) fn situation(&self, node: &Node) -> Situation {
        let last = self.line.before(self.ply, 1).played.map(Move::to);
        Situation { last, depth: node.query.depth, deficit: node.query.alpha - node.eval }
    }

    /// Stores a node's result, and hands the value back.
    #[inline]
    pub(super) fn store(&self, node: &Node, mv: Option<Move>, bound: Bound, value: Value) -> Value {
        let Node { position, query: Query { depth, .. }, raw_eval: eval, tt_pv, .. } = *node;
        let entry = Entry { mv, bound, value, eval, depth, tt_pv };
        self.table.store(position.key(), self.ply, entry);
        value
    }

    /// The value of `child` to its parent, as far as a null window at `alpha` shows it.
    #[inline]
    pub(super) fn null_window(
        &mut self,
        child: &Position,
        alpha: Value,
        depth: Depth,
        cut_node: bool,
    ) -> Value {
        -self.search::<NonPv>(child, Query::at_least(-alpha, depth, cut_node))
    }
}
