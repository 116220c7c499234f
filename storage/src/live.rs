//! What the daemon is doing now, for `status` and the dashboards.
//!
//! It works on a full disk, which is when it is most needed: each report is overwritten in place
//! and never changes size.

use std::fmt;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use yonabe_stage::files;

use crate::{Error, Result, Subject, Timestamp, lock};

const REPORT: &str = "yonabe.state";
const PROGRESS: &str = "yonabe.progress";
const QUEUE: &str = "yonabe.queue";
const REPORT_BYTES: usize = 4096;
/// However it is escaped, a reason of this length fits in a report.
const REASON_CHARS: usize = 600;
const VERSION: u32 = 1;

/// What a run's daemon is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    /// It is at one of the stages, or getting ready for them.
    Working,
    /// It was told to pause.
    Paused,
    /// It will go on by itself once something has changed.
    Waiting,
    /// It ended of its own accord.
    Stopped,
    /// It ended without a word.
    Killed,
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// A daemon's state, with the reason for it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Activity {
    /// The state.
    pub state: State,
    /// Why, in words; empty while it works on a generation.
    pub reason: String,
    /// When the daemon last reported a change.
    pub since: Timestamp,
    /// The problem that it stopped or waits for. A full disk could not take that as a row.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem: Option<Subject>,
}

impl fmt::Display for Activity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { state, reason, since, .. } = self;
        match state {
            State::Working if reason.is_empty() => write!(f, "working since {since}"),
            State::Working | State::Paused | State::Waiting => {
                write!(f, "{state} since {since}: {reason}")
            }
            State::Stopped => write!(f, "stopped at {since}: {reason}"),
            State::Killed => write!(f, "gone, some time after {since}: {reason}"),
        }
    }
}

/// How far the stage under way has got.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StageProgress {
    /// What is counted, such as `games`.
    pub unit: String,
    /// How many are done.
    pub done: u64,
    /// Out of how many, if that is known.
    pub total: Option<u64>,
    /// How long the rest should take.
    pub seconds_left: Option<f64>,
    /// A few words, such as the current loss.
    pub note: String,
}

#[derive(Serialize, Deserialize)]
struct Report<T> {
    version: u32,
    #[serde(flatten)]
    news: T,
}

/// The reports of the daemon in one directory.
#[derive(Clone, Debug)]
pub struct LiveStatus {
    dir: PathBuf,
}

impl LiveStatus {
    /// Those of the run in `dir`. This touches nothing.
    pub fn new(dir: &Path) -> Self {
        Self { dir: dir.into() }
    }

    /// Whether a process has the run open for work.
    pub fn is_running(&self) -> Result<bool> {
        lock::is_held(&self.dir)
    }

    /// For the daemon: says what it is doing from now on.
    pub fn report(&self, state: State, reason: &str) -> Result<()> {
        self.report_with(state, reason, None)
    }

    /// The same, with the problem that is the `reason`, if one is.
    pub fn report_with(&self, state: State, reason: &str, problem: Option<Subject>) -> Result<()> {
        let reason = reason.chars().take(REASON_CHARS).collect();
        self.write(REPORT, Activity { state, reason, since: Timestamp::now(), problem })
    }

    /// For the daemon: says how far the stage has got, or that none is being counted.
    pub fn report_progress(&self, progress: Option<&StageProgress>) -> Result<()> {
        self.write_or_remove(PROGRESS, progress)
    }

    /// For the daemon: says how its work on a cluster stands, or that it has none there.
    pub fn report_queue(&self, queue: Option<&impl Serialize>) -> Result<()> {
        self.write_or_remove(QUEUE, queue)
    }

    /// The work on a cluster, as the daemon last saw it. It goes on if the daemon is killed.
    pub fn queue<T: DeserializeOwned>(&self) -> Result<Option<T>> {
        self.read(QUEUE)
    }

    fn write_or_remove(&self, name: &str, news: Option<impl Serialize>) -> Result<()> {
        news.map_or_else(|| Ok(files::remove(&self.dir.join(name))?), |news| self.write(name, news))
    }

    /// How far a daemon that is at work has got with its stage.
    pub fn progress(&self) -> Result<Option<StageProgress>> {
        if self.is_running()? { self.read(PROGRESS) } else { Ok(None) }
    }

    fn write(&self, name: &str, news: impl Serialize) -> Result<()> {
        let mut json = serde_json::to_vec(&Report { version: VERSION, news })
            .expect("a report is only strings and numbers");
        json.resize(REPORT_BYTES, b' ');
        let path = self.dir.join(name);
        let file = File::options().create(true).write(true).truncate(false).open(&path);
        file.and_then(|mut file| file.write_all(&json)).map_err(Error::io("write", &path))
    }

    /// What the daemon is doing, or how it ended. `None` if no legible report is there.
    pub fn activity(&self) -> Result<Option<Activity>> {
        // A daemon reports that it has stopped before it lets go of the lock.
        let is_running = self.is_running()?;
        Ok(self.read(REPORT)?.map(|activity: Activity| {
            if is_running || activity.state == State::Stopped {
                return activity;
            }
            let reason = "it was killed, or the machine went down".into();
            Activity { state: State::Killed, reason, problem: Some(Subject::Killed), ..activity }
        }))
    }

    fn read<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        let path = self.dir.join(name);
        // A read can meet a write half way.
        for _ in 0..3 {
            let json = match fs::read(&path) {
                Err(cause) if cause.kind() == ErrorKind::NotFound => break,
                json => json.map_err(Error::io("read", &path))?,
            };
            match serde_json::from_slice(&json) {
                Ok(Report { version: VERSION, news }) => return Ok(Some(news)),
                _ => std::thread::sleep(Duration::from_millis(1)),
            }
        }
        Ok(None)
    }
}
