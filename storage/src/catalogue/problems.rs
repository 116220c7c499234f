//! What is wrong now. A problem is open from its first failure until the same work next succeeds.

use rusqlite::{Row, params};
use serde::Serialize;

use super::column::words;
use super::{Catalogue, all};
use crate::{Result, Timestamp};

words! {
    /// What a problem is about, the gravest first. The dashboards have a title and a next step for
    /// each.
    #[derive(serde::Deserialize)]
    Subject {
        /// The daemon ended without a word.
        Killed = "killed",
        /// The daemon could not start, or gave up.
        Stopped = "stopped",
        /// The disk, or the budget for it, is full.
        Disk = "disk",
        /// The settings file is refused.
        Settings = "settings",
        /// The teacher crashes, hangs or does not start.
        Teacher = "teacher",
        /// Training fails.
        Trainer = "trainer",
        /// A generation broke off for another reason, and is tried again.
        Generation = "generation",
        /// Games of our own engine end in faults.
        Games = "games",
        /// The run's own site cannot be written.
        Site = "site",
        /// Publishing to a target, named, fails.
        Target = "target",
        /// A target, named, has something that yonabe does not replace unless it is told to.
        Held = "held",
        /// A champion waits for the user's approval.
        Approval = "approval",
        /// The webhook fails.
        Webhook = "webhook",
        /// An outside anchor, named, cannot be played.
        Anchor = "anchor",
        /// The report cannot be written.
        Report = "report",
        /// A file from the inbox, named, could not be used.
        Inbox = "inbox",
        /// An edited setting takes effect only at a start.
        Restart = "restart",
    }
}

/// Something that is wrong now.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    /// What it is about.
    pub subject: Subject,
    /// Which target, anchor, source or file; empty if the subject has only one.
    pub name: String,
    /// When it began.
    pub since: Timestamp,
    /// The latest failure, which may quote paths, commands and other programs.
    pub cause: String,
}

impl Catalogue {
    /// Opens a problem. One that is open already keeps its time, and takes the newer cause.
    pub fn open_problem(&self, subject: Subject, name: &str, cause: &str) -> Result<()> {
        let sql =
            "INSERT INTO problems VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET cause = ?4";
        let values = params![subject, name, Timestamp::now(), cause];
        self.write(|db| Ok(db.execute(sql, values).map(drop)?))
    }

    /// Clears a problem, if it is open.
    pub fn clear_problem(&self, subject: Subject, name: &str) -> Result<()> {
        let sql = "DELETE FROM problems WHERE (subject, name) = (?, ?)";
        self.write(|db| Ok(db.execute(sql, params![subject, name]).map(drop)?))
    }

    /// The problems that were opened and not cleared, oldest first.
    pub fn problems(&self) -> Result<Vec<Problem>> {
        let read = |row: &Row| {
            let (subject, name, since, cause) = row.try_into()?;
            Ok(Problem { subject, name, since, cause })
        };
        self.read(|db| all(db, "SELECT * FROM problems ORDER BY rowid", [], read))
    }
}
