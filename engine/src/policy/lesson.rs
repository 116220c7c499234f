//! What the policy learns from.

use super::features::{Embedding, Situation, View};
use crate::board::{AttackMap, NonPromotions};
use crate::{Move, Position};

/// A node at which a quiet move was the best.
#[derive(Clone, Debug)]
pub struct Lesson {
    /// Its position.
    pub position: Position,
    /// What else the search knew.
    pub situation: Situation,
    /// Each quiet move's history when the search came to the node.
    pub histories: Vec<i16>,
    /// The best move.
    pub best: Move,
}

impl Lesson {
    /// Gives `sink` the quiet moves in the order of `histories`, each with its sum and the row that
    /// weighs that sum.
    pub fn describe<E: Embedding>(&self, rows: &mut E, mut sink: impl FnMut(Move, E::Sum, usize)) {
        let mut sets = Vec::new();
        self.position.non_captures(NonPromotions::Useful, |set| sets.push(set));
        View::new(&AttackMap::new(&self.position), self.situation).describe(
            &sets,
            rows,
            |_, set, to, sum, row| {
                sink(set.move_to(to), sum, row);
            },
        );
    }
}
