//! Generations, their stages and their verdicts.

use std::collections::BTreeMap;
use std::time::Duration;

use rusqlite::{Connection, Row, params};
use serde::Serialize;
use yonabe_records::{EvaluatorId, NetId};

use super::column::{Id, Json, id, json, words};
use super::shards::IS_AHEAD;
use super::{Abort, Catalogue, Sql, all, first, run};
use crate::{Result, Timestamp};

words! {
    /// The part of a generation that is under way. A generation only moves forward.
    Stage {
        /// The champion plays itself.
        SelfPlay = "selfplay",
        /// The teacher labels the positions.
        Relabel = "relabel",
        /// A candidate is trained.
        Train = "train",
        /// The candidate is probed, and plays the champion.
        Gate = "gate",
        /// The champion goes to the site.
        Publish = "publish",
        /// The champion plays the anchors.
        Anchors = "anchors",
        /// Nothing is left to do.
        Done = "done",
    }
}

words! {
    /// What the gate made of a candidate.
    VerdictKind {
        /// It is the new champion.
        Promoted = "promoted",
        /// It lost the test.
        Rejected = "rejected",
        /// The games ran out before the test decided.
        Undecided = "undecided",
        /// A probe or a longer check ruled it out.
        Vetoed = "vetoed",
        /// Too many games ended in faults.
        Void = "void",
    }
}

/// The gate's decision.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Verdict {
    /// What it is.
    pub kind: VerdictKind,
    /// Why, in words.
    pub reason: String,
}

/// One turn of the loop.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Generation {
    /// Its number, from 1.
    pub number: u32,
    /// How far it has got.
    pub stage: Stage,
    /// The settings that it was made with.
    pub settings: serde_json::Value,
    /// The champion that played its games.
    pub champion: EvaluatorId,
    /// The net that it trained.
    pub candidate: Option<NetId>,
    /// What the gate made of that net.
    pub verdict: Option<Verdict>,
    /// When it began.
    pub started: Timestamp,
    /// When it reached [`Stage::Done`].
    pub finished: Option<Timestamp>,
}

/// The cost of some work, which is added to the stage that its generation is in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spent {
    /// Time on the clock that no other work has been charged with.
    pub wall: Duration,
    /// Time summed over the threads.
    pub core: Duration,
}

/// What one stage of one generation has cost.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct StageTime {
    /// The stage.
    pub stage: Stage,
    /// Seconds on the clock.
    pub wall_seconds: f64,
    /// Seconds summed over the threads.
    pub core_seconds: f64,
}

impl Catalogue {
    /// Begins the next generation, in [`Stage::SelfPlay`] and with any units that were played
    /// ahead. The last one must have finished.
    pub fn begin_generation(&self, settings: &impl Serialize) -> Result<Generation> {
        self.write(|db| {
            if let Some(Generation { number, .. }) = current(db)? {
                return Err(Abort::Conflict(format!("generation {number} has not finished")));
            }
            let values = params![
                Stage::SelfPlay,
                Json(settings),
                Id(run::begun(db)?.champion.net()),
                Timestamp::now()
            ];
            let sql = "INSERT INTO generations (stage, settings, champion, started)
                       VALUES (?, ?, ?, ?) RETURNING *";
            let generation = db.query_row(sql, values, read)?;
            let adopt = format!("UPDATE shards SET generation = ? WHERE {IS_AHEAD} AND NOT pruned");
            db.execute(&adopt, [generation.number])?;
            Ok(generation)
        })
    }

    /// Replaces a generation's settings, when a stage that is still to come will use others.
    pub fn amend_generation(&self, generation: u32, settings: &impl Serialize) -> Result<()> {
        let sql = "UPDATE generations SET settings = ? WHERE number = ?";
        self.write(|db| Ok(db.execute(sql, params![Json(settings), generation]).map(drop)?))
    }

    /// Moves a generation on to `stage`, skipping any between. [`Stage::Done`] finishes it.
    pub fn enter_stage(&self, generation: u32, stage: Stage) -> Result<()> {
        self.write(|db| enter(db, generation, stage))
    }

    /// Records the verdict, crowns a promoted candidate and moves on to `next`.
    pub fn record_verdict(&self, generation: u32, verdict: &Verdict, next: Stage) -> Result<()> {
        self.write(|db| {
            let candidate = in_stage(db, generation, Stage::Gate)?.candidate;
            let missing = || Abort::Conflict(format!("generation {generation} has no candidate"));
            let candidate = candidate.ok_or_else(missing)?;
            db.execute(
                "UPDATE generations SET verdict = ?, reason = ? WHERE number = ?",
                params![verdict.kind, verdict.reason, generation],
            )?;
            if verdict.kind == VerdictKind::Promoted {
                db.execute("UPDATE run SET champion = ?, pinned = NULL", [Id(candidate)])?;
            }
            enter(db, generation, next)
        })
    }

