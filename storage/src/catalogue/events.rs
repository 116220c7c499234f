//! What the user should hear of in the morning.

use rusqlite::{Row, params};
use serde::Serialize;

use super::column::{Json, words};
use super::{Catalogue, all};
use crate::{Result, Timestamp};

words! {
    /// How much an event matters.
    Severity {
        /// All is as it should be.
        Info = "info",
        /// A promotion, or a net gone live.
        News = "news",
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
        let wanted = if generation.is_some() { "generation = ?1" } else { "?1 IS NULL" };
        let sql = format!("SELECT * FROM events WHERE {wanted} ORDER BY id DESC LIMIT ?2");
        self.read(|db| all(db, &sql, params![generation, limit], read))
    }

    /// The last `limit` events that matter at least this much, newest first.
    pub fn events_from(&self, least: Severity, limit: u32) -> Result<Vec<Event>> {
        let wanted: Vec<_> = Severity::ALL.iter().filter(|&&it| it >= least).collect();
        let sql = "SELECT time, severity, generation, message FROM events
                   WHERE severity IN (SELECT value FROM json_each(?)) ORDER BY id DESC LIMIT ?";
        self.read(|db| all(db, sql, params![Json(wanted), limit], read))
    }

    /// The newest warning or error.
    pub fn last_trouble(&self) -> Result<Option<Event>> {
        Ok(self.events_from(Severity::Warning, 1)?.pop())
    }

    /// The first `limit` events beyond [`Severity::Info`] that are yet to be passed on, each with
    /// its number.
    pub fn unnotified(&self, limit: u32) -> Result<Vec<(u64, Event)>> {
        let sql = "SELECT id, time, severity, generation, message FROM events
                   WHERE id > (SELECT notified FROM run) AND severity <> ? ORDER BY id LIMIT ?";
        let numbered = |row: &Row| Ok((row.get("id")?, read(row)?));
        self.read(|db| all(db, sql, params![Severity::Info, limit], numbered))
    }

    /// Records that the events up to this number have been passed on.
    pub fn mark_notified(&self, event: u64) -> Result<()> {
        self.write(|db| Ok(db.execute("UPDATE run SET notified = ?", [event]).map(drop)?))
    }
}

fn read(row: &Row) -> rusqlite::Result<Event> {
    Ok(Event {
        time: row.get("time")?,
        severity: row.get("severity")?,
        generation: row.get("generation")?,
        message: row.get("message")?,
    })
}
