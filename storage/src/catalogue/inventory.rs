//! The files that the catalogue refers to, and shards that it finds it has no row for.

use rusqlite::Connection;
use yonabe_records::{BookId, CheckpointId, NetId, ShardId};

use super::column::{Id, id};
use super::shards::{self, Owner};
use super::{Abort, Catalogue, Sql, all, discard, first, trainings};
use crate::{Result, ShardEntry, ShardKind, ShardSource, StoredShard};

/// What became of a file that the catalogue did not refer to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fate {
    TakenBack,
    SetAside,
    /// The catalogue knew it after all: it had been pruned, or has just been imported.
    Known,
}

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
    pub(crate) fn with_files_fixed<T>(&self, work: impl FnOnce(Files) -> Result<T>) -> Result<T> {
        self.write(|db| work(files(db)?).map_err(Abort::Other))
    }

    /// Deals with the file of shard `id`. `contents` is `None` if the file is not whole.
    pub(crate) fn take_back_shard(
        &self,
        id: ShardId,
        contents: Option<&StoredShard>,
    ) -> Result<Fate> {
        let path = self.store.shard_path(id);
        let (fate, spare) = self.write(|db| {
            let sql =
                "SELECT pruned FROM shards WHERE id = ? AND set_aside IS NULL ORDER BY pruned";
            if let Some(is_pruned) = first(db, sql, [Id(id)], |row| row.get::<_, bool>(0))? {
                return Ok((Fate::Known, is_pruned.then_some(id)));
            }
            // A match's games are of no use without the match.
            let contents = contents.filter(|shard| shard.counts.records > 0);
            let outcome = contents.map_or(Ok((Fate::SetAside, None)), |it| take_back(db, it))?;
            if outcome.0 == Fate::SetAside {
                self.store.set_aside(&path).map_err(Abort::Other)?;
            }
            Ok(outcome)
        })?;
        if let Some(id) = spare {
            discard(&self.store.shard_path(id));
        }
        Ok(fate)
    }

    pub(crate) fn take_back_checkpoint(&self, id: CheckpointId) -> Result<()> {
        self.write(|db| Ok(db.execute("UPDATE run SET checkpoint = ?", [Id(id)]).map(drop)?))
    }
}

/// Also names the shard that this one supersedes, if no row needs that any more.
fn take_back(db: &Connection, shard: &StoredShard) -> Sql<(Fate, Option<ShardId>)> {
    match shards::kept(db, "games_id = ? AND match_id IS NULL", [Id(shard.games_id)])?.pop() {
        Some(same) if same.kind == ShardKind::Positions && shard.teacher.is_some() => {
            shards::supersede(db, &same, shard)?;
            let is_spare = shards::kept(db, "id = ?", [Id(same.id)])?.is_empty();
            Ok((Fate::TakenBack, is_spare.then_some(same.id)))
        }
        Some(_) => Ok((Fate::SetAside, None)),
        None => {
            shards::insert(db, Owner::Nobody(ShardSource::Import), 0, shard)?;
            db.execute(
                "UPDATE shards SET taken_back = TRUE WHERE number = last_insert_rowid()",
                [],
            )?;
            Ok((Fate::TakenBack, None))
        }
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
