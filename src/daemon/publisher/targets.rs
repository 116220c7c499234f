//! One attempt on one target, and what follows from how it went.

use std::time::Duration;

use yonabe_engine::Net;
use yonabe_gate::{Ledger, has_beaten};
use yonabe_publish::{Error, Incumbent, Release, Settings, Target};
use yonabe_records::NetId;
use yonabe_stage::Cancel;
use yonabe_storage::{Catalogue, Delivery, Severity, Subject, Timestamp};

use super::rounds::{BACKOFF, Payload, Publisher};
use crate::daemon::{Journal, announce};

/// After this many failures, which take some eight minutes, a host is not merely slow.
const ALARM: u32 = 9;
/// A target that is held is looked at again after this long, in case its owner has cleared it.
const HOLD: Duration = Duration::from_secs(3600);

enum Outcome {
    /// The net is live, or there is none yet and nothing is in its way.
    Done,
    /// What is there may not be replaced: a rival net, or a file that is no net.
    Held(Result<NetId, String>),
}

/// Whether the run began from `net`, or trained it.
pub fn is_ours(
    catalogue: &Catalogue,
    net: &Net,
    release: Option<&Release>,
) -> anyhow::Result<bool> {
    let start = catalogue.run()?.and_then(|run| run.start.net());
    for id in Incumbent::ids(net, release) {
        let is_trained = catalogue.net(id)?.is_some_and(|net| net.generation.is_some());
        let was_published = catalogue.publications(id)?.iter().any(|it| it.failure.is_none());
        if is_trained || was_published || Some(id) == start {
            return Ok(true);
        }
    }
    Ok(false)
}

impl Publisher {
    pub(super) fn visit(
        &self,
        target: &Target,
        settings: &Settings,
        cancel: &Cancel,
    ) -> anyhow::Result<()> {
        let (catalogue, name) = (self.catalogue(), &target.name);
        let (net, book) = self.payload(settings.approval)?;
        let stamp = target.stamp(net, book);
        let last = catalogue.deliveries()?.into_iter().find(|last| last.target == *name);
        let (rival, forced) = last.as_ref().map_or((None, false), |last| (last.rival, last.forced));
        let repeat = last.filter(|last| last.stamp == stamp);
        let is_due = |last: &Delivery| last.due.is_some_and(|due| due <= Timestamp::now());
        if !repeat.as_ref().is_none_or(is_due) || catalogue.run()?.is_none() {
            return Ok(());
        }

        let outcome = self.attempt(target, (net, book), forced || target.overwrite, cancel);
        cancel.check()?;
        let failures = repeat.map_or(0, |last| last.failures);
        let retry = |wait| (failures + 1, Some(Timestamp::now().after(wait)));
        let is_held = matches!(outcome, Ok(Outcome::Held(_)));
        let (rival, (failures, due), trouble) = match outcome {
            Ok(Outcome::Done) => (None, (0, None), None),
            Ok(Outcome::Held(what)) => {
                let severity = (failures == 0).then_some(Severity::Warning);
                (what.clone().ok(), retry(HOLD), Some((severity, hold_reason(what))))
            }
            Err(error) => {
                let reason = settings.secrets().hide(&format!("{error:#}"));
                (
                    rival,
                    retry(BACKOFF.after(failures + 1)),
                    Some((severity(&error, failures), reason)),
                )
            }
        };
        let journal = Journal { catalogue, publish: settings };
        let cause = trouble.as_ref().map(|(_, reason)| reason.as_str());
        journal.set_problem(Subject::Held, name, cause.filter(|_| is_held));
        journal.set_problem(Subject::Target, name, cause.filter(|_| !is_held));
        self.report(name, net, trouble)?;
        Ok(catalogue.record_delivery(&Delivery {
            target: name.clone(),
            stamp,
            failures,
            due,
            rival,
            forced,
        })?)
    }

    fn attempt(
        &self,
        target: &Target,
        (net, book): Payload,
        may_replace: bool,
        cancel: &Cancel,
    ) -> anyhow::Result<Outcome> {
        let (catalogue, here) = (self.catalogue(), std::path::absolute(self.run.store().dir())?);
        let release = net.map(|id| self.release(id, book)).transpose()?;
        let shipment = target.open(&here, cancel)?;
        match shipment.incumbent() {
            Ok(Incumbent::Net(other)) if !is_ours(catalogue, &other, release.as_ref())? => {
                // It is kept, to be played against, and so that `rollback` can put it back.
                let rival = self.run.store().put_net(&other.to_bytes())?;
                catalogue.add_net(&rival)?;
                if !may_replace && !has_beaten(Ledger::new(catalogue), rival.id)? {
                    return Ok(Outcome::Held(Ok(rival.id)));
                }
            }
            Ok(Incumbent::Opaque(file)) if !may_replace => return Ok(Outcome::Held(Err(file))),
            Err(error) if !may_replace => return Err(error.into()),
            _ => {}
        }
        release.map(|release| shipment.deliver(&release)).transpose()?;
        Ok(Outcome::Done)
    }

    fn report(
        &self,
        target: &str,
        net: Option<NetId>,
        trouble: Option<(Option<Severity>, String)>,
    ) -> anyhow::Result<()> {
        let catalogue = self.catalogue();
        if let Some(net) = net {
            let outcome = trouble.as_ref().map_or(Ok(()), |(_, reason)| Err(reason.as_str()));
            catalogue.record_publication(net, target, outcome)?;
        }
        match (trouble, net) {
            (Some((Some(severity), reason)), _) => {
                announce(
                    catalogue,
                    severity,
                    None,
                    &format!("not published to {target}: {reason}"),
                );
            }
            (Some((None, reason)), _) => tracing::info!("not yet published to {target}: {reason}"),
            (None, Some(net)) => {
                self.tell(Severity::News, net, &format!("{} is live on {target}", net.short()))?
            }
            (None, None) => {}
        }
        Ok(())
    }
}

/// The user hears of the first failure and of a lasting one. A host may well be slow to show a file.
fn severity(error: &anyhow::Error, failures_before: u32) -> Option<Severity> {
    match failures_before {
        0 if !matches!(error.downcast_ref(), Some(Error::NotVisible(_))) => Some(Severity::Warning),
        _ => (failures_before + 1 == ALARM).then_some(Severity::Error),
    }
}

fn hold_reason(what: Result<NetId, String>) -> String {
    match what {
        Ok(rival) => format!(
            "it serves {}, a net from elsewhere, which stays until a champion has beaten it or you \
             run `yonabe publish --force`",
            rival.short()
        ),
        Err(file) => format!(
            "its {file} is not one that yonabe can play, and stays until you run `yonabe publish --force`"
        ),
    }
}
