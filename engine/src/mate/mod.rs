//! A solver for mates by continuous checks, by depth-first proof-number search (df-pn).
//!
//! Repetition counts as failure for the attacker. A proof therefore never depends on how its
//! position was reached. A failure may, and is then trusted on that line alone.

mod hands;
mod node;
mod search;
mod status;
mod table;
#[cfg(test)]
mod tests;

use self::search::Search;
pub use self::status::Solution;
use self::table::Table;
use crate::{Host, Nodes, Position};

/// Solves mate problems in fixed memory. The attacker needs no king.
///
/// ```
/// use yonabe_engine::{MateSolver, Nodes, Solution, Stopwatch};
/// let problem = "4k4/9/4P4/9/9/9/9/9/9 b G 1".parse()?;
/// let solution = MateSolver::new(1).solve(&problem, Nodes(1000), &Stopwatch::start(|| false));
/// assert_eq!(solution, Solution::Mate(vec!["G*5b".parse()?]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct MateSolver {
    table: Table,
    nodes: Nodes,
}

impl MateSolver {
    /// A solver whose table takes `hash_mib` MiB, and at least one.
    pub fn new(hash_mib: usize) -> Self {
        Self { table: Table::new(hash_mib), nodes: Nodes(0) }
    }

    /// A solver whose table has room for a search of `nodes`, and no more.
    pub(crate) fn for_nodes(nodes: Nodes) -> Self {
        Self { table: Table::with_slots(2 * nodes.0 as usize), nodes: Nodes(0) }
    }

    /// Looks for a mate by the side to move, until it has visited `node_limit` positions or `host`
    /// says to stop. The answer does not depend on earlier problems.
    pub fn solve(&mut self, position: &Position, node_limit: Nodes, host: &dyn Host) -> Solution {
        self.table.clear();
        let mut search = Search::new(&mut self.table, node_limit, host);
        let solution = search.solve(position);
        self.nodes = search.nodes();
        solution
    }

    /// How many positions the last problem took.
    pub fn nodes(&self) -> Nodes {
        self.nodes
    }
}
