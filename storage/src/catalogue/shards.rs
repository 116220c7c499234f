//! Which shard each unit of work made.

use rusqlite::{Connection, Params, Row, params};
use serde::Serialize;
use yonabe_records::{Counts, ShardId};

use super::column::{Id, id, words};
use super::{Abort, Catalogue, Sql, all, discard, generations};
use crate::{Result, Spent, StoredShard};

words! {
    /// What a shard is for.
    ShardKind {
        /// Self-play games, with positions that wait for the teacher.
        Positions = "positions",
        /// The same once the teacher has been through them.
        Labels = "labels",
        /// Games of a match.
        Match = "match",
    }
}

words! {
    /// How a shard came to the run.
    ShardSource {
        /// The run played its games.
        Play = "play",
        /// The user imported it, or the run found it on the disk and took it back.
        Import = "import",
        /// It has the positions around the blunders of a reviewed game.
        Review = "review",
    }
}

/// A match's number within its run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct MatchId(pub u32);

/// A shard that the run keeps.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ShardEntry {
    /// The file's name.
    pub id: ShardId,
    /// What it is for.
    pub kind: ShardKind,
    /// How it came to the run.
    pub source: ShardSource,
    /// The generation that made it or took it up; `None` in a match, or while it waits for one.
    pub generation: Option<u32>,
    /// Its unit's number within that generation or match.
    pub unit: u32,
    /// The file's size.
    pub bytes: u64,
    /// What is in it.
    pub counts: Counts,
    /// The name of the teacher that labelled it.
    pub teacher: Option<String>,
}

/// Whether a unit's result counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recorded {
    /// It did.
    Now,
    /// The unit already had a result, so nothing changed.
    Before,
}

/// Holds for the shards of a generation that has not begun.
pub(super) const IS_AHEAD: &str = "generation IS NULL AND match_id IS NULL AND source = 'play'";

/// The work that a unit is numbered within.
#[derive(Clone, Copy)]
pub(super) enum Owner {
    Generation(u32),
    Match(MatchId),
    Nobody(ShardSource),
}

impl Catalogue {
    /// Records the result of a self-play unit. If the run has taken back a shard with the same
    /// games, as it does when a kill came between the file and its row, that one becomes the result.
    pub fn record_positions(
        &self,
        generation: u32,
        unit: u32,
        shard: &StoredShard,
        spent: Spent,
    ) -> Result<Recorded> {
        self.record(shard, |db| {
            let recorded = insert_positions(db, Some(generation), unit, shard)?;
            if recorded == Recorded::Now {
                generations::charge(db, generation, spent)?;
            }
            Ok((recorded, None))
        })
    }

    /// Records the result of a self-play unit of the next generation, which has not begun.
    pub fn record_positions_ahead(&self, unit: u32, shard: &StoredShard) -> Result<Recorded> {
        self.record(shard, |db| Ok((insert_positions(db, None, unit, shard)?, None)))
    }

    /// The shards that have been played ahead. The next generation to begin gets them.
    pub fn shards_ahead(&self) -> Result<Vec<ShardEntry>> {
        self.read(|db| kept(db, IS_AHEAD, []))
    }

    /// Puts a unit's labelled shard in the place of its positions, whose file is then deleted.
    pub fn record_labels(
        &self,
        generation: u32,
        unit: u32,
        shard: &StoredShard,
        spent: Spent,
    ) -> Result<Recorded> {
        self.record(shard, |db| {
            let missing = || format!("generation {generation} has no positions for unit {unit}");
            let old = kept(db, "generation = ? AND unit = ?", [generation, unit])?.pop();
            let old = old.ok_or_else(|| Abort::Conflict(missing()))?;
            if old.kind == ShardKind::Labels {
                return Ok((Recorded::Before, None));
            }
            supersede(db, &old, shard)?;
            generations::charge(db, generation, spent)?;
            Ok((Recorded::Now, Some(old.id)))
        })
    }

