//! What keeps the daemon from working.

use std::fmt;
use std::path::{Path, PathBuf};

use bytesize::ByteSize;
use jiff::Timestamp;
use yonabe_storage::{Severity, State, Subject};

use super::{Control, Order};
use crate::config::Config;
use crate::schedule::Schedule;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Wait {
    pub(super) state: State,
    pub(super) severity: Severity,
    pub(super) reason: String,
    pub(super) problem: Option<Subject>,
}

impl Wait {
    pub(super) fn new(severity: Severity, reason: String) -> Self {
        Self { state: State::Waiting, severity, reason, problem: None }
    }

    pub(super) fn for_room(self) -> Self {
        Self { problem: Some(Subject::Disk), ..self }
    }
}

impl fmt::Display for Wait {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.state, self.reason)
    }
}

/// What has to hold for work to go on.
pub(super) struct Conditions {
    dir: PathBuf,
    schedule: Schedule,
    min_free: ByteSize,
}

impl Conditions {
    pub(super) fn new(dir: &Path, config: &Config) -> Self {
        Self { dir: dir.into(), schedule: config.schedule.clone(), min_free: config.disk.min_free }
    }

    pub(super) fn reason_to_wait(&self) -> Option<Wait> {
        self.pause().or_else(|| self.closed_window()).or_else(|| self.low_disk())
    }

    fn pause(&self) -> Option<Wait> {
        Control::new(&self.dir).stands(Order::Pause).then(|| Wait {
            state: State::Paused,
            severity: Severity::Info,
            reason: "`yonabe resume` goes on".into(),
            problem: None,
        })
    }

    fn closed_window(&self) -> Option<Wait> {
        let phase = Some(self.schedule.phase(Timestamp::now())).filter(|phase| !phase.is_open)?;
        let opens = phase.until.map_or("never".into(), |time| self.schedule.show(time));
        Some(Wait::new(Severity::Info, format!("the next window opens {opens}")))
    }

    fn low_disk(&self) -> Option<Wait> {
        // A file system that cannot say still reports being full when it is.
        let free = ByteSize(fs4::available_space(&self.dir).ok()?);
        (free < self.min_free).then(|| {
            let least = self.min_free.display().si();
            let reason = format!(
                "the disk has less than {least} free; make room, or lower `disk.budget` or \
                 `disk.min_free`"
            );
            Wait::new(Severity::Warning, reason).for_room()
        })
    }
}
