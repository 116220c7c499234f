//! The teacher labels the generation's positions, and any that were imported.

use std::sync::Mutex;

use indicatif::HumanCount;
use yonabe_gate::Assets;
use yonabe_relabel::{Pool, Settings, Summary};
use yonabe_storage::{Generation, Severity, ShardEntry, ShardKind, ShardSource, Subject};

use crate::daemon::champion;
use crate::daemon::context::Context;
use crate::daemon::plan::Plan;
use crate::daemon::units::Batch;
use crate::work::{TeacherSpec, Work};

pub fn run(cx: Context, generation: &Generation, teachers: &Pool) -> anyhow::Result<()> {
    let number = generation.number;
    take_up_imports(cx, number)?;
    let mut shards = cx.catalogue.shards(number)?;
    shards.retain(|shard| shard.kind == ShardKind::Positions);

    let total = Mutex::new(Summary::default());
    let positions = shards.iter().map(|shard| shard.counts.records).sum();
    let meter = cx.meter(generation, Some(positions), "positions");
    let curriculum = Plan::of(generation)?.curriculum;
    let is_anchored =
        |it: &ShardEntry| curriculum.is_of_own_games() && it.source == ShardSource::Play;
    let (anchored, taught): (Vec<_>, Vec<_>) = shards.into_iter().partition(is_anchored);
    let run = std::path::absolute(cx.store().dir())?;
    let label = |shards: &[ShardEntry], settings: Settings, teachers: &Pool| {
        let (info, scale) = (teachers.info().clone(), teachers.scale());
        let teacher = TeacherSpec { settings, student: generation.champion, info, scale };
        let work = |shard| Work::Relabel { run: run.clone(), shard, teacher: teacher.clone() };
        Batch {
            units: &shards.iter().map(|entry| work(entry.id)).collect::<Vec<_>>(),
            assets: &Assets::of(generation.champion, cx.store().evaluator(generation.champion)?),
            teachers: Some(teachers),
            progress: &meter,
            wants_more: &|_| true,
            record: &|index, shard, summary, spent| {
                *total.lock().expect("adding does not panic") += summary;
                cx.catalogue.record_labels(number, shards[index].unit, shard, spent).map(drop)
            },
        }
        .run(cx)
    };
    if !anchored.is_empty() {
        let anchors = Pool::start(&Settings::anchor(), &champion(cx.catalogue)?, cx.cancel)?;
        label(&anchored, Settings::anchor(), &anchors)?;
    }
    let search_share = Some(curriculum.search_share);
    let outcome = label(&taught, Settings { search_share, ..cx.config.teacher.clone() }, teachers);
    teachers.rest();

    let total = total.into_inner()?;
    let (labels, unusable) = (HumanCount(total.labels()), HumanCount(total.unusable));
    tracing::info!("{labels} labels; {unusable} answers were no use as one");
    if total.restarts > 0 {
        let Summary { restarts, set_aside, .. } = total;
        let message = format!(
            "the teacher failed {restarts} times, and {set_aside} positions were set aside"
        );
        cx.announce(Severity::Warning, Some(number), &message);
        cx.journal().open_problem(Subject::Teacher, "", &message);
    } else if outcome.is_ok() {
        cx.journal().clear_problem(Subject::Teacher, "");
    }
    outcome.map(drop)
}

fn take_up_imports(cx: Context, generation: u32) -> anyhow::Result<()> {
    let shards = cx.catalogue.take_up_imports(generation)?;
    let labels: u64 = shards.iter().map(|shard| shard.counts.labels()).sum();
    let positions = shards.iter().map(|shard| shard.counts.records).sum::<u64>() - labels;
    if positions > 0 {
        let message = format!("took up {} imported and reviewed positions", HumanCount(positions));
        cx.announce(Severity::Info, Some(generation), &message);
    }
    if labels > 0 {
        let message = format!(
            "took up {} imported labels, which will be trained on together with the teacher's",
            HumanCount(labels)
        );
        cx.announce(Severity::Info, Some(generation), &message);
    }
    Ok(())
}
