use std::time::Duration;

use serde::{Deserialize, Serialize};
use yonabe_stage::InvalidSetting;

/// Where units of work are run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scheduler {
    /// On the daemon's own threads.
    Local,
    /// As Slurm job arrays.
    Slurm,
}

/// The `[cluster]` table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// Where self-play, relabelling and the gate's test are run.
    pub scheduler: Scheduler,
    /// Unless set, the cluster's default.
    pub partition: Option<String>,
    /// A task's time limit.
    pub time_minutes: u32,
    /// A task's memory, as `sbatch --mem` takes it. Unless set, the partition's default.
    pub memory: Option<String>,
    /// More arguments for `sbatch`, such as `--account=shogi`.
    pub sbatch: Vec<String>,
    /// The most tasks that run at once.
    pub max_tasks: usize,
    /// The most units that a task does, one after another.
    pub units_per_task: usize,
    /// How often a unit is sent before the stage fails.
    pub attempts: u32,
    /// The time between looks at the queue.
    pub poll_seconds: f64,
    /// How the nodes start yonabe. Unless set, by the daemon's own path.
    pub command: Option<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            scheduler: Scheduler::Local,
            partition: None,
            time_minutes: 60,
            memory: None,
            sbatch: Vec::new(),
            max_tasks: 64,
            units_per_task: 10,
            attempts: 5,
            poll_seconds: 30.0,
            command: None,
        }
    }
}

impl Settings {
    pub(crate) fn poll(&self) -> Duration {
        Duration::from_secs_f64(self.poll_seconds)
    }

    /// Names the first setting that cannot work.
    pub fn validate(&self) -> Result<(), InvalidSetting> {
        let check = InvalidSetting::unless;
        let are_options = self.sbatch.iter().all(|argument| argument.starts_with('-'));
        check(self.time_minutes > 0, "time_minutes", "at least 1")?;
        check(are_options, "sbatch", "a list of options, such as \"--account=shogi\"")?;
        check((1..=100_000).contains(&self.max_tasks), "max_tasks", "from 1 to 100000")?;
        check((1..=100_000).contains(&self.units_per_task), "units_per_task", "from 1 to 100000")?;
        check(self.attempts > 0, "attempts", "at least 1")?;
        check((0.1..=3600.0).contains(&self.poll_seconds), "poll_seconds", "from 0.1 to 3600")
    }
}
