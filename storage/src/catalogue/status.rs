//! The run as a whole.

use serde::Serialize;
use yonabe_records::TeacherInfo;

use super::column::json;
use super::run::{RunInfo, run};
use super::{Catalogue, first, generations, publications};
use crate::{Generation, Publication, Result};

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
    /// The teacher of the newest labels, with its net.
    pub teacher: Option<String>,
    /// What each target is serving.
    pub published: Vec<Publication>,
}

impl Catalogue {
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
            let (generations, promotions, positions, shard_bytes, teacher): (
                _,
                _,
                _,
                _,
                Option<String>,
            ) = db.query_row(sql, [], |row| row.try_into())?;
            let sql = "SELECT settings -> '$.teacher' AS teacher FROM generations
                       WHERE settings ->> '$.teacher.name' = ? ORDER BY number DESC";
            let known = first(db, sql, [&teacher], |row| json::<TeacherInfo>(row, "teacher"))?;
            let teacher = known.map(|info| info.title()).or(teacher);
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
