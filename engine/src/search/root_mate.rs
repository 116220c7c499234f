//! Mates that the search cannot see.
//!
//! The search never leaves a pawn, bishop or rook unpromoted, since that would cost time at every
//! node and helps only to get round the rule against pawn-drop mate. The mate solver tries every
//! move, so it gets a look at the root now and then.

use super::Host;
use crate::board::NonPromotions;
use crate::{Game, MateSolver, Move, Nodes, Position, Solution};

/// The search has this many nodes for each of the solver's.
const SHARE: u64 = 256;
const FIRST_LOOK: u64 = 64 * SHARE;
const MAX_SOLVER_NODES: u64 = 1 << 16;

pub(super) struct RootMate {
    /// The search's node count at which the solver looks next, unless it has given its answer.
    due: Option<u64>,
}

impl RootMate {
    pub(super) fn new(game: &Game, is_wanted: bool) -> Self {
        // The solver knows nothing of the game, and could lead it round a perpetual check.
        let key = game.position().key();
        let repeats = game.positions().iter().rev().skip(1).any(|earlier| earlier.key() == key);
        Self { due: (is_wanted && !repeats).then_some(FIRST_LOOK) }
    }

    /// A mate that has a move which the search leaves out, if the search has earned a look for one.
    pub(super) fn find(
        &mut self,
        position: &Position,
        searched: u64,
        host: &dyn Host,
    ) -> Option<Vec<Move>> {
        self.due.take_if(|due| searched >= *due)?;
        let nodes = (searched / SHARE).min(MAX_SOLVER_NODES);
        match MateSolver::for_nodes(Nodes(nodes)).solve(position, Nodes(nodes), host) {
            Solution::Mate(line) => has_unsearched_move(*position, &line).then_some(line),
            Solution::NoMate => None,
            Solution::Unknown => {
                self.due = (nodes < MAX_SOLVER_NODES).then_some(4 * searched);
                None
            }
        }
    }
}

/// Whether the attacker makes a move in `line` that the search does not generate.
fn has_unsearched_move(mut position: Position, line: &[Move]) -> bool {
    line.iter().enumerate().any(|(ply, &mv)| {
        let mut is_searched = false;
        position.candidates(NonPromotions::Useful, |other| is_searched |= other == mv);
        position.play(mv);
        ply % 2 == 0 && !is_searched
    })
}
