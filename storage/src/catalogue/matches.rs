//! Matches, kept up to date unit by unit so that they can resume.

use rusqlite::{Connection, Row, params};
use serde::{Deserialize, Serialize};
use yonabe_records::json_real;

use super::column::{Json, json, words};
use super::shards::{self, MatchId, Owner};
use super::{Abort, Catalogue, Sql, all, first, generations};
use crate::{Recorded, Result, Spent, StoredShard, Timestamp};

words! {
    /// Why a match is played.
    Purpose {
        /// To decide a promotion.
        Gate = "gate",
        /// To check a promotion with longer searches.
        Check = "check",
        /// To rate a champion.
        Anchor = "anchor",
        /// To earn the place of a net from elsewhere on a site.
        Challenge = "challenge",
        /// To decide whether an opening book is adopted.
        Book = "book",
        /// To see whether a candidate is better in a line.
        Line = "line",
        /// To see whether such a candidate is no worse in general.
        Parity = "parity",
        /// To score a champion in a line.
        LineScore = "line_score",
    }
}

words! {
    /// Why a match ended.
    Conclusion {
        /// The test accepted the first side's lead.
        Accepted = "accepted",
        /// The test rejected it.
        Rejected = "rejected",
        /// All the games were played.
        AllPlayed = "all_played",
        /// No unused opening is left.
        OutOfOpenings = "out_of_openings",
        /// The time allowance is spent.
        OutOfTime = "out_of_time",
        /// There were too many faults for the results to mean anything.
        Void = "void",
        /// An outside engine did not start.
        NoEngine = "no_engine",
    }
}

impl Conclusion {
    /// The same as a clause.
    pub const fn in_words(self) -> &'static str {
        match self {
            Self::Accepted => "the test accepted the lead",
            Self::Rejected => "the test rejected the lead",
            Self::AllPlayed => "all games were played",
            Self::OutOfOpenings => "the openings ran out",
            Self::OutOfTime => "the time allowance was spent",
            Self::Void => "too many faults made the match void",
            Self::NoEngine => "an engine did not start",
        }
    }
}

/// What a match is, as opposed to how it is going.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Pairing {
    /// The generation that it is part of.
    pub generation: Option<u32>,
    /// Why it is played.
    pub purpose: Purpose,
    /// The player from whose view results are given: an evaluator's text, or an engine's name.
    pub first: String,
    /// Its opponent.
    pub second: String,
    /// The line that it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
}

/// How a match is going, from the first player's view.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Standing {
    /// Pairs of games by their score, from two losses to two wins.
    pub pairs: [u64; 5],
    /// Games won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost.
    pub losses: u64,
    /// Games that ended in a fault.
    pub faults: u64,
    /// Pairs that were left out for repeating a game of an earlier pair.
    pub duplicate_pairs: u64,
    /// The estimated difference in Elo.
    pub elo: Option<f64>,
    /// Half the width of its 95% interval.
    pub elo_error: Option<f64>,
    /// The log-likelihood ratio along the way, in a sequential test.
    pub llr_path: Vec<LlrPoint>,
    /// The ratios at which that test rejects and accepts.
    pub llr_bounds: Option<(f64, f64)>,
    /// How the match ended; `None` while it goes on.
    pub conclusion: Option<Conclusion>,
}

/// A point on a sequential test's path.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LlrPoint {
    /// The pairs counted so far.
    pub pairs: u64,
    /// The log-likelihood ratio after them.
    #[serde(deserialize_with = "json_real")]
    pub llr: f64,
}

/// A match, finished or not.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Match {
    /// Its number.
    pub id: MatchId,
    /// What it is.
    #[serde(flatten)]
    pub pairing: Pairing,
    /// The settings of both sides, as they were at its start.
    pub settings: serde_json::Value,
    /// When it began.
    pub started: Timestamp,
    /// How many units it has counted, including any whose shard was later set aside.
    pub units: u32,
    /// How it is going.
    #[serde(flatten)]
    pub standing: Standing,
}

const SELECT: &str =
    "SELECT *, (SELECT count(*) FROM shards WHERE match_id = matches.id) AS units FROM matches";

