//! The files that the catalogue refers to.

use rusqlite::Connection;
use yonabe_records::{BookId, CheckpointId, NetId};

use super::column::id;
use super::{Abort, Catalogue, Sql, all, shards, trainings};
use crate::{Result, ShardEntry};

/// Every file that the catalogue refers to.
pub(crate) struct Files {
    pub shards: Vec<ShardEntry>,
    pub nets: Vec<NetId>,
    pub books: Vec<BookId>,
    pub checkpoint: Option<CheckpointId>,
}

impl Catalogue {
    pub(crate) fn files(&self) -> Result<Files> {
        self.read(files)
    }

    /// Does `work` while no other process can add a file to the run.
    pub(crate) fn with_files_fixed(&self, work: impl FnOnce(Files) -> Result<()>) -> Result<()> {
        self.write(|db| work(files(db)?).map_err(Abort::Other))
    }
}

fn files(db: &Connection) -> Sql<Files> {
    Ok(Files {
        shards: shards::kept(db, "TRUE", [])?,
        nets: all(db, "SELECT id FROM nets WHERE kept", [], |row| id(row, 0))?,
        books: all(db, "SELECT id FROM books", [], |row| id(row, 0))?,
        checkpoint: trainings::checkpoint(db)?,
    })
}
