//! Whose labels the run has, and which of them it trains on.

use std::ops::RangeInclusive;

use rusqlite::params;
use serde::Serialize;

use super::column::json;
use super::{Catalogue, all, generations};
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
        let was_in_training = self.write(|db| {
            let last: u32 =
                db.query_row("SELECT coalesce(max(number), 0) FROM generations", [], |it| {
                    it.get(0)
                })?;
            let stage = generations::current(db)?.map_or(Stage::Done, |it| it.stage);
            db.execute(
                "UPDATE shards SET dropped = ?, restored = FALSE
                 WHERE teacher = ? AND fingerprint IS ? AND dropped IS NULL",
                params![last - u32::from(stage < Stage::Train), source.name, source.fingerprint],
            )?;
            Ok(stage == Stage::Train)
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
