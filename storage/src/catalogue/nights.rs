//! Nights. A night is a window of the schedule or, with no schedule, one start of the loop.

use std::collections::BTreeMap;
use std::fmt;

use rusqlite::{Connection, Row, params};
use serde::Serialize;
use yonabe_records::{EvaluatorId, NetId};

use super::column::{Id, id};
use super::publications::OWN_SITE;
use super::{Catalogue, Sql, all, first};
use crate::{Result, Timestamp, VerdictKind};

/// What one night did. A generation counts for the night in which it got its verdict.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Night {
    /// Its number, from 1.
    pub number: u32,
    /// When its work began.
    pub started: Timestamp,
    /// `None` while it goes on, and after a kill until the next start.
    pub ended: Option<Timestamp>,
    /// The number that its first generation has, or would have had.
    pub first_generation: u32,
    /// How many generations got a verdict, or were given up.
    pub generations: u32,
    /// How many candidates were promoted.
    pub promotions: u32,
    /// How many got each verdict.
    pub verdicts: BTreeMap<VerdictKind, u32>,
    /// The champion that it began with.
    pub first_champion: EvaluatorId,
    /// The one that it ended with, or has now.
    pub last_champion: EvaluatorId,
    /// The last champion's lead in direct games against the first. It is 0 with no promotion, and
    /// `None` until those games have been played.
    pub elo: Option<f64>,
    /// Half the width of its 95% interval.
    pub elo_error: Option<f64>,
    /// How many such games there were.
    pub games: u64,
    /// Each target that one of its candidates has gone live on, with the last that did.
    pub went_live: BTreeMap<String, NetId>,
}

/// The night in a line, for `status`, the log and the webhook.
impl fmt::Display for Night {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { generations, games, .. } = self;
        let given_up = generations - self.verdicts.values().sum::<u32>();
        let verdicts = self.verdicts.iter().map(|(kind, count)| format!("{count} {kind}"));
        let counts: Vec<_> =
            verdicts.chain((given_up > 0).then(|| format!("{given_up} given up"))).collect();
        match generations {
            0 => write!(f, "no generation got its verdict"),
            1 => write!(f, "1 generation ({})", counts.join(", ")),
            _ => write!(f, "{generations} generations ({})", counts.join(", ")),
        }?;
        match self.elo.zip(self.elo_error) {
            _ if self.promotions == 0 => write!(f, "; the champion is unchanged"),
            Some((elo, error)) => write!(f, "; {elo:+.0} ± {error:.0} Elo in {games} direct games"),
            None => write!(f, "; the gain has not been measured"),
        }?;
        self.went_live.iter().try_for_each(|(target, net)| match target.as_str() {
            // No visitor gets it from there, and it may yet wait for approval.
            OWN_SITE => write!(f, "; {} is on the run's own site", net.short()),
            _ => write!(f, "; {} went live on {target}", net.short()),
        })
    }
}

/// A generation has been judged, or was given up.
const IS_SETTLED: &str = "(verdict NOT NULL OR finished NOT NULL)";

impl Catalogue {
    /// Begins a night. If the latest was in the window that closes at `window_closes`, in seconds
    /// since 1970, that night goes on instead.
    pub fn begin_night(&self, window_closes: Option<i64>) -> Result<()> {
        let resume = "UPDATE nights SET ended = NULL
                      WHERE number = (SELECT max(number) FROM nights) AND window_closes = ?";
        let begin = format!(
            "INSERT INTO nights (started, window_closes, after_generation)
             SELECT ?, ?, coalesce(max(number), 0) FROM generations WHERE {IS_SETTLED}"
        );
        self.write(|db| {
            if db.execute(resume, [window_closes])? == 0 {
                db.execute(&begin, params![Timestamp::now(), window_closes])?;
            }
            Ok(())
        })
    }

