//! A candidate's scores beside its teacher's, kept to be looked at after the shards have gone.

use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::column::{Json, json};
use super::{Catalogue, first};
use crate::Result;

/// Candidate against teacher, on held-out positions. A pawn is 90.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Comparison {
    /// A fair sample of the teacher's scores, each with the candidate's.
    pub scores: Vec<[i32; 2]>,
    /// Where they differ most about who is winning, the worst first.
    pub worst: Vec<Mistake>,
}

/// A position that a candidate misjudges.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mistake {
    /// The position.
    pub sfen: String,
    /// The teacher's score, for the mover.
    pub teacher: i32,
    /// The candidate's.
    pub net: i32,
}

impl Catalogue {
    /// Replaces the comparison of a generation's candidate.
    pub fn record_comparison(&self, generation: u32, comparison: &Comparison) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO comparisons VALUES (?, ?)";
        self.write(|db| Ok(db.execute(sql, params![generation, Json(comparison)]).map(drop)?))
    }

    /// The comparison of a generation's candidate.
    pub fn comparison(&self, generation: u32) -> Result<Option<Comparison>> {
        let sql = "SELECT * FROM comparisons WHERE generation = ?";
        self.read(|db| first(db, sql, [generation], |row| json(row, "comparison")))
    }
}
