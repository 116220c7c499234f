//! Which of the loop's failures are which open problems, and what shows that they are over.

use yonabe_storage::{Stage, Subject};

use super::context::Context;

/// Clears what a failure of `stage` would have opened. Relabelling speaks for the teacher itself,
/// since it can finish with one that keeps crashing.
pub(super) fn stage_has_finished(cx: Context, stage: Stage) {
    cx.journal().clear_problem(Subject::Generation, "");
    if stage == Stage::Train {
        cx.journal().clear_problem(Subject::Trainer, "");
    }
}

/// Clears the problem of refused settings, and those of features that the new settings turn off.
pub(super) fn settings_are_in_use(cx: Context) {
    let (journal, gate, publish) = (cx.journal(), &cx.config.gate, &cx.config.publish);
    journal.clear_problem(Subject::Settings, "");
    journal.clear_problems(Subject::Anchor, |name| gate.anchors.iter().all(|it| it.name != name));
    for subject in [Subject::Target, Subject::Held] {
        journal.clear_problems(subject, |name| publish.targets.iter().all(|it| it.name != name));
    }
    journal.clear_problems(Subject::Approval, |_| !publish.approval);
    journal.clear_problems(Subject::Report, |_| !publish.report);
    journal.clear_problems(Subject::Webhook, |_| publish.webhook.is_none());
}
