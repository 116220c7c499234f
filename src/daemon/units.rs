//! Running units of work on the daemon's threads.

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use yonabe_stage::Cancel;
use yonabe_storage::{Shard, Spent, StoredShard};

use super::Daemon;

impl Daemon {
    /// Makes the shard of each unit, stores it durably, and only then has it recorded.
    ///
    /// The first failure stops the other threads. Units that were recorded stay so.
    pub(super) fn run_units<U: Sync>(
        &self,
        units: &[U],
        make: impl Fn(&U, &Cancel) -> anyhow::Result<Shard> + Sync,
        record: impl Fn(&U, &StoredShard, Spent) -> yonabe_storage::Result<()> + Sync,
    ) -> anyhow::Result<()> {
        let (next, failure, cancel) = (AtomicUsize::new(0), OnceLock::new(), self.cancel.child());
        let busy_threads = units.len().clamp(1, self.threads().get()) as u32;
        let run = |unit| {
            cancel.check()?;
            let started = Instant::now();
            let shard = self.store().put_shard(&make(unit, &cancel)?)?;
            let core = started.elapsed();
            anyhow::Ok(record(unit, &shard, Spent { wall: core / busy_threads, core })?)
        };
        self.workers.broadcast(|_| {
            let mut taken = std::iter::from_fn(|| units.get(next.fetch_add(1, Relaxed)));
            if let Err(error) = taken.try_for_each(run) {
                failure.get_or_init(|| error);
                cancel.cancel();
            }
        });
        failure.into_inner().map_or(Ok(()), Err)
    }
}
