//! The positions that the book could take in next.

use std::collections::{HashMap, HashSet};

use yonabe_engine::Position;
use yonabe_records::SymmetricKey;

/// Positions with the chance that a game reaches them, summed over the ways that it could.
pub(crate) struct Frontier {
    open: HashMap<SymmetricKey, (Position, f64)>,
    closed: HashSet<SymmetricKey>,
    last_ply: u16,
}

impl Frontier {
    /// An empty one, which takes no position after this move.
    pub(crate) fn until(last_ply: u16) -> Self {
        Self { open: HashMap::new(), closed: HashSet::new(), last_ply }
    }

    pub(crate) fn offer(&mut self, position: Position, chance: f64) {
        let key = SymmetricKey::of(&position);
        if position.ply() <= self.last_ply && !self.closed.contains(&key) {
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
