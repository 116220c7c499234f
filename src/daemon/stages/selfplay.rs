//! The champion plays itself.

use std::time::Instant;

use indicatif::HumanCount;
use yonabe_gate::Assets;
use yonabe_selfplay::{Starts, Unit};
use yonabe_storage::{Generation, Severity, Subject};

use crate::daemon::context::Context;
use crate::daemon::plan::Plan;
use crate::daemon::units::Batch;
use crate::work::Work;

/// Self-play starts from this many of the newest blunders.
const BLUNDERS: usize = 100;

/// Plays fewer games than were planned if the rest could not be learnt from within `seconds`.
pub fn run(cx: Context, generation: &Generation, seconds: Option<f64>) -> anyhow::Result<()> {
    let Plan { size, costs, curriculum, reviews, .. } = Plan::of(generation)?;
    let (number, champion) = (generation.number, generation.champion);
    let done = cx.catalogue.shards(number)?;
    let units: Vec<_> =
        (0..size.units).filter(|&unit| done.iter().all(|shard| shard.unit != unit)).collect();

    let sfens = cx.catalogue.blunders(reviews, BLUNDERS)?.into_iter().map(|it| it.sfen);
    let starts = Starts { sfens: sfens.collect(), share: cx.config.review.selfplay_share };
    let seed = cx.seed.derive("selfplay", number.into());
    let games = units.iter().map(|&unit| u64::from(size.games_in(unit))).sum();
    let meter = cx.meter(generation, Some(games), "games");
    let (threads, started) = (cx.config.threads(), Instant::now());
    let played = done.iter().map(|shard| shard.counts.games).sum();
    let allowance = costs.zip(seconds);
    let allowance = allowance.map(|(costs, time)| costs.time_for_play(time, played, threads));
    let is_in_time = || allowance.is_none_or(|allowance| started.elapsed() < allowance);
    let work = |&unit: &u32| {
        let usual = Unit::new(
            curriculum.selfplay.clone(),
            size.games_in(unit),
            seed.derive("unit", unit.into()),
        );
        Work::SelfPlay { unit: Unit { starts: starts.clone(), ..usual }, player: champion }
    };
    let left_out = Batch {
        units: &units.iter().map(work).collect::<Vec<_>>(),
        assets: &Assets::of(champion, cx.store().evaluator(champion)?),
        teachers: None,
        progress: &meter,
        wants_more: &|has_room| has_room && is_in_time(),
        record: &|index, shard, _, spent| {
            cx.catalogue.record_positions(number, units[index], shard, spent).map(drop)
        },
    }
    .run(cx)?;

    let counts = cx.catalogue.generation_counts(number)?;
    let (games, positions) = (HumanCount(counts.games), HumanCount(counts.records));
    tracing::info!("{games} games gave {positions} positions");
    if left_out > 0 {
        let limit = if is_in_time() { "disk budget" } else { "time left" };
        let message = format!("self-play stopped at {games} games, to keep to the {limit}");
        cx.announce(Severity::Info, Some(number), &message);
    }
    let faults = counts.games - counts.black_wins - counts.white_wins - counts.draws;
    if faults > 0 {
        let message =
            format!("{faults} games ended in a fault of our own engine, and gave no positions");
        cx.announce(Severity::Warning, Some(number), &message);
        cx.journal().open_problem(Subject::Games, "", &message);
    } else {
        cx.journal().clear_problem(Subject::Games, "");
    }
    Ok(())
}
