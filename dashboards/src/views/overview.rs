//! The run as a whole.

use std::collections::HashMap;

use serde::Serialize;
use yonabe_cluster::Queue;
use yonabe_records::EvaluatorId;
use yonabe_storage::{
    Activity, Event, LiveStatus, Rating, Result, Severity, Stage, StageProgress, StageTime, State,
    Status,
};

use super::{GenerationRow, stall};
use crate::source::Source;

const RECENT_EVENTS: u32 = 6;
const RECENT_GENERATIONS: u32 = 12;
/// Trouble is news for this many generations.
const TROUBLE_LASTS: u32 = 3;

/// The default is a run that has not begun.
#[derive(Default, Serialize)]
pub struct Overview {
    pub status: Option<Status>,
    pub now: Now,
    /// What is wrong, or lately was, in sentences.
    pub trouble: Vec<String>,
    /// Why gains have stalled and what to change, if they have.
    pub stall: Option<String>,
    pub ratings: Vec<PlacedRating>,
    /// The last few, newest first.
    pub generations: Vec<GenerationRow>,
    pub stage_times: Vec<StageTime>,
    pub throughput: Option<Throughput>,
    pub disk_bytes: u64,
    pub events: Vec<Event>,
}

/// What is going on this second.
#[derive(Default, Serialize)]
pub struct Now {
    /// The unfinished generation, and its stage.
    pub generation: Option<(u32, Stage)>,
    pub daemon: Option<Activity>,
    pub headway: Option<StageProgress>,
    pub cluster: Option<Queue>,
}

#[derive(Serialize)]
pub struct PlacedRating {
    /// The generation that trained the player, or 0 if the run started from it. An anchor from
    /// outside the run has none.
    pub generation: Option<u32>,
    /// What the run had taken by the end of that generation.
    pub core_hours: f64,
    #[serde(flatten)]
    pub rating: Rating,
}

/// A second of each stage on the clock, in the last generation that trained a net.
#[derive(Serialize)]
pub struct Throughput {
    pub games: f64,
    pub labels: f64,
    pub positions: f64,
}

impl Now {
    pub fn load(source: Source) -> Result<Self> {
        let live = LiveStatus::new(source.catalogue.store().dir());
        let mut daemon = live.activity()?;
        daemon.iter_mut().for_each(|daemon| source.screen(&mut daemon.reason));
        let generation = source.catalogue.current_generation()?.map(|it| (it.number, it.stage));
        let (headway, cluster) =
            if source.is_public { (None, None) } else { (live.progress()?, live.queue()?) };
        Ok(Self { generation, daemon, headway, cluster })
    }
}

impl Overview {
    pub fn load(source: Source) -> Result<Self> {
        let catalogue = source.catalogue;
        let Some(mut status) = catalogue.status()? else { return Ok(Self::default()) };
        status.current = status.current.map(|it| source.screen_generation(it));
        status.teacher.iter_mut().for_each(|name| source.screen(name));
        let now = Now::load(source)?;
        let generations = GenerationRow::load(source, source.newest, RECENT_GENERATIONS)?;
        Ok(Self {
            trouble: trouble(source, &now)?,
            stall: stall::advice(&catalogue.generations_until(source.newest, stall::MEMORY)?),
            ratings: placed_ratings(source, status.run.start)?,
            throughput: throughput(source, &generations)?,
            stage_times: catalogue.stage_times(None)?,
            disk_bytes: catalogue.store().bytes()?,
            events: source.screen_events(catalogue.events(None, RECENT_EVENTS)?),
            status: Some(status),
            now,
            generations,
        })
    }

    pub fn rating_of(&self, player: EvaluatorId) -> Option<&Rating> {
        let player = player.to_string();
        self.ratings.iter().map(|placed| &placed.rating).find(|rating| rating.player == player)
    }
}

fn trouble(source: Source, now: &Now) -> Result<Vec<String>> {
    let catalogue = source.catalogue;
    let killed = now.daemon.iter().filter(|daemon| daemon.state == State::Killed);
    let mut trouble: Vec<_> =
        killed.map(|daemon| format!("The daemon has gone: {}", daemon.reason)).collect();

    let since =
        catalogue.generations_until(source.newest, TROUBLE_LASTS)?.pop().map(|it| it.started);
    let is_recent = |event: &Event| source.newest <= TROUBLE_LASTS || Some(event.time) >= since;
    let recent =
        catalogue.events_from(Severity::Warning, RECENT_EVENTS)?.into_iter().filter(is_recent);
    if let Some(event) = recent.rev().max_by_key(|event| event.severity) {
        trouble.push(format!("The latest {}: {}", event.severity, event.message));
    }
    for delivery in catalogue.deliveries()?.iter().filter(|delivery| delivery.failures > 0) {
        let failure = catalogue.last_publication(&delivery.target)?.and_then(|it| it.failure);
        let is_untold = |failure: &String| !trouble.iter().any(|told| told.contains(failure));
        let told = failure
            .filter(is_untold)
            .map(|it| format!("Not published to {}: {it}", delivery.target));
        trouble.extend(told);
    }
    trouble.iter_mut().for_each(|sentence| source.screen(sentence));
    Ok(trouble)
}

fn placed_ratings(source: Source, start: EvaluatorId) -> Result<Vec<PlacedRating>> {
    let catalogue = source.catalogue;
    let trained =
        catalogue.nets()?.into_iter().filter_map(|net| Some((net.id.to_string(), net.generation?)));
    let generations: HashMap<_, _> = trained.chain([(start.to_string(), 0)]).collect();
    let spent = catalogue.running_core_seconds()?;
    let place = |mut rating: Rating| {
        let generation = generations.get(&rating.player).copied();
        let seconds = generation.and_then(|number| spent.get(&number)).unwrap_or(&0.0);
        source.screen(&mut rating.player);
        PlacedRating { generation, core_hours: seconds / 3600.0, rating }
    };
    let mut ratings: Vec<_> = catalogue.ratings()?.into_iter().map(place).collect();
    ratings.sort_by_key(|placed| placed.generation);
    Ok(ratings)
}

fn throughput(source: Source, recent: &[GenerationRow]) -> Result<Option<Throughput>> {
    for GenerationRow { number, counts, .. } in recent {
        let Some(training) = source.catalogue.training(*number)? else { continue };
        let times = source.catalogue.stage_times(Some(*number))?;
        let rate = |count: u64, stage| {
            let time = times.iter().find(|time| time.stage == stage && time.wall_seconds > 0.0);
            time.map_or(0.0, |time| count as f64 / time.wall_seconds)
        };
        return Ok(Some(Throughput {
            games: rate(counts.games, Stage::SelfPlay),
            labels: rate(counts.labels(), Stage::Relabel),
            positions: rate(training.positions, Stage::Train),
        }));
    }
    Ok(None)
}
