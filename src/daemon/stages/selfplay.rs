//! The champion plays itself.

use indicatif::HumanCount;
use yonabe_gate::Assets;
use yonabe_records::EvaluatorId;
use yonabe_selfplay::{Starts, Unit};
use yonabe_stage::{Silent, Uptime};
use yonabe_storage::{Generation, Severity, ShardEntry, Subject};

use crate::daemon::context::Context;
use crate::daemon::lines::focus;
use crate::daemon::plan::Plan;
use crate::daemon::units::Batch;
use crate::work::Work;

/// Self-play starts from this many of the newest blunders.
const BLUNDERS: usize = 100;

/// Plays fewer games than were planned if the rest could not be learnt from within `seconds`.
pub fn run(cx: Context, generation: &Generation, seconds: Option<f64>) -> anyhow::Result<()> {
    let (plan, number, champion) = (Plan::of(generation)?, generation.number, generation.champion);
    let (Plan { size, costs, .. }, done) = (&plan, cx.catalogue.shards(number)?);
    let (units, work) = units_left(cx, &plan, (number, champion), &done)?;
    let games = units.iter().map(|&unit| u64::from(size.games_in(unit))).sum();
    let meter = cx.meter(generation, Some(games), "games");
    let (threads, started) = (cx.config.threads(), Uptime::now());
    let played = done.iter().map(|shard| shard.counts.games).sum();
    let allowance = costs.zip(seconds);
    let allowance = allowance.map(|(costs, time)| costs.time_for_play(time, played, threads));
    let is_in_time = || allowance.is_none_or(|allowance| started.elapsed() < allowance);
    let left_out = Batch {
        units: &work,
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

/// Plays units of the generation after this one, as this one did, for as long as the cores are idle.
/// Their time is the training's.
pub fn ahead(
    cx: Context,
    generation: &Generation,
    is_idle: &(dyn Fn() -> bool + Sync),
) -> anyhow::Result<()> {
    let (next, champion) = (generation.number + 1, generation.champion);
    let done = cx.catalogue.shards_ahead()?;
    let (units, work) = units_left(cx, &Plan::of(generation)?, (next, champion), &done)?;
    Batch {
        units: &work,
        assets: &Assets::of(champion, cx.store().evaluator(champion)?),
        teachers: None,
        progress: &Silent,
        wants_more: &|has_room| has_room && is_idle(),
        record: &|index, shard, _, _| {
            cx.catalogue.record_positions_ahead(units[index], shard).map(drop)
        },
    }
    .run(cx)
    .map(drop)
}

/// The numbers and the work of the units of a generation that are not `done`.
fn units_left(
    cx: Context,
    Plan { size, curriculum, reviews, lines, .. }: &Plan,
    (number, player): (u32, EvaluatorId),
    done: &[ShardEntry],
) -> anyhow::Result<(Vec<u32>, Vec<Work>)> {
    let sfens = cx.catalogue.blunders(*reviews, BLUNDERS)?.into_iter().map(|it| it.sfen);
    let starts = Starts { sfens: sfens.collect(), share: cx.config.review.selfplay_share };
    let focus = focus::of(cx.catalogue, lines, curriculum)?;
    let work = |unit: u32| {
        let seed = cx.seed.derive("selfplay", number.into()).derive("unit", unit.into());
        let usual = Unit::new(curriculum.selfplay.clone(), size.games_in(unit), seed);
        let (starts, focus) = (starts.clone(), focus.clone());
        (unit, Work::SelfPlay { unit: Unit { starts, focus, ..usual }, player })
    };
    let left = (0..size.units).filter(|&unit| done.iter().all(|shard| shard.unit != unit));
    Ok(left.map(work).unzip())
}
