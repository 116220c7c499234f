//! The champion goes to the run's own site. The publisher takes it to the targets meanwhile.

use yonabe_gate::{Ledger, has_beaten};
use yonabe_storage::{Generation, Severity, Subject, VerdictKind};

use crate::daemon::context::Context;
use crate::daemon::publisher::Publisher;

pub fn run(cx: Context, generation: &Generation, publisher: &Publisher) -> anyhow::Result<()> {
    publisher.publish_own_site()?;
    let is_promoted =
        generation.verdict.as_ref().is_some_and(|it| it.kind == VerdictKind::Promoted);
    if is_promoted && cx.config.publish.approval {
        let message = "the new champion waits for `yonabe publish`";
        cx.announce(Severity::News, Some(generation.number), message);
        cx.journal().open_problem(Subject::Approval, "", message);
    }
    challenge_foreign_nets(cx, generation)
}

/// A report that fails is no reason to stop learning.
pub fn write_report(cx: Context) {
    let folder = cx.store().site_dir().join("report");
    if cx.config.publish.report {
        let outcome = yonabe_dashboards::write_report(cx.catalogue, &folder);
        let failure = outcome.err().map(|error| format!("no report was written: {error}"));
        failure.iter().for_each(|message| cx.announce(Severity::Warning, None, message));
        cx.journal().set_problem(Subject::Report, "", failure.as_deref());
    }
}

/// A target's net from elsewhere stays until a champion has beaten it.
fn challenge_foreign_nets(cx: Context, generation: &Generation) -> anyhow::Result<()> {
    let targets = &cx.config.publish.targets;
    for delivery in cx.catalogue.deliveries()? {
        let is_current = targets.iter().any(|target| target.name == delivery.target);
        let Some(net) = delivery.foreign_net.filter(|_| is_current) else { continue };
        let meter = cx.meter(generation, None, "games");
        let standing = cx.gate(generation, &meter).challenge(net)?;
        let has_won = has_beaten(Ledger::new(cx.catalogue), net)?;
        if let Some(standing) = standing {
            let (outcome, name) =
                (if has_won { "has beaten" } else { "has not beaten" }, &delivery.target);
            let message =
                format!("the champion {outcome} {}, the net on {name} ({standing})", net.short());
            cx.announce(Severity::Info, Some(generation.number), &message);
        }
        if has_won {
            cx.catalogue.request_delivery(&[&delivery.target], None)?;
        }
    }
    Ok(())
}
