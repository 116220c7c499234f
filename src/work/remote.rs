//! Sending units to a cluster.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::Context;
use yonabe_cluster::{Arrival, Cluster, Output, Queue, Scheduler, Spool};
use yonabe_engine::Evaluator;
use yonabe_gate::{Assets, Executor, PairBatch};
use yonabe_records::Shard;
use yonabe_relabel::Summary;
use yonabe_stage::{Cancel, CommandLine};
use yonabe_storage::LiveStatus;

use super::Work;
use crate::config::Config;

/// Asked for once, since the system forgets it when an upgrade replaces the file.
static OWN_PATH: LazyLock<Option<PathBuf>> = LazyLock::new(|| std::env::current_exe().ok());

/// A cluster that does our units.
pub struct Remote {
    pub cluster: Cluster,
    /// Where the state of the queue is reported.
    pub live: Option<LiveStatus>,
    /// Hears of the cores' time in each batch of a match.
    pub on_batch: Box<dyn Fn(Duration) -> anyhow::Result<()> + Send + Sync>,
}

/// What a worker made of a unit.
pub struct UnitResult {
    pub file: Vec<u8>,
    pub summary: Summary,
    /// Summed over its cores.
    pub time: Duration,
}

impl Remote {
    /// The cluster of the run in `dir`, if its settings name one.
    pub fn of_run(dir: &Path, config: &Config) -> anyhow::Result<Option<Self>> {
        let is_wanted = config.cluster.scheduler == Scheduler::Slurm;
        is_wanted
            .then(|| Self::new(&Self::spool_dir(dir), config, Some(LiveStatus::new(dir))))
            .transpose()
    }

    /// Cancels any jobs that a daemon of the run in `dir` has left, and says whether there were any.
    pub fn recall(dir: &Path, config: &Config) -> anyhow::Result<bool> {
        let Self { cluster, .. } = Self::new(&Self::spool_dir(dir), config, None)?;
        let is_in_use = cluster.spool.is_in_use();
        if is_in_use {
            cluster.cancel_jobs()?;
            LiveStatus::new(dir).report_queue(None::<&Queue>)?;
        }
        Ok(is_in_use)
    }

    fn spool_dir(run: &Path) -> PathBuf {
        run.join("cluster")
    }

    pub fn new(spool: &Path, config: &Config, live: Option<LiveStatus>) -> anyhow::Result<Self> {
        let mut worker = match &config.cluster.command {
            Some(text) => {
                let line = CommandLine::parse(text, &std::env::current_dir()?)
                    .context("in `cluster.command`")?;
                [vec![line.program], line.arguments].concat()
            }
            None => {
                vec![OWN_PATH.clone().context("yonabe cannot find itself; set `cluster.command`")?]
            }
        };
        worker.push("work".into());
        let secrets = config.publish.secrets().variables().map(String::from).collect();
        let cluster = Cluster {
            settings: config.cluster.clone(),
            spool: Spool::new(spool)?,
            worker,
            secrets,
        };
        Ok(Self { cluster, live, on_batch: Box::new(|_| Ok(())) })
    }

    /// See [`Cluster::run`].
    pub fn run(
        &self,
        (units, assets): (&[Work], &Assets),
        check: impl Fn() -> anyhow::Result<()>,
        mut arrive: impl FnMut(usize, UnitResult) -> anyhow::Result<Arrival>,
    ) -> anyhow::Result<usize> {
        let spool = &self.cluster.spool;
        for (id, evaluator) in &assets.evaluators {
            if let Evaluator::Net(net) = evaluator {
                spool.share(&id.to_string(), &net.to_bytes())?;
            }
        }
        assets
            .books
            .iter()
            .try_for_each(|(id, book)| spool.share(&id.to_string(), book.to_string().as_bytes()))?;
        let threads = units.first().map_or(1, Work::threads);
        let report = |queue: Option<&Queue>| {
            // It is only for show, and the next report may get through.
            let _ = self.live.as_ref().map(|live| live.report_queue(queue));
        };
        let on_tick = |queue: &Queue| check().map(|()| report(Some(queue)));
        let outcome =
            self.cluster.run(units, threads, on_tick, |index, Output { seconds, note, file }| {
                let time =
                    Duration::try_from_secs_f64(seconds * threads as f64).unwrap_or_default();
                arrive(index, UnitResult { file, summary: serde_json::from_value(note)?, time })
            });
        report(None);
        outcome
    }
}

impl Executor for Remote {
    fn capacity(&self) -> usize {
        self.cluster.settings.max_tasks
    }

    fn execute(
        &self,
        batches: Vec<PairBatch>,
        assets: &Assets,
        finished: &dyn Fn(usize, Shard),
        cancel: &Cancel,
    ) -> Result<(), Box<dyn Error + Send + Sync>> {
        let games: Vec<_> = batches.iter().map(|batch| 2 * batch.openings.len()).collect();
        let units: Vec<_> =
            batches.into_iter().map(|batch| Work::PairBatch(batch.into())).collect();
        self.run(
            (&units, assets),
            || Ok(cancel.check()?),
            |index, UnitResult { file, time, .. }| {
                match Shard::decode(&file) {
                    Ok(shard) if shard.games.len() == games[index] => finished(index, shard),
                    Ok(_) => {
                        return Ok(Arrival::Refused("it came back with the wrong games".into()));
                    }
                    Err(error) => return Ok(Arrival::Refused(format!("its shard is {error}"))),
                }
                (self.on_batch)(time).map(|()| Arrival::Taken)
            },
        )?;
        Ok(())
    }
}
