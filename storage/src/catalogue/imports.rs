//! Shards from outside the run, which wait for a generation to take them up.

use rusqlite::{Connection, params};
use yonabe_records::{Fingerprint, Shard};

use super::column::Id;
use super::shards::{self, Owner};
use super::{Abort, Catalogue, Sql, all, first, sources};
use crate::{Result, ShardEntry, ShardSource};

/// Their units are numbered from here, beyond any of self-play.
const FIRST_UNIT: u32 = 1 << 30;
/// Labels that came with a file have this and the file's name as their teacher.
pub(crate) const IMPORTED_FROM: &str = "imported from ";

impl Catalogue {
    /// Gives every waiting shard to `generation`, and returns them.
    pub fn take_up_imports(&self, generation: u32) -> Result<Vec<ShardEntry>> {
        const IS_WAITING: &str = "generation IS NULL AND match_id IS NULL AND dropped IS NULL";
        self.write(|db| {
            let waiting = shards::kept(db, IS_WAITING, [])?;
            let sql =
                format!("UPDATE shards SET generation = ?, unit = ? + number WHERE {IS_WAITING}");
            db.execute(&sql, [generation, FIRST_UNIT])?;
            Ok(waiting)
        })
    }

    /// Whether a shard that is still kept has the thing with this fingerprint.
    pub(crate) fn has_imported(&self, fingerprint: Fingerprint) -> Result<bool> {
        self.read(|db| is_known(db, fingerprint))
    }

    /// The lengths of the blocks of labels that began with the label `head`.
    pub(crate) fn block_lengths(&self, head: Fingerprint) -> Result<Vec<usize>> {
        let sql = "SELECT labels FROM label_blocks WHERE head = ? ORDER BY labels DESC";
        self.read(|db| all(db, sql, [Id(head)], |row| row.get(0)))
    }

    pub(crate) fn import_games(&self, shard: &Shard, games: &[Fingerprint]) -> Result<()> {
        self.write(|db| self.insert_import(db, ShardSource::Import, shard, games))
    }

    /// Adds a block of labels, and says whether it was new. A `shard` with no teacher takes the
    /// place of the same block with the file's own labels, which are then dropped.
    pub(crate) fn import_block(
        &self,
        shard: &Shard,
        head: Fingerprint,
        block: Fingerprint,
    ) -> Result<bool> {
        self.write(|db| {
            let own_labels = "instr(teacher, ?) = 1
                AND number = (SELECT shard FROM imports WHERE imports.fingerprint = ?)";
            let replaces = shard.provenance.teacher.is_none()
                && sources::drop_shards(db, own_labels, (IMPORTED_FROM, Id(block)))? > 0;
            if !replaces && is_known(db, block)? {
                return Ok(false);
            }
            db.execute("REPLACE INTO label_blocks VALUES (?, ?)", (Id(head), shard.records.len()))?;
            self.insert_import(db, ShardSource::Import, shard, &[block]).map(|()| true)
        })
    }

    /// The file is written within the transaction, or a daemon's sweep could come between the two.
    pub(super) fn insert_import(
        &self,
        db: &Connection,
        source: ShardSource,
        shard: &Shard,
        contents: &[Fingerprint],
    ) -> Sql<()> {
        let stored = self.store.put_shard(shard).map_err(Abort::Other)?;
        // A copy that was taken back has lost its fingerprints, so it was not recognised.
        let drop_copy = "UPDATE shards SET dropped = 0 WHERE games_id = ? AND taken_back";
        db.execute(drop_copy, [Id(stored.games_id)])?;
        shards::insert(db, Owner::Nobody(source), 0, &stored)?;
        let (number, mut insert) =
            (db.last_insert_rowid(), db.prepare("REPLACE INTO imports VALUES (?, ?)")?);
        Ok(contents.iter().try_for_each(|it| insert.execute(params![Id(*it), number]).map(drop))?)
    }
}

pub(super) fn is_known(db: &Connection, fingerprint: Fingerprint) -> Sql<bool> {
    let sql = "SELECT 1 FROM imports JOIN shards ON shard = number
        WHERE imports.fingerprint = ? AND set_aside IS NULL AND NOT pruned";
    Ok(first(db, sql, [Id(fingerprint)], |_| Ok(()))?.is_some())
}