impl Catalogue {
    /// Begins a match, or returns the one that its generation already has for this pairing.
    ///
    /// A match that resumes keeps the settings that it began with. A match outside any generation
    /// is always new.
    pub fn begin_match(&self, pairing: &Pairing, settings: &impl Serialize) -> Result<Match> {
        let Pairing { generation, purpose, first: a, second: b, line } = pairing;
        self.write(|db| {
            let sql = format!(
                "{SELECT} WHERE (generation, purpose, first, second) = (?, ?, ?, ?) AND line IS ?"
            );
            if let Some(begun) = first(db, &sql, params![generation, purpose, a, b, line], read)? {
                return Ok(begun);
            }
            let sql =
                "INSERT INTO matches (generation, purpose, first, second, line, settings, started)
                       VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING *, 0 AS units";
            let values = params![generation, purpose, a, b, line, Json(settings), Timestamp::now()];
            Ok(db.query_row(sql, values, read)?)
        })
    }

    /// Records the games of one unit, together with the standing that includes them.
    pub fn record_match_unit(
        &self,
        id: MatchId,
        unit: u32,
        shard: &StoredShard,
        standing: &Standing,
        spent: Spent,
    ) -> Result<Recorded> {
        self.record(shard, |db| {
            let generation = existing(db, id)?.pairing.generation;
            let recorded = shards::insert(db, Owner::Match(id), unit, shard)?;
            if recorded == Recorded::Now {
                update(db, id, standing)?;
                generation.map(|number| generations::charge(db, number, spent)).transpose()?;
            }
            Ok((recorded, None))
        })
    }

    /// Replaces a match's standing when there are no new games, as when its time has run out.
    pub fn update_match(&self, id: MatchId, standing: &Standing) -> Result<()> {
        self.write(|db| existing(db, id).and_then(|_| update(db, id, standing)))
    }

    /// A generation's matches, oldest first.
    pub fn matches(&self, generation: u32) -> Result<Vec<Match>> {
        let sql = format!("{SELECT} WHERE generation = ? ORDER BY id");
        self.read(|db| all(db, &sql, [generation], read))
    }

    /// All of the run's matches with one purpose, oldest first.
    pub fn matches_for(&self, purpose: Purpose) -> Result<Vec<Match>> {
        let sql = format!("{SELECT} WHERE purpose = ? ORDER BY id");
        self.read(|db| all(db, &sql, [purpose], read))
    }

    /// All of the run's matches about one line, oldest first.
    pub fn line_matches(&self, line: u32) -> Result<Vec<Match>> {
        let sql = format!("{SELECT} WHERE line = ? ORDER BY id");
        self.read(|db| all(db, &sql, [line], read))
    }
}

fn existing(db: &Connection, MatchId(id): MatchId) -> Sql<Match> {
    let found = first(db, &format!("{SELECT} WHERE id = ?"), [id], read)?;
    found.ok_or_else(|| Abort::Conflict(format!("there is no match {id}")))
}

fn update(db: &Connection, id: MatchId, standing: &Standing) -> Sql<()> {
    let Standing { pairs, wins, draws, losses, faults, duplicate_pairs, elo, elo_error, .. } =
        standing;
    let (lower, upper) = standing.llr_bounds.unzip();
    db.execute(
        "UPDATE matches SET pairs = ?, wins = ?, draws = ?, losses = ?, faults = ?, duplicate_pairs = ?,
             elo = ?, elo_error = ?, llr_path = ?, llr_lower = ?, llr_upper = ?, conclusion = ?
         WHERE id = ?",
        params![
            Json(pairs),
            wins,
            draws,
            losses,
            faults,
            duplicate_pairs,
            elo,
            elo_error,
            Json(&standing.llr_path),
            lower,
            upper,
            standing.conclusion,
            id.0,
        ],
    )?;
    Ok(())
}

fn read(row: &Row) -> rusqlite::Result<Match> {
    Ok(Match {
        id: MatchId(row.get("id")?),
        pairing: Pairing {
            generation: row.get("generation")?,
            purpose: row.get("purpose")?,
            first: row.get("first")?,
            second: row.get("second")?,
            line: row.get("line")?,
        },
        settings: json(row, "settings")?,
        started: row.get("started")?,
        units: row.get("units")?,
        standing: Standing {
            pairs: json(row, "pairs")?,
            wins: row.get("wins")?,
            draws: row.get("draws")?,
            losses: row.get("losses")?,
            faults: row.get("faults")?,
            duplicate_pairs: row.get("duplicate_pairs")?,
            elo: row.get("elo")?,
            elo_error: row.get("elo_error")?,
            llr_path: json(row, "llr_path")?,
            llr_bounds: Option::zip(row.get("llr_lower")?, row.get("llr_upper")?),
            conclusion: row.get("conclusion")?,
        },
    })
}
