/// Where a stage reports how far it has got. The caller knows the total and the unit.
pub trait Progress: Sync {
    /// `amount` more games, labels or positions are done.
    fn advance(&self, amount: u64);

    /// Replaces the few words shown beside the count, such as the current loss.
    fn note(&self, _words: &str) {}
}

/// A [`Progress`] that nobody is watching.
#[derive(Clone, Copy, Debug)]
pub struct Silent;

impl Progress for Silent {
    fn advance(&self, _amount: u64) {}
}