    /// Ends the night that has not ended, if there is one, and returns it. With no `time`, as
    /// after a kill, it ended when it last began or finished a generation.
    pub fn end_night(&self, time: Option<Timestamp>) -> Result<Option<Night>> {
        let sql = "UPDATE nights SET ended = max(started, coalesce(
                       ?, (SELECT max(coalesce(finished, started)) FROM generations), 0))
                   WHERE ended IS NULL RETURNING number";
        self.write(|db| match first(db, sql, [time], |row| row.get(0))? {
            Some(number) => Ok(select(db, "number = ?1", number, 1)?.pop()),
            None => Ok(None),
        })
    }

    /// How many nights have begun.
    pub fn night_count(&self) -> Result<u32> {
        self.read(|db| Ok(db.query_row("SELECT count(*) FROM nights", [], |row| row.get(0))?))
    }

    /// The last `count` nights up to number `last`, newest first.
    pub fn nights_until(&self, last: u32, count: u32) -> Result<Vec<Night>> {
        self.read(|db| select(db, "number <= ?1", last, count))
    }

    /// The night in which the champion was promoted.
    pub fn champions_night(&self) -> Result<Option<Night>> {
        let sql = "SELECT coalesce(max(number), 0) FROM generations WHERE verdict = 'promoted'";
        self.read(|db| {
            let generation = db.query_row(sql, [], |row| row.get(0))?;
            Ok(select(db, "after_generation < ?1", generation, 1)?.pop())
        })
    }

    /// Records how a night's last champion has done against its first.
    pub fn record_gain(&self, night: &Night, elo: f64, elo_error: f64, games: u64) -> Result<()> {
        let sql =
            "UPDATE nights SET (measured, elo, elo_error, games) = (?, ?, ?, ?) WHERE number = ?";
        let values = params![Id(night.last_champion.net()), elo, elo_error, games, night.number];
        self.write(|db| Ok(db.execute(sql, values).map(drop)?))
    }
}

fn select(db: &Connection, condition: &str, value: u32, count: u32) -> Sql<Vec<Night>> {
    let champion_after = |generation: &str| {
        format!(
            "coalesce((SELECT candidate FROM generations WHERE verdict = 'promoted'
                       AND number <= {generation} ORDER BY number DESC), (SELECT start FROM run))"
        )
    };
    let (old, new) = (champion_after("after_generation"), champion_after("last_generation"));
    let sql = format!(
        "WITH spans AS (
             SELECT *, lead(after_generation, 1, 1 << 32) OVER (ORDER BY number) AS last_generation
             FROM nights)
         SELECT *, {old} AS first_champion, {new} AS last_champion
         FROM (SELECT * FROM spans WHERE {condition} ORDER BY number DESC LIMIT ?2)"
    );
    all(db, &sql, [value, count], |row| read(db, row))
}

fn read(db: &Connection, row: &Row) -> rusqlite::Result<Night> {
    let span: (u32, i64) = (row.get("after_generation")?, row.get("last_generation")?);
    let sql = format!(
        "SELECT verdict, count(*) FROM generations
         WHERE number > ? AND number <= ? AND {IS_SETTLED} GROUP BY verdict"
    );
    let counts: Vec<(Option<VerdictKind>, u32)> = db
        .prepare_cached(&sql)?
        .query_map(span, |row| row.try_into())?
        .collect::<Result<_, _>>()?;
    let verdicts: BTreeMap<_, _> =
        counts.iter().filter_map(|&(kind, count)| Some((kind?, count))).collect();
    let sql = "SELECT target, net, max(id) FROM publications WHERE failure IS NULL AND net IN
                   (SELECT candidate FROM generations WHERE number > ? AND number <= ?)
               GROUP BY target";
    let went_live = (db.prepare_cached(sql)?)
        .query_map(span, |row| Ok((row.get(0)?, id(row, 1)?)))?
        .collect::<Result<_, _>>()?;

    let (first_champion, last_champion) = (id(row, "first_champion")?, id(row, "last_champion")?);
    let measured = id::<Option<NetId>>(row, "measured")?.map(EvaluatorId::from);
    let (elo, elo_error, games) = if first_champion == last_champion {
        (Some(0.0), Some(0.0), 0)
    } else if measured == Some(last_champion) {
        (row.get("elo")?, row.get("elo_error")?, row.get("games")?)
    } else {
        (None, None, 0)
    };
    Ok(Night {
        number: row.get("number")?,
        started: row.get("started")?,
        ended: row.get("ended")?,
        first_generation: span.0 + 1,
        generations: counts.iter().map(|(_, count)| count).sum(),
        promotions: verdicts.get(&VerdictKind::Promoted).copied().unwrap_or(0),
        verdicts,
        first_champion,
        last_champion,
        elo,
        elo_error,
        games,
        went_live,
    })
}