    /// Stops using a damaged shard, and moves what is left of it to `damaged/`.
    ///
    /// A self-play unit may then be recorded again. A match keeps the results that it counted.
    pub fn set_aside(&self, id: ShardId, reason: &str) -> Result<()> {
        self.write(|db| {
            let missing = || Abort::Conflict(format!("no shard {id} is kept"));
            kept(db, "id = ?", [Id(id)])?.pop().ok_or_else(missing)?;
            Ok(db
                .execute("UPDATE shards SET set_aside = ? WHERE id = ?", params![reason, Id(id)])?)
        })?;
        self.store.set_aside(&self.store.shard_path(id))
    }

    /// A generation's shards, labelled or not: those of its self-play, and then any that it took up.
    pub fn shards(&self, generation: u32) -> Result<Vec<ShardEntry>> {
        self.read(|db| kept(db, "generation = ?", [generation]))
    }

    /// Every labelled shard of a generation that has not been dropped, oldest first.
    pub fn labelled_shards(&self) -> Result<Vec<ShardEntry>> {
        self.read(|db| {
            kept(db, "kind = ? AND generation NOT NULL AND dropped IS NULL", [ShardKind::Labels])
        })
    }

    /// Every shard that has not been dropped, those of matches and those that wait for a generation
    /// first.
    pub fn all_shards(&self) -> Result<Vec<ShardEntry>> {
        self.read(|db| kept(db, "dropped IS NULL", []))
    }

    /// A match's shards, in the order of their units.
    pub fn match_shards(&self, id: MatchId) -> Result<Vec<ShardEntry>> {
        self.read(|db| kept(db, "match_id = ?", [id.0]))
    }

    /// What the shards of a generation's self-play hold together, pruned or not.
    pub fn generation_counts(&self, generation: u32) -> Result<Counts> {
        self.total_counts("generation", generation)
    }

    /// The same for a match.
    pub fn match_counts(&self, id: MatchId) -> Result<Counts> {
        self.total_counts("match_id", id.0)
    }

    fn total_counts(&self, owner: &str, number: u32) -> Result<Counts> {
        let columns = [
            "games",
            "plies",
            "black_wins",
            "white_wins",
            "draws",
            "records",
            "static_labels",
            "search_labels",
        ];
        let sums =
            columns.map(|column| format!("coalesce(sum({column}), 0) AS {column}")).join(", ");
        let sql = format!(
            "SELECT {sums} FROM shards WHERE {owner} = ? AND set_aside IS NULL AND source = 'play'"
        );
        self.read(|db| Ok(db.prepare_cached(&sql)?.query_row([number], counts)?))
    }

    pub(crate) fn keeps_shard(&self, id: ShardId) -> Result<bool> {
        self.read(|db| Ok(!kept(db, "id = ?", [Id(id)])?.is_empty()))
    }

    /// Runs `work`, which also names the shard that it superseded, then deletes whichever of that
    /// and `shard` no row refers to. Two units can make the same file, so only the rows can say.
    pub(super) fn record(
        &self,
        shard: &StoredShard,
        work: impl FnOnce(&Connection) -> Sql<(Recorded, Option<ShardId>)>,
    ) -> Result<Recorded> {
        let (recorded, spare) = self.write(|db| {
            let (recorded, superseded) = work(db)?;
            let id = superseded.unwrap_or(shard.id);
            Ok((recorded, kept(db, "id = ?", [Id(id)])?.is_empty().then_some(id)))
        })?;
        if let Some(id) = spare {
            discard(&self.store.shard_path(id));
        }
        Ok(recorded)
    }
}

