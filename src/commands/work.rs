//! `yonabe work`, which is what a task of a job array runs.

use std::path::PathBuf;

use anyhow::ensure;
use yonabe_cluster::{Spool, serve};

use crate::work::Worker;

/// Do one task of a job array; the daemon has Slurm run this
#[derive(Debug, clap::Args)]
pub struct Args {
    spool: PathBuf,
    array: String,
    task: usize,
}

pub fn run(Args { spool, array, task }: Args) -> anyhow::Result<()> {
    let spool = Spool::new(&spool)?;
    let mut worker = Worker::new(&spool);
    let failures = serve(&spool, (&array, task), |work| {
        worker.perform(&work).map_err(|it| format!("{it:#}"))
    })?;
    ensure!(failures == 0, "{failures} units failed");
    Ok(())
}
