//! Running units of work, on the daemon's threads or on its cluster.

use std::sync::{Mutex, OnceLock};

use yonabe_cluster::Arrival;
use yonabe_gate::Assets;
use yonabe_relabel::{Pool, Summary};
use yonabe_stage::{Progress, Uptime};
use yonabe_storage::{Error, Spent, StoredShard};

use super::context::Context;
use super::failure::Interruption;
use crate::work::{Remote, UnitResult, Work};

/// The units of one stage.
pub(super) struct Batch<'a> {
    pub(super) units: &'a [Work],
    pub(super) assets: &'a Assets,
    pub(super) teachers: Option<&'a Pool>,
    pub(super) progress: &'a dyn Progress,
    /// Once every thread has had a unit, this hears before each further one whether the disk
    /// budget has room, and can leave out the rest.
    pub(super) wants_more: &'a (dyn Fn(bool) -> bool + Sync),
    pub(super) record: &'a Record<'a>,
}

/// Records the result of the unit with this index.
type Record<'a> =
    dyn Fn(usize, &StoredShard, Summary, Spent) -> yonabe_storage::Result<()> + Sync + 'a;

impl Batch<'_> {
    /// Makes the shard of each unit, stores it durably, and only then has it recorded. Returns how
    /// many were left out.
    ///
    /// The first failure that is not retried stops the rest. Units that were recorded stay so.
    pub(super) fn run(&self, cx: Context) -> anyhow::Result<usize> {
        match &cx.workers.cluster {
            Some(remote) => self.run_there(cx, remote),
            None => self.run_here(cx),
        }
    }

    fn run_here(&self, cx: Context) -> anyhow::Result<usize> {
        let (count, threads_each) = (self.units.len(), self.units.first().map_or(1, Work::threads));
        let at_once = cx.config.threads().get() / threads_each;
        let (waiting, cancel) = (Mutex::new(0..count), cx.cancel.child());
        let (failure, edited) = (OnceLock::new(), OnceLock::new());
        let next_unit = || {
            let mut waiting = waiting.lock().expect("taking a unit does not panic");
            if cx.file.is_edited() {
                edited.get_or_init(|| Interruption::Edited.into());
            } else if waiting.start < at_once || (self.wants_more)(cx.disk().make_room()?) {
                return Ok(waiting.next());
            }
            anyhow::Ok(None)
        };
        let work = || {
            while let Some(index) = next_unit()? {
                cancel.check()?;
                let started = Uptime::now();
                let (shard, summary) = self.units[index].perform(
                    self.assets,
                    self.teachers,
                    self.progress,
                    &cancel,
                )?;
                let (shard, time) = (cx.store().put_shard(&shard)?, started.elapsed());
                let spent = Spent {
                    wall: time / count.min(at_once) as u32,
                    core: time * threads_each as u32,
                };
                (self.record)(index, &shard, summary, spent)?;
            }
            anyhow::Ok(())
        };
        let span = tracing::Span::current();
        cx.workers.threads.broadcast(|thread| {
            if thread.index() < at_once
                && let Err(error) = span.in_scope(work)
            {
                failure.get_or_init(|| error);
                cancel.cancel();
            }
        });
        failure.into_inner().or(edited.into_inner()).map_or(Ok(()), Err)?;
        Ok(waiting.into_inner().expect("taking a unit does not panic").len())
    }

    fn run_there(&self, cx: Context, remote: &Remote) -> anyhow::Result<usize> {
        let mut since = Uptime::now();
        remote.run(
            (self.units, self.assets),
            || cx.check(),
            |index, UnitResult { file, summary, time }| {
                let shard = match cx.store().put_shard_file(&file) {
                    Err(Error::InvalidShard(cause)) => {
                        return Ok(Arrival::Refused(format!("its shard is {cause}")));
                    }
                    shard => shard?,
                };
                let wall = std::mem::replace(&mut since, Uptime::now()).elapsed();
                (self.record)(index, &shard, summary, Spent { wall, core: time })?;
                self.progress.advance(match self.units[index] {
                    Work::Relabel { .. } => summary.labels() + summary.dropped(),
                    _ => shard.counts.games,
                });
                Ok(if (self.wants_more)(cx.disk().make_room()?) {
                    Arrival::Taken
                } else {
                    Arrival::Enough
                })
            },
        )
    }
}
