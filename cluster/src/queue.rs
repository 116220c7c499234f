use std::fmt;

use serde::{Deserialize, Serialize};

/// Where the work that was sent to a cluster stands.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Queue {
    /// Slurm's number for the job array, once the queue has shown it.
    pub job: Option<u64>,
    /// Tasks that are running.
    pub running: u64,
    /// Tasks that are waiting.
    pub pending: u64,
    /// Why the first of those waits, or why none could be submitted, in Slurm's words.
    pub reason: Option<String>,
    /// Units whose results have come.
    pub done: u64,
    /// Units in all.
    pub units: u64,
    /// Times that a unit had to be sent again.
    pub retries: u64,
}

impl fmt::Display for Queue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { job, running, pending, reason, done, units, retries } = self;
        job.map_or(Ok(()), |job| write!(f, "job {job}: "))?;
        write!(f, "{running} tasks running, {pending} pending")?;
        reason.as_ref().map_or(Ok(()), |reason| write!(f, " ({reason})"))?;
        write!(f, "; {done} of {units} units done, {retries} retried")
    }
}
