//! The positions that the book could take in next.

use std::collections::{HashMap, HashSet};

use yonabe_engine::Position;
use yonabe_records::SymmetricKey;

use crate::results::LAST_PLY;

/// Positions with the chance that a game reaches them, summed over the ways that it could.
pub(crate) struct Frontier {
    open: HashMap<SymmetricKey, (Position, f64)>,
    closed: HashSet<SymmetricKey>,
}

impl Frontier {
    pub(crate) fn new(root: Position) -> Self {
        Self { open: [(SymmetricKey::of(&root), (root, 1.0))].into(), closed: HashSet::new() }
    }

    pub(crate) fn offer(&mut self, position: Position, chance: f64) {
        let key = SymmetricKey::of(&position);
        if position.ply() <= LAST_PLY && !self.closed.contains(&key) {
            self.open.entry(key).or_insert((position, 0.0)).1 += chance;
        }
    }

    /// Removes up to `count` of the likeliest.
    pub(crate) fn take(&mut self, count: usize) -> Vec<(Position, f64)> {
        let mut all: Vec<_> = self.open.values().copied().collect();
        all.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.key().cmp(&b.0.key())));
        all.truncate(count);
        for key in all.iter().map(|(position, _)| SymmetricKey::of(position)) {
            self.open.remove(&key);
            self.closed.insert(key);
        }
        all
    }
}
