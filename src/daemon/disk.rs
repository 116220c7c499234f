//! Keeping to the disk budget.

use bytesize::ByteSize;
use indicatif::HumanCount;
use yonabe_storage::Catalogue;

use crate::config::Disk;

/// Pruning starts at this share of the budget. The rest is for the labels and the net to come.
const FULL: f64 = 0.8;
/// And it goes down to this one, so that it is not needed again at once.
const PRUNED: f64 = 0.75;

pub struct DiskBudget<'a> {
    pub catalogue: &'a Catalogue,
    pub limits: Disk,
}

impl DiskBudget<'_> {
    /// The bytes that a stage may take for a while, within the budget and the disk's free space.
    pub fn room(&self) -> anyhow::Result<u64> {
        let Disk { budget, min_free } = self.limits;
        let unspent = budget.as_u64().saturating_sub(self.catalogue.store().own_bytes()?);
        let free = fs4::available_space(self.catalogue.store().dir()).unwrap_or(u64::MAX);
        Ok(unspent.min(free.saturating_sub(min_free.as_u64())) / 10 * 9)
    }

    /// Prunes the oldest data if need be, and says whether there is then room for more games.
    pub fn make_room(&self) -> anyhow::Result<bool> {
        let share = |share: f64| (self.limits.budget.as_u64() as f64 * share) as u64;
        let used = self.catalogue.store().own_bytes()?;
        if used <= share(FULL) {
            return Ok(true);
        }
        let pruned = self.catalogue.prune(used - share(PRUNED))?;
        if pruned.bytes > 0 {
            let (size, labels) = (ByteSize(pruned.bytes).display().si(), HumanCount(pruned.labels));
            tracing::info!("pruned the oldest {size}, with {labels} labels, for the disk budget");
        }
        Ok(used.saturating_sub(pruned.bytes) <= share(FULL))
    }
}
