//! Shards from outside the run, which wait for a generation to take them up.

use rusqlite::{Connection, params};
use yonabe_records::{Fingerprint, Shard};

use super::column::Id;
use super::shards::{self, Owner};
use super::{Abort, Catalogue, Sql, first};
use crate::{Result, ShardEntry, ShardKind, ShardSource};

/// Their units are numbered from here, beyond any of self-play.
const FIRST_UNIT: u32 = 1 << 30;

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

    pub(crate) fn import(&self, shard: &Shard, contents: &[Fingerprint]) -> Result<()> {
        self.write(|db| self.insert_import(db, ShardSource::Import, shard, contents))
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
        let kind = if stored.teacher.is_some() { ShardKind::Labels } else { ShardKind::Positions };
        shards::insert(db, Owner::Nobody(source, kind), 0, &stored)?;
        let (number, mut insert) =
            (db.last_insert_rowid(), db.prepare("REPLACE INTO imports VALUES (?, ?)")?);
        Ok(contents.iter().try_for_each(|it| insert.execute(params![Id(*it), number]).map(drop))?)
    }
}

pub(super) fn is_known(db: &Connection, fingerprint: Fingerprint) -> Sql<bool> {
    let sql = "SELECT 1 FROM imports JOIN shards ON shard = number
        WHERE fingerprint = ? AND set_aside IS NULL AND NOT pruned";
    Ok(first(db, sql, [Id(fingerprint)], |_| Ok(()))?.is_some())
}
