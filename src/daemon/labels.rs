//! From the champion to labels: the self-play and relabel stages.

use std::sync::Mutex;
use std::time::Instant;

use indicatif::HumanCount;
use yonabe_relabel::Summary;
use yonabe_selfplay::{Unit, play_unit};
use yonabe_storage::{Generation, Severity, ShardKind};

use super::Daemon;
use super::planning::Recipe;

impl Daemon {
    pub(super) fn self_play(&self, generation: &Generation) -> anyhow::Result<()> {
        let Recipe { size, costs, diet, .. } = Recipe::of(generation)?;
        let (number, champion) = (generation.number, generation.champion);
        let done = self.catalogue().shards(number)?;
        let units: Vec<_> =
            (0..size.units).filter(|&unit| done.iter().all(|shard| shard.unit != unit)).collect();

        let evaluator = self.store().evaluator(champion)?;
        let seed = self.seed.derive("selfplay", number.into());
        let games = units.iter().map(|&unit| u64::from(size.games_in(unit))).sum();
        let meter = self.meter(generation, Some(games), "games");
        let (threads, started) = (self.config.threads(), Instant::now());
        let played = done.iter().map(|shard| shard.counts.games).sum();
        let allowance = costs.zip(self.time_for_learning()?);
        let allowance = allowance.map(|(costs, time)| costs.time_for_play(time, played, threads));
        let is_in_time = || allowance.is_none_or(|allowance| started.elapsed() < allowance);
        let left_out = self.run_units(
            &units,
            threads.get(),
            |has_room| has_room && is_in_time(),
            |&unit, cancel| {
                let (settings, games) = (diet.selfplay.clone(), size.games_in(unit));
                let unit = Unit { settings, games, seed: seed.derive("unit", unit.into()) };
                Ok(play_unit(&unit, &evaluator, champion, &meter, cancel)?)
            },
            |&unit, shard, spent| {
                self.catalogue().record_positions(number, unit, shard, spent).map(drop)
            },
        )?;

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
        let mut shards = self.catalogue().shards(number)?;
        shards.retain(|shard| shard.kind == ShardKind::Positions);

        let total = Mutex::new(Summary::default());
        let positions = shards.iter().map(|shard| shard.counts.records).sum();
        let meter = self.meter(generation, Some(positions), "positions");
        let outcome = self.run_units(
            &shards,
            self.config.teachers(),
            |_| true,
            |entry, cancel| {
                let (shard, summary) =
                    self.teachers.label(&self.store().shard(entry.id)?, &meter, cancel)?;
                *total.lock().expect("adding does not panic") += summary;
                Ok(shard)
            },
            |entry, shard, spent| {
                self.catalogue().record_labels(number, entry.unit, shard, spent).map(drop)
            },
        );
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
}
