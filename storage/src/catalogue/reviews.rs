//! Games of the user's that the engine and the teacher have been through.

use std::collections::HashSet;

use rusqlite::Row;
use serde::{Deserialize, Serialize};
use yonabe_records::{Fingerprint, NetId, Shard};

use super::column::{Json, json};
use super::{Catalogue, all, imports, shards};
use crate::{EngineSide, Result, ShardEntry, ShardKind, ShardSource, Timestamp};

/// What the engine and the teacher make of one game. Scores are centipawns for the mover.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Review {
    /// The name of the game's file, without its folder.
    pub file: String,
    /// Black and White.
    pub players: [String; 2],
    /// The starting position.
    pub sfen: String,
    /// How the game ended, in words.
    pub ending: String,
    /// The engine's net.
    pub net: NetId,
    /// The teacher's name.
    pub teacher: String,
    /// Every move of the game.
    pub moves: Vec<ReviewedMove>,
    /// The blunders that the run learns from, the worst first.
    pub blunders: Vec<Blunder>,
    /// The side that the engine played. A review of the first release does not say.
    #[serde(default)]
    pub side: Option<EngineSide>,
    /// Where that side lost ground with no blunder, in the order of the game.
    #[serde(default)]
    pub slides: Vec<Slide>,
    /// How many of the game's moves make the line that it proposes, if it does.
    #[serde(default)]
    pub line_moves: Option<usize>,
}

/// Some moves of the engine's that together give away as much as a blunder.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slide {
    /// The numbers of the first and the last of them, from 1.
    pub moves: [usize; 2],
    /// The teacher's score for the engine before them and after them.
    pub cp: [i32; 2],
    /// How much of the win rate that is.
    pub loss: f64,
}

/// One move of a [`Review`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReviewedMove {
    /// The game's move, in USI.
    pub played: String,
    /// How much of the win rate, from 0 to 1, that gives away by the teacher's judgement.
    pub played_loss: Option<f64>,
    /// What the engine would do now.
    pub engine: Opinion,
    /// The same loss for the engine's choice.
    pub engine_loss: Option<f64>,
    /// How long the engine thought.
    pub milliseconds: u64,
    /// What the teacher would do, if its answer was of use.
    pub teacher: Option<Opinion>,
    /// What stands out.
    pub marks: Vec<Mark>,
}

/// What an engine makes of a position.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Opinion {
    /// A USI move, `resign` or `win`.
    pub choice: String,
    /// Its score. Beyond ±33,333 it is a mate.
    pub cp: i32,
    /// The standard deviation of the evaluations one move on, if there are enough of those.
    pub spread: Option<i32>,
}

/// Something that stands out in a [`ReviewedMove`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mark {
    /// The engine's choice is a blunder.
    Blunder,
    /// The game's move is one.
    GameBlunder,
    /// The game's move is part of a [`Slide`].
    Slide,
    /// The net can hardly tell the moves apart, though the teacher can.
    Saturated,
    /// The engine's choice came from its book, with no search.
    Book,
}

impl Mark {
    /// The mark in a word or two.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Blunder => "blunder",
            Self::GameBlunder => "game blunder",
            Self::Slide => "slide",
            Self::Saturated => "saturated",
            Self::Book => "book",
        }
    }
}

/// A bad move, to be learnt from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Blunder {
    /// The position before it.
    pub sfen: String,
    /// The move, in USI.
    #[serde(rename = "move")]
    pub mv: String,
}

/// A review that the run keeps.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ReviewEntry {
    /// Its number, from 1.
    pub id: u32,
    /// When it was made.
    pub time: Timestamp,
    /// What it found.
    #[serde(flatten)]
    pub review: Review,
}

impl Catalogue {
    /// Keeps a review and returns its number. `lesson` has the positions that are to be labelled
    /// for its sake, and waits for the next generation unless the run has had it before.
    pub fn record_review(&self, review: &Review, lesson: &Shard) -> Result<u32> {
        let fingerprint = Fingerprint::of(&lesson.encode());
        self.write(|db| {
            if !imports::is_known(db, fingerprint)? {
                self.insert_import(db, ShardSource::Review, lesson, &[fingerprint])?;
            }
            let sql = "INSERT INTO reviews (time, review) VALUES (?, ?) RETURNING id";
            Ok(db.query_row(sql, (Timestamp::now(), Json(review)), |row| row.get(0))?)
        })
    }

    /// The last `count` reviews up to number `last`, newest first.
    pub fn reviews_until(&self, last: u32, count: u32) -> Result<Vec<ReviewEntry>> {
        let read = |row: &Row| {
            Ok(ReviewEntry {
                id: row.get("id")?,
                time: row.get("time")?,
                review: json(row, "review")?,
            })
        };
        let sql = "SELECT * FROM reviews WHERE id <= ? ORDER BY id DESC LIMIT ?";
        self.read(|db| all(db, sql, [last, count], read))
    }

    /// The newest `count` blunders of the reviews up to number `last`, one for each position.
    pub fn blunders(&self, last: u32, count: usize) -> Result<Vec<Blunder>> {
        let sql = "SELECT value FROM reviews, json_each(review, '$.blunders') WHERE reviews.id <= ?
            ORDER BY reviews.id DESC, key";
        let mut blunders: Vec<Blunder> =
            self.read(|db| all(db, sql, [last], |row| json(row, "value")))?;
        let mut seen = HashSet::new();
        blunders.retain(|blunder| seen.insert(blunder.sfen.clone()));
        blunders.truncate(count);
        Ok(blunders)
    }

    /// The reviews' shards that have been labelled, oldest first.
    pub fn lessons(&self) -> Result<Vec<ShardEntry>> {
        self.read(|db| {
            shards::kept(db, "source = ? AND kind = ?", (ShardSource::Review, ShardKind::Labels))
        })
    }
}
