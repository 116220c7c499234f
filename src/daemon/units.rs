//! Running units of work, on the daemon's threads or on its cluster.

use std::sync::{Mutex, OnceLock};
use std::time::Instant;

use anyhow::ensure;
use yonabe_cluster::Arrival;
use yonabe_gate::Cast;
use yonabe_relabel::Summary;
use yonabe_stage::Progress;
use yonabe_storage::{Error, Spent, StoredShard};

use super::Daemon;
use super::setback::Interruption;
use crate::work::{Remote, UnitResult, Work};

/// The units of one stage.
pub(super) struct Batch<'a> {
    pub(super) units: &'a [Work],
    pub(super) cast: &'a Cast,
    pub(super) progress: &'a dyn Progress,
    /// Once every thread has had a unit, this hears before each further one whether the disk
    /// budget has room, and can leave out the rest.
    pub(super) wants_more: &'a (dyn Fn(bool) -> bool + Sync),
    pub(super) record: &'a Record<'a>,
}

/// Records the result of the unit with this index.
type Record<'a> =
    dyn Fn(usize, &StoredShard, Summary, Spent) -> yonabe_storage::Result<()> + Sync + 'a;

impl Daemon {
    /// Makes the shard of each unit, stores it durably, and only then has it recorded. Returns how
    /// many were left out.
    ///
    /// The first failure that is not retried stops the rest. Units that were recorded stay so.
    pub(super) fn run_units(&self, batch: &Batch) -> anyhow::Result<usize> {
        match &self.remote {
            Some(remote) => self.run_there(batch, remote),
            None => self.run_here(batch),
        }
    }

    fn run_here(&self, batch: &Batch) -> anyhow::Result<usize> {
        let (count, threads_each) =
            (batch.units.len(), batch.units.first().map_or(1, Work::threads));
        let at_once = self.config.threads().get() / threads_each;
        let (waiting, cancel) = (Mutex::new(0..count), self.cancel.child());
        let (failure, edited) = (OnceLock::new(), OnceLock::new());
        let deal = || {
            let mut waiting = waiting.lock().expect("dealing does not panic");
            if self.file.is_edited() {
                edited.get_or_init(|| Interruption::Edited.into());
            } else if waiting.start < at_once || (batch.wants_more)(self.make_room()?) {
                return Ok(waiting.next());
            }
            anyhow::Ok(None)
        };
        let work = || {
            while let Some(index) = deal()? {
                cancel.check()?;
                let started = Instant::now();
                let (shard, summary) = batch.units[index].perform(
                    batch.cast,
                    Some(&self.teachers),
                    batch.progress,
                    &cancel,
                )?;
                let (shard, time) = (self.store().put_shard(&shard)?, started.elapsed());
                let spent = Spent {
                    wall: time / count.min(at_once) as u32,
                    core: time * threads_each as u32,
                };
                (batch.record)(index, &shard, summary, spent)?;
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

    fn run_there(&self, batch: &Batch, remote: &Remote) -> anyhow::Result<usize> {
        let heed = || {
            ensure!(!self.file.is_edited(), Interruption::Edited);
            Ok(self.cancel.check()?)
        };
        let mut since = Instant::now();
        remote.run((batch.units, batch.cast), heed, |index, UnitResult { file, summary, time }| {
            let shard = match self.store().put_shard_file(&file) {
                Err(Error::InvalidShard(cause)) => {
                    return Ok(Arrival::Refused(format!("its shard is {cause}")));
                }
                shard => shard?,
            };
            let wall = std::mem::replace(&mut since, Instant::now()).elapsed();
            (batch.record)(index, &shard, summary, Spent { wall, core: time })?;
            batch.progress.advance(match batch.units[index] {
                Work::Relabel { .. } => summary.labels() + summary.dropped(),
                _ => shard.counts.games,
            });
            Ok(if (batch.wants_more)(self.make_room()?) { Arrival::Taken } else { Arrival::Enough })
        })
    }
}
