//! What the user should hear of in the morning.

use rusqlite::{Row, params};
use serde::Serialize;

use super::column::words;
use super::{Catalogue, all, first};
use crate::{Result, Timestamp};

words! {
    /// How much an event matters.
    Severity {
        /// All is as it should be.
        Info = "info",
        /// Something went wrong, and the run went on.
        Warning = "warning",
        /// Something went wrong that needs the user.
        Error = "error",
    }
}

/// Something that happened in a run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Event {
    /// When.
    pub time: Timestamp,
    /// How much it matters.
    pub severity: Severity,
    /// The generation that it concerns.
    pub generation: Option<u32>,
    /// What happened, in words.
    pub message: String,
}

impl Catalogue {
    /// Records an event.
    pub fn log(&self, severity: Severity, generation: Option<u32>, message: &str) -> Result<()> {
        let sql = "INSERT INTO events (time, severity, generation, message) VALUES (?, ?, ?, ?)";
        let values = params![Timestamp::now(), severity, generation, message];
        self.write(|db| Ok(db.execute(sql, values).map(drop)?))
    }

    /// The last `limit` events of one generation, or with `None` of the whole run; newest first.
    pub fn events(&self, generation: Option<u32>, limit: u32) -> Result<Vec<Event>> {
        let sql = "SELECT time, severity, generation, message FROM events
                   WHERE ?1 IS NULL OR generation = ?1 ORDER BY id DESC LIMIT ?2";
        self.read(|db| all(db, sql, params![generation, limit], read))
    }

    /// The newest warning or error.
    pub fn last_trouble(&self) -> Result<Option<Event>> {
        let sql = "SELECT time, severity, generation, message FROM events
                   WHERE severity <> ? ORDER BY id DESC LIMIT 1";
        self.read(|db| first(db, sql, [Severity::Info], read))
    }
}

fn read(row: &Row) -> rusqlite::Result<Event> {
    let (time, severity, generation, message) = row.try_into()?;
    Ok(Event { time, severity, generation, message })
}
