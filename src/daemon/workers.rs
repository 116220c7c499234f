//! Where the work is done.

use std::sync::Arc;
use std::time::Duration;

use yonabe_storage::{Run, Spent};

use crate::config::Config;
use crate::work::Remote;

pub struct Workers {
    pub threads: rayon::ThreadPool,
    /// The cluster, if units are done there.
    pub cluster: Option<Remote>,
}

impl Workers {
    pub fn start(run: &Arc<Run>, config: &Config) -> anyhow::Result<Self> {
        Ok(Self { threads: config.workers()?, cluster: cluster(run, config)? })
    }
}

/// The cluster that the settings name, once it has said that it would take our jobs.
fn cluster(run: &Arc<Run>, config: &Config) -> anyhow::Result<Option<Remote>> {
    let Some(remote) = Remote::of_run(run.store().dir(), config)? else {
        return Remote::recall(run.store().dir(), config).map(|_| None);
    };
    match remote.cluster.dry_run() {
        // The work waits until the user's other jobs leave room.
        Ok(()) | Err(yonabe_cluster::Error::SubmitLimit(_)) => {}
        Err(error) => return Err(error.into()),
    }
    let run = Arc::clone(run);
    let charge = move |core| {
        let (catalogue, spent) = (run.catalogue(), Spent { wall: Duration::ZERO, core });
        catalogue
            .current_generation()?
            .map(|it| catalogue.add_time(it.number, spent))
            .transpose()?;
        Ok(())
    };
    Ok(Some(Remote { on_batch: Box::new(charge), ..remote }))
}
