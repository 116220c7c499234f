//! Whose labels the run has, and which of them it trains on.

use std::ops::RangeInclusive;

use rusqlite::{Connection, Params, params};
use serde::Serialize;

use super::column::json;
use super::{Catalogue, Sql, all, generations};
use crate::{Result, Stage};

/// A teacher with one net, or an imported file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct LabelSource {
    /// From 1, in the order that they came.
    pub number: u32,
    /// The teacher's name, or `imported from` and the file's.
    pub name: String,
    /// Tells it from another of the same name.
    pub fingerprint: Option<String>,
    /// The generations that it gave labels to, in order. None if it waits for the next.
    pub generations: Vec<u32>,
    /// Its labels that are trained on.
    pub labels: u64,
    /// Its labels that are kept, but not trained on.
    pub dropped_labels: u64,
    /// Whether the user has taken it back, after which only the user drops it.
    #[serde(skip)]
    pub is_restored: bool,
}

impl Catalogue {
    /// Every source that the run has had.
    pub fn sources(&self) -> Result<Vec<LabelSource>> {
        let sql = "SELECT row_number() OVER (ORDER BY min(number)), teacher, fingerprint,
                json_group_array(DISTINCT generation ORDER BY generation)
                    FILTER (WHERE generation NOT NULL) AS generations,
                sum(kept * (dropped IS NULL)), sum(kept * (dropped NOT NULL)), max(restored)
            FROM (SELECT *, (static_labels + search_labels) * (set_aside IS NULL AND NOT pruned) AS kept
                  FROM shards WHERE kind = 'labels' AND teacher NOT NULL)
            GROUP BY teacher, fingerprint ORDER BY 1";
        self.read(|db| {
            all(db, sql, [], |row| {
                Ok(LabelSource {
                    number: row.get(0)?,
                    name: row.get(1)?,
                    fingerprint: row.get(2)?,
                    generations: json(row, "generations")?,
                    labels: row.get(4)?,
                    dropped_labels: row.get(5)?,
                    is_restored: row.get(6)?,
                })
            })
        })
    }

    /// Stops training on the labels that `source` has given so far. Their files stay.
    pub fn drop_source(&self, source: &LabelSource) -> Result<()> {
        let is_its = "teacher = ? AND fingerprint IS ? AND dropped IS NULL";
        let was_in_training = self.write(|db| {
            drop_shards(db, is_its, (&source.name, &source.fingerprint))?;
            Ok(generations::current(db)?.is_some_and(|it| it.stage == Stage::Train))
        })?;
        if was_in_training { self.forget_checkpoint() } else { Ok(()) }
    }

    /// Undoes [`drop_source`](Self::drop_source).
    pub fn restore_source(&self, source: &LabelSource) -> Result<()> {
        let sql = "UPDATE shards SET dropped = NULL, restored = TRUE
                   WHERE teacher = ? AND fingerprint IS ?";
        self.write(|db| Ok(db.execute(sql, params![source.name, source.fingerprint]).map(drop)?))
    }

    /// The generations whose candidates may have been trained on labels that are now dropped.
    pub fn dropped_spans(&self) -> Result<Vec<RangeInclusive<u32>>> {
        let sql = "SELECT min(generation), dropped FROM shards
                   WHERE dropped >= generation GROUP BY dropped";
        self.read(|db| all(db, sql, [], |row| Ok(row.get(0)?..=row.get(1)?)))
    }
}

/// Drops the shards that meet an SQL condition, and counts them.
pub(super) fn drop_shards(db: &Connection, condition: &str, params: impl Params) -> Sql<usize> {
    let newest = "SELECT coalesce(max(number), 0) FROM generations";
    let newest: u32 = db.query_row(newest, [], |it| it.get(0))?;
    let is_untrained = generations::current(db)?.is_some_and(|it| it.stage < Stage::Train);
    let last = newest - u32::from(is_untrained);
    let sql = format!("UPDATE shards SET dropped = {last}, restored = FALSE WHERE {condition}");
    Ok(db.execute(&sql, params)?)
}
