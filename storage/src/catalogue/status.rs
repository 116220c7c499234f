//! The run as a whole.

use rusqlite::{Connection, Row, params};
use serde::Serialize;
use yonabe_stage::Seed;

use super::{Abort, Catalogue, Sql, first, generations, nets, publications};
use crate::{EvaluatorId, Generation, Publication, Result, StoredNet, Timestamp};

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

/// A run at one moment.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Status {
    /// Its beginning and its champion.
    pub run: RunInfo,
    /// How many generations have finished.
    pub generations: u32,
    /// How many candidates were promoted.
    pub promotions: u32,
    /// The generation that has begun and not finished.
    pub current: Option<Generation>,
    /// The labelled positions that are kept.
    pub positions: u64,
    /// The size of the shards that are kept.
    pub shard_bytes: u64,
    /// The teacher of the newest labels.
    pub teacher: Option<String>,
    /// What each target is serving.
    pub published: Vec<Publication>,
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
                params![seed.0.cast_signed(), Timestamp::now(), start.map(|net| net.id)],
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

    /// The state of the run, if it has begun.
    pub fn status(&self) -> Result<Option<Status>> {
        self.read(|db| {
            let Some(run) = run(db)? else { return Ok(None) };
            let (current, published) = (generations::current(db)?, publications::live(db)?);
            let sql = "SELECT (SELECT count(finished) FROM generations),
                              (SELECT count(*) FROM generations WHERE verdict = 'promoted'),
                              coalesce(sum(static_labels + search_labels)
                                       FILTER (WHERE kind = 'labels'), 0),
                              coalesce(sum(bytes), 0),
                              (SELECT teacher FROM shards WHERE kind = 'labels' AND source = 'play'
                    ORDER BY number DESC LIMIT 1)
                       FROM shards WHERE set_aside IS NULL AND NOT pruned";
            let (generations, promotions, positions, shard_bytes, teacher) =
                db.query_row(sql, [], |row| row.try_into())?;
            Ok(Some(Status {
                run,
                generations,
                promotions,
                current,
                positions,
                shard_bytes,
                teacher,
                published,
            }))
        })
    }
}

fn run(db: &Connection) -> Sql<Option<RunInfo>> {
    first(db, "SELECT * FROM run", [], |row: &Row| {
        Ok(RunInfo {
            seed: Seed(row.get::<_, i64>("seed")?.cast_unsigned()),
            created: row.get("created")?,
            start: row.get("start")?,
            champion: row.get("champion")?,
        })
    })
}

pub(super) fn begun(db: &Connection) -> Sql<RunInfo> {
    run(db)?.ok_or_else(|| Abort::Conflict("the run has not begun".into()))
}