    /// Charges the generation's present stage with work that left nothing else to record.
    pub fn add_time(&self, generation: u32, spent: Spent) -> Result<()> {
        self.write(|db| charge(db, generation, spent))
    }

    /// The generation that has begun and not finished.
    pub fn current_generation(&self) -> Result<Option<Generation>> {
        self.read(current)
    }

    /// The generation with this number.
    pub fn generation(&self, number: u32) -> Result<Option<Generation>> {
        self.read(|db| find(db, number))
    }

    /// Every generation, oldest first.
    pub fn generations(&self) -> Result<Vec<Generation>> {
        self.read(|db| all(db, "SELECT * FROM generations ORDER BY number", [], read))
    }

    /// The last `count` generations up to number `last`, newest first.
    pub fn generations_until(&self, last: u32, count: u32) -> Result<Vec<Generation>> {
        let sql = "SELECT * FROM generations WHERE number <= ? ORDER BY number DESC LIMIT ?";
        self.read(|db| all(db, sql, [last, count], read))
    }

    /// The seconds, summed over threads, that the run had taken by the end of each generation.
    pub fn running_core_seconds(&self) -> Result<BTreeMap<u32, f64>> {
        let sql = "SELECT generation, sum(sum(core_seconds)) OVER (ORDER BY generation)
                   FROM stage_times GROUP BY generation";
        Ok(self.read(|db| all(db, sql, [], |row| row.try_into()))?.into_iter().collect())
    }

    /// Generation zero and every promoted net, oldest first.
    pub fn champions(&self) -> Result<Vec<EvaluatorId>> {
        let sql = "SELECT 0 AS number, start FROM run UNION ALL
                   SELECT number, candidate FROM generations WHERE verdict = ? ORDER BY number";
        self.read(|db| all(db, sql, [VerdictKind::Promoted], |row| id(row, 1)))
    }

    /// What the stages of one generation have cost, or with `None` those of the whole run.
    pub fn stage_times(&self, generation: Option<u32>) -> Result<Vec<StageTime>> {
        let sql = "SELECT stage, sum(wall_seconds), sum(core_seconds) FROM stage_times
                   WHERE ?1 IS NULL OR generation = ?1 GROUP BY stage";
        let read = |row: &Row| {
            let (stage, wall_seconds, core_seconds) = row.try_into()?;
            Ok(StageTime { stage, wall_seconds, core_seconds })
        };
        let mut times = self.read(|db| all(db, sql, [generation], read))?;
        times.sort_by_key(|time| time.stage);
        Ok(times)
    }
}

fn read(row: &Row) -> rusqlite::Result<Generation> {
    let verdict = Option::zip(row.get("verdict")?, row.get("reason")?);
    Ok(Generation {
        number: row.get("number")?,
        stage: row.get("stage")?,
        settings: json(row, "settings")?,
        champion: id(row, "champion")?,
        candidate: id(row, "candidate")?,
        verdict: verdict.map(|(kind, reason)| Verdict { kind, reason }),
        started: row.get("started")?,
        finished: row.get("finished")?,
    })
}

pub(super) fn current(db: &Connection) -> Sql<Option<Generation>> {
    let last = first(db, "SELECT * FROM generations ORDER BY number DESC LIMIT 1", [], read)?;
    Ok(last.filter(|generation| generation.stage != Stage::Done))
}

fn find(db: &Connection, number: u32) -> Sql<Option<Generation>> {
    first(db, "SELECT * FROM generations WHERE number = ?", [number], read)
}

fn existing(db: &Connection, number: u32) -> Sql<Generation> {
    find(db, number)?.ok_or_else(|| Abort::Conflict(format!("there is no generation {number}")))
}

pub(super) fn in_stage(db: &Connection, number: u32, expected: Stage) -> Sql<Generation> {
    match existing(db, number)? {
        generation if generation.stage == expected => Ok(generation),
        Generation { stage, .. } => {
            Err(Abort::Conflict(format!("generation {number} is at {stage}, not at {expected}")))
        }
    }
}

pub(super) fn enter(db: &Connection, number: u32, stage: Stage) -> Sql<()> {
    let from = existing(db, number)?.stage;
    if stage < from {
        return Err(Abort::Conflict(format!(
            "generation {number} cannot go back from {from} to {stage}"
        )));
    }
    db.execute(
        "UPDATE generations SET stage = ?, finished = coalesce(finished, ?) WHERE number = ?",
        params![stage, (stage == Stage::Done).then(Timestamp::now), number],
    )?;
    Ok(())
}

pub(super) fn charge(db: &Connection, number: u32, spent: Spent) -> Sql<()> {
    db.execute(
        "INSERT INTO stage_times VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE
         SET wall_seconds = wall_seconds + ?3, core_seconds = core_seconds + ?4",
        params![
            number,
            existing(db, number)?.stage,
            spent.wall.as_secs_f64(),
            spent.core.as_secs_f64()
        ],
    )?;
    Ok(())
}
