//! From the champion to labels: the self-play and relabel stages.

use std::sync::Mutex;
use std::time::Instant;

use indicatif::HumanCount;
use yonabe_gate::Cast;
use yonabe_relabel::{Settings, Summary};
use yonabe_selfplay::{Starts, Unit};
use yonabe_storage::{EvaluatorId, Generation, Severity, ShardKind};

use super::Daemon;
use super::planning::Plan;
use super::units::Batch;
use crate::work::{Appointment, Work};

/// Self-play starts from this many of the newest blunders.
const BLUNDERS: usize = 100;

impl Daemon {
    pub(super) fn self_play(&self, generation: &Generation) -> anyhow::Result<()> {
        let Plan { size, costs, diet, reviews, .. } = Plan::of(generation)?;
        let (number, champion) = (generation.number, generation.champion);
        let done = self.catalogue().shards(number)?;
        let units: Vec<_> =
            (0..size.units).filter(|&unit| done.iter().all(|shard| shard.unit != unit)).collect();

        let sfens = self.catalogue().blunders(reviews, BLUNDERS)?.into_iter().map(|it| it.sfen);
        let starts = Starts { sfens: sfens.collect(), share: self.config.review.selfplay_share };
        let seed = self.seed.derive("selfplay", number.into());
        let games = units.iter().map(|&unit| u64::from(size.games_in(unit))).sum();
        let meter = self.meter(generation, Some(games), "games");
        let (threads, started) = (self.config.threads(), Instant::now());
        let played = done.iter().map(|shard| shard.counts.games).sum();
        let allowance = costs.zip(self.time_for_learning()?);
        let allowance = allowance.map(|(costs, time)| costs.time_for_play(time, played, threads));
        let is_in_time = || allowance.is_none_or(|allowance| started.elapsed() < allowance);
        let work = |&unit: &u32| {
            let usual = Unit::new(
                diet.selfplay.clone(),
                size.games_in(unit),
                seed.derive("unit", unit.into()),
            );
            Work::SelfPlay { unit: Unit { starts: starts.clone(), ..usual }, player: champion }
        };
        let left_out = self.run_units(&Batch {
            units: &units.iter().map(work).collect::<Vec<_>>(),
            cast: &self.cast_of(champion)?,
            progress: &meter,
            wants_more: &|has_room| has_room && is_in_time(),
            record: &|index, shard, _, spent| {
                self.catalogue().record_positions(number, units[index], shard, spent).map(drop)
            },
        })?;

        let counts = self.catalogue().generation_counts(number)?;
        let (games, positions) = (HumanCount(counts.games), HumanCount(counts.records));
        tracing::info!("generation {number}: {games} games gave {positions} positions");
        if left_out > 0 {
            let limit = if is_in_time() { "disk budget" } else { "time left" };
            let message = format!("self-play stopped at {games} games, to keep to the {limit}");
            self.announce(Severity::Info, Some(number), &message);
        }
        let faults = counts.games - counts.black_wins - counts.white_wins - counts.draws;
        if faults > 0 {
            let message =
                format!("{faults} games ended in a fault of our own engine, and gave no positions");
            self.announce(Severity::Warning, Some(number), &message);
        }
        Ok(())
    }

    pub(super) fn relabel(&self, generation: &Generation) -> anyhow::Result<()> {
        let number = generation.number;
        self.take_up_imports(number)?;
        let mut shards = self.catalogue().shards(number)?;
        shards.retain(|shard| shard.kind == ShardKind::Positions);

        let total = Mutex::new(Summary::default());
        let positions = shards.iter().map(|shard| shard.counts.records).sum();
        let meter = self.meter(generation, Some(positions), "positions");
        let search_share = Some(Plan::of(generation)?.diet.search_share);
        let teacher = Appointment {
            settings: Settings { search_share, ..self.config.teacher.clone() },
            student: generation.champion,
            info: self.teachers.info().clone(),
        };
        let run = std::path::absolute(self.store().dir())?;
        let work = |shard| Work::Relabel { run: run.clone(), shard, teacher: teacher.clone() };
        let outcome = self.run_units(&Batch {
            units: &shards.iter().map(|entry| work(entry.id)).collect::<Vec<_>>(),
            cast: &self.cast_of(generation.champion)?,
            progress: &meter,
            wants_more: &|_| true,
            record: &|index, shard, summary, spent| {
                *total.lock().expect("adding does not panic") += summary;
                self.catalogue().record_labels(number, shards[index].unit, shard, spent).map(drop)
            },
        });
        self.teachers.rest();

        let total = total.into_inner()?;
        let (labels, unusable) = (HumanCount(total.labels()), HumanCount(total.unusable));
        tracing::info!(
            "generation {number}: {labels} labels; {unusable} answers were no use as one"
        );
        if total.restarts > 0 {
            let Summary { restarts, set_aside, .. } = total;
            let message = format!(
                "the teacher failed {restarts} times, and {set_aside} positions were set aside"
            );
            self.announce(Severity::Warning, Some(number), &message);
        }
        outcome.map(drop)
    }

    fn take_up_imports(&self, generation: u32) -> anyhow::Result<()> {
        let shards = self.catalogue().take_up_imports(generation)?;
        let labels: u64 = shards.iter().map(|shard| shard.counts.labels()).sum();
        let positions = shards.iter().map(|shard| shard.counts.records).sum::<u64>() - labels;
        if positions > 0 {
            let message =
                format!("took up {} imported and reviewed positions", HumanCount(positions));
            self.announce(Severity::Info, Some(generation), &message);
        }
        if labels > 0 {
            let message = format!(
                "took up {} imported labels, which will be trained on together with the teacher's",
                HumanCount(labels)
            );
            self.announce(Severity::Warning, Some(generation), &message);
        }
        Ok(())
    }

    fn cast_of(&self, id: EvaluatorId) -> anyhow::Result<Cast> {
        Ok(Cast { evaluators: [(id, self.store().evaluator(id)?)].into(), ..Cast::default() })
    }
}
