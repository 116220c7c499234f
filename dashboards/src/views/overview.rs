//! The run as a whole.

use std::collections::HashMap;

use serde::Serialize;
use yonabe_records::EvaluatorId;
use yonabe_storage::{Event, Line, Night, Rating, Result, Stage, StageTime, Status};

use super::lists::GenerationRow;
use super::now::Now;
use crate::explain::stall::{STALL, Stall};
use crate::explain::verdict::Finding;
use crate::language::{Language, say};
use crate::problems::OpenProblem;
use crate::source::Source;

const RECENT_EVENTS: u32 = 6;
const RECENT_GENERATIONS: u32 = 12;
const RECENT_NIGHTS: u32 = 7;

#[derive(Default, Serialize)]
pub struct Overview {
    pub status: Option<Status>,
    pub now: Now,
    /// The open problems, in sentences.
    pub trouble: Vec<String>,
    /// Why gains have stalled and what to change, if they have.
    pub stall: Option<Stall>,
    /// Those that the user has named, and any others that the latest night has news of.
    pub lines: Vec<Line>,
    /// The last few, newest first.
    pub nights: Vec<Night>,
    pub ratings: Vec<PlacedRating>,
    /// The last few, newest first.
    pub generations: Vec<GenerationRow>,
    pub stage_times: Vec<StageTime>,
    pub throughput: Option<Throughput>,
    pub disk_bytes: u64,
    pub events: Vec<Event>,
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

impl Overview {
    pub fn load(source: Source) -> Result<Self> {
        let (catalogue, now) = (source.catalogue, Now::load(source)?);
        let Some(status) = source.show(catalogue.status()?) else {
            return Ok(Self::before_the_run(now));
        };
        let generations = GenerationRow::load(source, source.newest, RECENT_GENERATIONS)?;
        let mut lines = catalogue.lines()?;
        lines.retain(|line| now.night.as_ref().is_none_or(|night| line.is_news_in(night)));
        Ok(Self {
            lines: source.show(lines),
            stall: stall(source, &status, &generations)?,
            nights: catalogue.nights_until(u32::MAX, RECENT_NIGHTS)?,
            ratings: placed_ratings(source, status.run.start)?,
            throughput: throughput(source, &generations)?,
            stage_times: catalogue.stage_times(None)?,
            disk_bytes: catalogue.store().bytes()?,
            events: source.events(None, RECENT_EVENTS)?,
            status: Some(status),
            generations,
            ..Self::before_the_run(now)
        })
    }

    /// All that there is to say of a run that has not begun.
    pub fn before_the_run(now: Now) -> Self {
        Self { trouble: now.problems.iter().map(sentence).collect(), now, ..Self::default() }
    }

    /// What holds the run back though nothing has failed, and what to change: a stall, or else a
    /// last verdict that has a remedy.
    pub fn advice(&self, l: Language) -> Option<(String, String)> {
        if let Some(stall) = &self.stall {
            return Some((stall.title(l), stall.remedy(l)));
        }
        let (number, finding) =
            self.generations.iter().find_map(|row| Some((row.number, row.finding?)))?;
        // Whatever made it give up is an open problem for as long as it lasts.
        let remedy = finding.remedy(l).filter(|_| finding != Finding::GivenUp)?;
        let label = finding.label(l);
        let title = say!(
            l,
            "Generation {number} could not be judged: {label}",
            "第{number}世代は判定できませんでした：{label}",
        );
        Some((title, remedy.into()))
    }

    pub fn core_hours(&self) -> f64 {
        self.stage_times.iter().fold(0.0, |sum, time| sum + time.core_seconds) / 3600.0
    }

    pub fn rating_of(&self, player: EvaluatorId) -> Option<&Rating> {
        let player = player.to_string();
        self.ratings.iter().map(|placed| &placed.rating).find(|rating| rating.player == player)
    }
}

fn sentence(OpenProblem { problem, title, .. }: &OpenProblem) -> String {
    if problem.cause.is_empty() { title.clone() } else { format!("{title}: {}", problem.cause) }
}

fn stall(source: Source, status: &Status, recent: &[GenerationRow]) -> Result<Option<Stall>> {
    let settled: Vec<_> = recent.iter().filter(|row| row.finding.is_some()).take(STALL).collect();
    let findings: Vec<_> = settled.iter().filter_map(|row| row.finding).collect();
    if findings.len() < STALL || findings.iter().any(|it| it.is_promotion()) {
        return Ok(None);
    }
    let (catalogue, last) = (source.catalogue, settled[0]);
    let champion = status.run.champion.net().map(|id| catalogue.net(id)).transpose()?.flatten();
    let since = last.number - champion.and_then(|net| net.generation).unwrap_or(0);
    let plan = catalogue.generation(last.number)?.map(|it| it.settings).unwrap_or_default();
    Ok(Some(Stall::new(since, &findings, last.counts.games, &plan["teacher"]["settings"])))
}

fn placed_ratings(source: Source, start: EvaluatorId) -> Result<Vec<PlacedRating>> {
    let catalogue = source.catalogue;
    let trained =
        catalogue.nets()?.into_iter().filter_map(|net| Some((net.id.to_string(), net.generation?)));
    let generations: HashMap<_, _> = trained.chain([(start.to_string(), 0)]).collect();
    let spent = catalogue.running_core_seconds()?;
    let place = |rating: Rating| {
        let generation = generations.get(&rating.player).copied();
        let seconds = generation.and_then(|number| spent.get(&number)).unwrap_or(&0.0);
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
