//! How the run began, and its champion.

use rusqlite::{Connection, Row, params};
use serde::Serialize;
use yonabe_records::EvaluatorId;
use yonabe_stage::Seed;

use super::column::{Id, id};
use super::{Abort, Catalogue, Sql, first, nets};
use crate::{Result, StoredNet, Timestamp};

/// How a run began, and who leads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct RunInfo {
    /// The seed from which all of the run's others derive.
    pub seed: Seed,
    /// When it began.
    pub created: Timestamp,
    /// Generation zero.
    pub start: EvaluatorId,
    /// The last candidate that was promoted, or else generation zero.
    pub champion: EvaluatorId,
}

impl Catalogue {
    /// Begins the run from a net, or from the hand-written evaluation.
    pub fn begin_run(&self, seed: Seed, start: Option<&StoredNet>) -> Result<RunInfo> {
        self.write(|db| {
            if run(db)?.is_some() {
                return Err(Abort::Conflict("the run has already begun".into()));
            }
            start.map(|net| nets::insert(db, net, None, None)).transpose()?;
            db.execute(
                "INSERT INTO run (only_row, seed, created, start, champion) VALUES (1, ?1, ?2, ?3, ?3)",
                params![seed.0.cast_signed(), Timestamp::now(), start.map(|net| Id(net.id))],
            )?;
            begun(db)
        })
    }

    /// The run, if it has begun.
    pub fn run(&self) -> Result<Option<RunInfo>> {
        self.read(run)
    }

    /// The run's champion.
    pub fn champion(&self) -> Result<EvaluatorId> {
        self.read(|db| Ok(begun(db)?.champion))
    }
}

pub(super) fn run(db: &Connection) -> Sql<Option<RunInfo>> {
    first(db, "SELECT * FROM run", [], |row: &Row| {
        Ok(RunInfo {
            seed: Seed(row.get::<_, i64>("seed")?.cast_unsigned()),
            created: row.get("created")?,
            start: id(row, "start")?,
            champion: id(row, "champion")?,
        })
    })
}

pub(super) fn begun(db: &Connection) -> Sql<RunInfo> {
    run(db)?.ok_or_else(|| Abort::Conflict("the run has not begun".into()))
}
