//! What a search gives back.

use crate::{Choice, Move, Nodes, Score};

/// The result of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    /// What to play. It resigns only if there is no legal move.
    pub choice: Choice,
    /// The score of that choice.
    pub score: Score,
    /// The iteration that gave the score.
    pub depth: u8,
    /// The moves made, over all threads.
    pub nodes: Nodes,
    /// The expected line, from the chosen move on.
    pub pv: Vec<Move>,
}

impl Report {
    pub(super) fn unsearched(choice: Choice, score: Score) -> Self {
        Self { choice, score, depth: 0, nodes: Nodes(0), pv: Vec::new() }
    }
}
