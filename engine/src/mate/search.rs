//! The depth-first proof-number search itself.

use super::node::{Child, Node};
use super::status::{Costs, Solution, Status};
use super::table::{Key, Table};
use crate::{Host, Move, Nodes, Position};

/// No line is followed further. The longest composed problems have some 1,500 plies.
const MAX_PLY: u16 = 10_000;
/// A line that is cut off at [`MAX_PLY`] counts as a cycle to before the root, which never closes.
const BEFORE_ROOT: u16 = 0;
const NODES_BETWEEN_POLLS: u64 = 1024;

/// The nodes ran out, or the host asked for a stop.
struct Stopped;

/// A position of the line. It is searched until it is decided, or a cost reaches `thresholds`.
struct Frame {
    node: Node,
    thresholds: Costs,
    /// Where its children start on their stack, and where it is there itself.
    first_child: usize,
    index: usize,
    nodes_before: u64,
}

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
        let mut path: Vec<(Node, Move)> = Vec::new();
        loop {
            self.children.clear();
            let Ok(status) = self.decide(node) else { return Solution::Unknown };
            let retry_at = match status {
                Status::Mate { .. } => {
                    let Some((mv, ..)) = node.main_move(&self.children) else {
                        return Solution::Mate(path.into_iter().map(|(_, mv)| mv).collect());
                    };
                    path.push((node, mv));
                    node = node.after(mv);
                    // A second proof may lean on the first, and so lead back into the line.
                    let Some(index) = self.line.iter().position(|&key| key == node.key) else {
                        continue;
                    };
                    index
                }
                Status::Escape { .. } if path.is_empty() => return Solution::NoMate,
                _ if path.is_empty() => return Solution::Unknown,
                // The line has made a detour, and every mate from here goes back through it.
                _ => path.len() - 1,
            };
            node = path[retry_at].0;
            path.truncate(retry_at);
            self.line.truncate(retry_at);
            self.table.clear();
        }
    }

    /// Searches `root` until it is decided. Leaves it on the line, and its children on their stack.
    ///
    /// It keeps a stack of its own, since a line of checks can be thousands of plies long.
    fn decide(&mut self, root: Node) -> Result<Status, Stopped> {
        let mut frames = vec![self.expand(root, Costs::UNLIMITED)];
        loop {
            let Frame { node, thresholds, first_child, .. } =
                frames.last().expect("it has the root");
            let children = &self.children[*first_child..];
            let tally = node.tally(children);
            let status = if node.ply >= MAX_PLY {
                Status::Cycle { ply: BEFORE_ROOT, line: node.line }
            } else if tally.costs.win >= thresholds.win || tally.costs.loss >= thresholds.loss {
                node.status(children, tally.costs)
            } else {
                let Child { mv, status } = children[tally.best];
                let thresholds = tally.thresholds_for_best(status.costs(node.attacks), *thresholds);
                self.count_node()?;
                let child = self.expand(node.after(mv), thresholds);
                frames.push(Frame { index: first_child + tally.best, ..child });
                continue;
            };
            let Some(done) = frames.pop().filter(|_| !frames.is_empty()) else { return Ok(status) };
            self.line.pop();
            self.children.truncate(done.first_child);
            self.children[done.index].status = status;
            self.table.put(done.node.key, status, self.nodes - done.nodes_before + 1);
        }
    }

    /// Puts `node` on the line, and its children on their stack.
    fn expand(&mut self, node: Node, thresholds: Costs) -> Frame {
        let first_child = self.children.len();
        self.line.push(node.key);
        node.moves(|mv| {
            let status = self.recall(&node.after(mv));
            self.children.push(Child { mv, status });
        });
        Frame { node, thresholds, first_child, index: 0, nodes_before: self.nodes }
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
