//! The order of the stages.

use anyhow::Context as _;
use tracing::info_span;
use yonabe_storage::{Generation, Severity, Stage};

use super::context::Context;
use super::planner::Planner;
use super::publisher::Publisher;
use super::stages::train::Candidate;
use super::stages::{anchors, gate, publish, relabel, selfplay, train};
use super::{lines, problems};

/// Does the stage that `generation` is at, and records its outcome together with the stage that
/// follows. After a kill, the run is either before this or after it. `goes_on` says whether
/// another generation is to follow.
pub(super) fn advance(
    generation: &Generation,
    planner: &Planner,
    publisher: &Publisher,
    goes_on: bool,
) -> anyhow::Result<()> {
    let (cx, number, stage) = (planner.cx, generation.number, generation.stage);
    let _generation = info_span!("generation", message = number).entered();
    let _stage = info_span!("stage", message = %stage).entered();
    cx.check()?;
    cx.disk().make_room()?;
    let enter = |next| Ok(cx.catalogue.enter_stage(number, next)?);
    let work = || match stage {
        Stage::SelfPlay => {
            selfplay::run(cx, generation, planner.time_for_learning()?)?;
            enter(Stage::Relabel)
        }
        Stage::Relabel => {
            relabel::run(cx, generation, planner.teachers)?;
            enter(Stage::Train)
        }
        Stage::Train => {
            let Candidate { net, parent, training, spent } = train::run(cx, generation, goes_on)?;
            Ok(cx.catalogue.record_training(number, &net, parent, &training, spent, Stage::Gate)?)
        }
        Stage::Gate => {
            lines::measure_new(cx)?;
            let verdict = gate::run(cx, generation)?;
            cx.catalogue.record_verdict(number, &verdict, Stage::Publish)?;
            gate::announce(cx, number, &verdict);
            anyhow::Ok(())
        }
        Stage::Publish => {
            publish::run(cx, generation, publisher)?;
            enter(Stage::Anchors)
        }
        Stage::Anchors => {
            lines::score(cx, generation)?;
            anchors::run(cx, generation)?;
            enter(Stage::Done)
        }
        Stage::Done => Ok(()),
    };
    work().with_context(|| format!("generation {number}, {stage}"))?;
    problems::stage_has_finished(cx, stage);
    Ok(())
}

/// Ends the generation under way with no verdict. Its labels stay, for the next to train on.
pub(super) fn abandon(cx: Context) -> anyhow::Result<()> {
    if let Some(generation) = cx.catalogue.current_generation()? {
        cx.catalogue.enter_stage(generation.number, Stage::Done)?;
        cx.announce(Severity::Warning, Some(generation.number), "given up, with no verdict");
    }
    Ok(())
}