fn insert_positions(
    db: &Connection,
    generation: Option<u32>,
    unit: u32,
    shard: &StoredShard,
) -> Sql<Recorded> {
    let adopt = "UPDATE OR IGNORE shards
        SET generation = ?, unit = ?, source = 'play', taken_back = FALSE
        WHERE games_id = ? AND taken_back AND set_aside IS NULL AND NOT pruned AND dropped IS NULL";
    let owner = generation.map_or(Owner::Nobody(ShardSource::Play), Owner::Generation);
    match db.execute(adopt, (generation, unit, Id(shard.games_id)))? {
        0 => insert(db, owner, unit, shard),
        _ => Ok(Recorded::Now),
    }
}

/// Gives the row of some `positions` to the same shard with its `labels`.
pub(super) fn supersede(db: &Connection, positions: &ShardEntry, labels: &StoredShard) -> Sql<()> {
    let StoredShard { id, bytes, counts, teacher, fingerprint, games_id } = labels;
    db.execute(
        "UPDATE shards SET kind = ?, id = ?, bytes = ?, teacher = ?, fingerprint = ?, games_id = ?,
            records = ?, static_labels = ?, search_labels = ?
        WHERE id = ? AND generation IS ? AND unit = ? AND set_aside IS NULL",
        params![
            ShardKind::Labels,
            Id(*id),
            bytes,
            teacher,
            fingerprint,
            Id(*games_id),
            counts.records,
            counts.static_labels,
            counts.search_labels,
            Id(positions.id),
            positions.generation,
            positions.unit
        ],
    )?;
    Ok(())
}

pub(super) fn insert(
    db: &Connection,
    owner: Owner,
    unit: u32,
    shard: &StoredShard,
) -> Sql<Recorded> {
    let (source, kind, generation, match_id) = match owner {
        Owner::Generation(number) => (ShardSource::Play, ShardKind::Positions, Some(number), None),
        Owner::Match(id) => (ShardSource::Play, ShardKind::Match, None, Some(id.0)),
        Owner::Nobody(source) if shard.teacher.is_some() => (source, ShardKind::Labels, None, None),
        Owner::Nobody(source) => (source, ShardKind::Positions, None, None),
    };
    let StoredShard { id, bytes, counts, teacher, fingerprint, games_id } = shard;
    let inserted = db.execute(
        "INSERT INTO shards (id, source, kind, generation, match_id, unit, bytes, teacher, fingerprint,
             games, plies, black_wins, white_wins, draws, records, static_labels, search_labels, games_id)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        params![
            Id(*id),
            source,
            kind,
            generation,
            match_id,
            unit,
            bytes,
            teacher,
            fingerprint,
            counts.games,
            counts.plies,
            counts.black_wins,
            counts.white_wins,
            counts.draws,
            counts.records,
            counts.static_labels,
            counts.search_labels,
            Id(*games_id),
        ],
    )?;
    Ok(if inserted == 1 { Recorded::Now } else { Recorded::Before })
}

/// The shards that meet an SQL condition and have been neither set aside nor pruned.
pub(super) fn kept(db: &Connection, condition: &str, params: impl Params) -> Sql<Vec<ShardEntry>> {
    let sql = format!(
        "SELECT * FROM shards WHERE set_aside IS NULL AND NOT pruned AND {condition}
         ORDER BY generation, match_id, unit, number"
    );
    all(db, &sql, params, |row| {
        Ok(ShardEntry {
            id: id(row, "id")?,
            kind: row.get("kind")?,
            source: row.get("source")?,
            generation: row.get("generation")?,
            unit: row.get("unit")?,
            bytes: row.get("bytes")?,
            counts: counts(row)?,
            teacher: row.get("teacher")?,
        })
    })
}

fn counts(row: &Row) -> rusqlite::Result<Counts> {
    Ok(Counts {
        games: row.get("games")?,
        plies: row.get("plies")?,
        black_wins: row.get("black_wins")?,
        white_wins: row.get("white_wins")?,
        draws: row.get("draws")?,
        records: row.get("records")?,
        static_labels: row.get("static_labels")?,
        search_labels: row.get("search_labels")?,
    })
}
