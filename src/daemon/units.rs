//! Running units of work on the daemon's threads.

use std::sync::{Mutex, OnceLock};
use std::time::Instant;

use yonabe_stage::Cancel;
use yonabe_storage::{Shard, Spent, StoredShard};

use super::Daemon;
use super::setback::Interruption;

impl Daemon {
    /// Makes the shard of each unit, `at_once` at a time, stores it durably, and only then has it
    /// recorded. After the first round, `wants_more` hears before each unit whether the disk
    /// budget has room, and can leave out the rest. Returns how many were left out.
    ///
    /// The first failure stops the other threads. Units that were recorded stay so.
    pub(super) fn run_units<U: Sync>(
        &self,
        units: &[U],
        at_once: usize,
        wants_more: impl Fn(bool) -> bool + Sync,
        make: impl Fn(&U, &Cancel) -> anyhow::Result<Shard> + Sync,
        record: impl Fn(&U, &StoredShard, Spent) -> yonabe_storage::Result<()> + Sync,
    ) -> anyhow::Result<usize> {
        let (waiting, failure, cancel) = (Mutex::new(units), OnceLock::new(), self.cancel.child());
        let edited = OnceLock::new();
        let deal = || {
            let mut waiting = waiting.lock().expect("dealing does not panic");
            let is_first_round = units.len() - waiting.len() < at_once;
            if self.file.is_edited() {
                edited.get_or_init(|| Interruption::Edited.into());
            } else if is_first_round || wants_more(self.make_room()?) {
                return Ok(waiting.split_off_first());
            }
            anyhow::Ok(None)
        };
        let busy = units.len().clamp(1, at_once) as u32;
        let threads_each = (self.config.threads().get() / at_once) as u32;
        let work = || {
            while let Some(unit) = deal()? {
                cancel.check()?;
                let started = Instant::now();
                let shard = self.store().put_shard(&make(unit, &cancel)?)?;
                let time = started.elapsed();
                record(unit, &shard, Spent { wall: time / busy, core: time * threads_each })?;
            }
            anyhow::Ok(())
        };
        self.workers.broadcast(|thread| {
            if thread.index() < at_once
                && let Err(error) = work()
            {
                failure.get_or_init(|| error);
                cancel.cancel();
            }
        });
        failure.into_inner().or(edited.into_inner()).map_or(Ok(()), Err)?;
        Ok(waiting.into_inner().expect("dealing does not panic").len())
    }
}
