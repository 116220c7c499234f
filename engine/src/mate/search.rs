//! The depth-first proof-number search itself.

use super::node::{Child, Node};
use super::status::{Costs, Solution, Status};
use super::table::{Key, Table};
use crate::{Host, Nodes, Position};

/// No line is followed further, which bounds the stack.
const MAX_PLY: u16 = 400;
/// A line that is cut off at [`MAX_PLY`] counts as a cycle to before the root, which never closes.
const BEFORE_ROOT: u16 = 0;
const NODES_BETWEEN_POLLS: u64 = 1024;

/// The nodes ran out, or the host asked for a stop.
struct Stopped;

pub(super) struct Search<'a> {
    table: &'a mut Table,
    host: &'a dyn Host,
    node_limit: u64,
    nodes: u64,
    /// The positions of the current line, from the root.
    line: Vec<Key>,
    /// The children of all those positions, end to end.
    children: Vec<Child>,
}

impl<'a> Search<'a> {
    pub(super) fn new(table: &'a mut Table, node_limit: Nodes, host: &'a dyn Host) -> Self {
        let (line, children) = (Vec::new(), Vec::new());
        Self { table, host, node_limit: node_limit.0, nodes: 0, line, children }
    }

    pub(super) fn nodes(&self) -> Nodes {
        Nodes(self.nodes)
    }

    /// Decides the root, then each position of the main line in turn. Those come straight from the
    /// table, and are proven again if it has lost them.
    pub(super) fn solve(&mut self, position: &Position) -> Solution {
        let mut node = Node::root(position);
        let mut moves = Vec::new();
        loop {
            self.children.clear();
            match self.explore(&node, Costs::UNLIMITED) {
                Ok(Status::Mate { .. }) => {}
                Ok(Status::Escape { .. }) if moves.is_empty() => return Solution::NoMate,
                _ => return Solution::Unknown,
            }
            let Some((mv, ..)) = node.main_move(&self.children) else {
                return Solution::Mate(moves);
            };
            moves.push(mv);
            node = node.after(mv);
        }
    }

    /// Searches `node` until it is decided or one of its costs reaches `thresholds`. Leaves it on
    /// the line, and its children on their stack.
    fn explore(&mut self, node: &Node, thresholds: Costs) -> Result<Status, Stopped> {
        let first = self.children.len();
        self.line.push(node.key);
        if node.ply >= MAX_PLY {
            return Ok(Status::Cycle { ply: BEFORE_ROOT, line: node.line });
        }
        node.moves(|mv| {
            let status = self.recall(&node.after(mv));
            self.children.push(Child { mv, status });
        });
        loop {
            let children = &self.children[first..];
            let tally = node.tally(children);
            if tally.costs.win >= thresholds.win || tally.costs.loss >= thresholds.loss {
                return Ok(node.status(children, tally.costs));
            }
            let Child { mv, status } = children[tally.best];
            let thresholds = tally.thresholds_for_best(status.costs(node.attacks), thresholds);
            self.children[first + tally.best].status = self.visit(&node.after(mv), thresholds)?;
        }
    }

    /// Explores `node`, remembers the result and steps back.
    fn visit(&mut self, node: &Node, thresholds: Costs) -> Result<Status, Stopped> {
        self.count_node()?;
        let (nodes, children) = (self.nodes, self.children.len());
        let status = self.explore(node, thresholds)?;
        self.line.pop();
        self.children.truncate(children);
        self.table.put(node.key, status, self.nodes - nodes + 1);
        Ok(status)
    }

    /// What is known of `node`, a child of the end of the line, without searching it.
    fn recall(&self, node: &Node) -> Status {
        let known = self.table.get(node.key, node.line).unwrap_or_else(|| node.first_guess());
        if !matches!(known, Status::Open { .. }) {
            return known;
        }
        // Coming back to a board with no more in hand gains nothing, and perpetual check loses.
        let repeats = |it: &Key| it.board == node.key.board && it.hand.covers(node.key.hand);
        match self.line.iter().rposition(repeats) {
            Some(index) => Status::Cycle { ply: index as u16 + 1, line: node.line },
            None => known,
        }
    }

    fn count_node(&mut self) -> Result<(), Stopped> {
        if self.nodes >= self.node_limit
            || self.nodes.is_multiple_of(NODES_BETWEEN_POLLS) && self.host.should_stop()
        {
            return Err(Stopped);
        }
        self.nodes += 1;
        Ok(())
    }
}
