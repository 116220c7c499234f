//! The latest fit of ratings to the anchor matches.

use rusqlite::{Row, params};
use serde::Serialize;

use super::column::real;
use super::{Catalogue, all, first};
use crate::Result;

/// A player's fitted strength.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Rating {
    /// The player, named as in its matches.
    pub player: String,
    /// Its Elo above generation zero.
    pub elo: f64,
    /// Half the width of the 95% interval.
    pub elo_error: f64,
    /// The games that it has in the fit.
    pub games: u64,
    /// Its Elo on the ladder that all runs share, if games link it to that.
    pub ladder_elo: Option<f64>,
    /// Half the width of that one's 95% interval.
    pub ladder_error: Option<f64>,
}

impl Catalogue {
    /// Replaces all ratings with those of a new fit.
    pub fn replace_ratings(&self, ratings: &[Rating]) -> Result<()> {
        self.write(|db| {
            db.execute("DELETE FROM ratings", [])?;
            let mut insert = db.prepare("INSERT INTO ratings VALUES (?, ?, ?, ?, ?, ?)")?;
            for Rating { player, elo, elo_error, games, ladder_elo, ladder_error } in ratings {
                insert.execute(params![player, elo, elo_error, games, ladder_elo, ladder_error])?;
            }
            Ok(())
        })
    }

    /// Every rating, weakest first.
    pub fn ratings(&self) -> Result<Vec<Rating>> {
        self.read(|db| all(db, "SELECT * FROM ratings ORDER BY elo, player", [], read))
    }

    /// One player's, if it has one.
    pub fn rating(&self, player: &str) -> Result<Option<Rating>> {
        self.read(|db| first(db, "SELECT * FROM ratings WHERE player = ?", [player], read))
    }
}

fn read(row: &Row) -> rusqlite::Result<Rating> {
    Ok(Rating {
        player: row.get("player")?,
        elo: real(row, "elo")?,
        elo_error: real(row, "elo_error")?,
        games: row.get("games")?,
        ladder_elo: row.get("ladder_elo")?,
        ladder_error: row.get("ladder_error")?,
    })
}
