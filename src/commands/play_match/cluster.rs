//! A cluster for one match, beside any daemon's use of it.

use std::path::Path;

use anyhow::{Context, ensure};
use tempfile::TempDir;
use yonabe_cluster::Scheduler;
use yonabe_stage::Cancel;

use crate::config::{ConfigFile, Overrides};
use crate::daemon::Control;
use crate::watch::Watch;
use crate::work::Remote;

pub struct MatchCluster {
    pub remote: Remote,
    /// Ctrl-C has to cancel the jobs before it ends the process.
    pub cancel: Cancel,
    _spool: TempDir,
}

impl MatchCluster {
    pub fn new(dir: &Path) -> anyhow::Result<Self> {
        let mut file = ConfigFile::new(dir, Overrides::default());
        let config = file.load()?;
        let is_set = config.cluster.scheduler == Scheduler::Slurm;
        ensure!(
            is_set,
            "--cluster needs `cluster.scheduler = \"slurm\"` in {}",
            file.path().display()
        );
        let spool = TempDir::with_prefix_in("cluster-", dir)
            .context("cannot make a folder for the jobs")?;
        let cancel = Watch::new()?.guard(None, Control::new(spool.path()), None).cancel;
        Ok(Self { remote: Remote::new(spool.path(), &config, None)?, cancel, _spool: spool })
    }
}
