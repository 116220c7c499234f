//! When each target is tried, and what follows from how that went.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use yonabe_publish::{Connector, Error, Settings, Target, Upload};
use yonabe_stage::Cancel;
use yonabe_storage::{Catalogue, Delivery, Severity, Subject, Timestamp};

use super::BACKOFF;
use super::attempt::{Attempt, Obstacle, Staged};
use super::payload::{Payload, announce_net};
use crate::daemon::Journal;

/// After this many failures, which take some eight minutes, a host is not merely slow.
const ALARM: u32 = 9;
/// Between looks at a target that is up to date or held, in case it has been wiped or cleared.
const RECHECK: Duration = Duration::from_secs(3600);
/// A target has at most one of these open.
const PROBLEMS: [Subject; 2] = [Subject::Target, Subject::Held];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Round {
    /// A new release waits for its target's interval.
    Regular,
    /// No round follows, so nothing waits.
    Last,
    /// Only what has been waiting is sent.
    Deferred,
}

#[derive(Default)]
pub(super) struct Targets {
    /// When each is tried again if nothing changes, by name. One that is not here is due.
    next_try: HashMap<String, Instant>,
    /// The time and stamp of the last upload, by destination.
    last_sent: HashMap<String, (Instant, String)>,
    /// Those with a new release that waits for their interval.
    deferred: HashSet<String>,
    warned_of_size: HashSet<String>,
}

/// A target that is due.
struct Job<'a> {
    attempt: Attempt<'a>,
    /// The record to bring up to date. It has the new stamp, and only that stamp's failures.
    delivery: Delivery,
    /// The release was live there when last seen, and nobody has asked for this attempt.
    is_recheck: bool,
}

enum Outcome {
    Live {
        was_repaired: bool,
    },
    Held(Obstacle),
    /// A recheck could not reach it, which says nothing about what it serves.
    Unchecked(Error),
}

impl Targets {
    pub fn has_deferred(&self) -> bool {
        !self.deferred.is_empty()
    }

    /// Tries every target that is due.
    pub fn update(
        &mut self,
        catalogue: &Catalogue,
        settings: &Settings,
        round: Round,
        cancel: &Cancel,
    ) -> anyhow::Result<()> {
        cancel.check()?;
        if settings.targets.is_empty() || catalogue.run()?.is_none() {
            return Ok(());
        }
        // In this order, so that a request is never answered with the net from before it.
        let deliveries = catalogue.deliveries()?;
        let payload = Payload::wanted(catalogue, settings.approval)?;
        let here = std::path::absolute(catalogue.store().dir())?;
        let (mut connector, mut jobs) = (Connector::new(&here, cancel), Vec::new());
        for target in &settings.targets {
            let last = deliveries.iter().find(|it| it.target == target.name).cloned();
            let Some(mut job) =
                self.job(catalogue, target, payload, last.unwrap_or_default(), round)
            else {
                continue;
            };
            let reached = connector.open(target).and_then(|it| Ok((it.contents()?, it)));
            let staged = reached
                .map(|(contents, it)| job.attempt.stage(it, contents, &mut job.delivery.lost));
            jobs.push((job, staged));
        }
        for (job, staged) in jobs {
            let outcome = match staged {
                Err(error) if job.is_recheck => Ok(Outcome::Unchecked(error)),
                Err(error) => Err(error.into()),
                Ok(staged) => staged.and_then(|staged| match staged {
                    Staged::Ready(upload) => self.send(&job, &upload),
                    Staged::Nothing => Ok(Outcome::Live { was_repaired: false }),
                    Staged::Held(obstacle) => Ok(Outcome::Held(obstacle)),
                }),
            };
            if outcome.is_err() || matches!(outcome, Ok(Outcome::Unchecked(_))) {
                cancel.check()?;
            }
            self.record(job, outcome, settings)?;
        }
        Ok(())
    }

    /// The work for a target, if it is due.
    fn job<'a>(
        &mut self,
        catalogue: &'a Catalogue,
        target: &'a Target,
        payload: Payload,
        last: Delivery,
        round: Round,
    ) -> Option<Job<'a>> {
        let (name, stamp) = (&target.name, target.stamp(payload.net, payload.book));
        let (is_new, is_requested) = (last.stamp != stamp, last.requests > 0);
        let wait = self.time_until_upload(target);
        let is_due = match round {
            Round::Deferred => self.deferred.contains(name),
            _ if is_requested => true,
            _ if is_new => round == Round::Last || wait.is_zero(),
            _ => self.next_try.get(name).is_none_or(|&time| time <= Instant::now()),
        };
        if !is_due {
            if is_new && self.deferred.insert(name.clone()) {
                let wait = humantime::format_duration(Duration::from_secs(wait.as_secs() + 1));
                tracing::info!(
                    "{name} gets the new release in {wait}, because of its `interval_minutes`"
                );
            }
            return None;
        }
        let failures = if is_new { 0 } else { last.failures };
        Some(Job {
            attempt: Attempt { catalogue, target, payload, is_forced: last.forced },
            is_recheck: !is_new && !is_requested && failures == 0,
            delivery: Delivery { target: name.clone(), stamp, failures, ..last },
        })
    }

    fn time_until_upload(&self, target: &Target) -> Duration {
        let last = self.last_sent.get(&target.destination());
        last.map_or(Duration::ZERO, |(time, _)| target.interval().saturating_sub(time.elapsed()))
    }

    /// Each run of a command may cost the user a build, so it is repeated only if the host is seen
    /// to lack the files after a whole interval. One that cannot be seen gets them once a daemon.
    fn send(&mut self, job: &Job, upload: &Upload) -> anyhow::Result<Outcome> {
        let (target, stamp) = (job.attempt.target, &job.delivery.stamp);
        let was_sent = self.last_sent.get(&target.destination()).is_some_and(|it| it.1 == *stamp);
        let is_waiting = was_sent && !self.time_until_upload(target).is_zero();
        let is_command = target.command.is_some();
        let is_missing = is_command && !is_waiting && upload.read_back().is_err();
        let is_unseen = is_command && target.url.is_none() && !was_sent;
        if upload.has_changes || job.delivery.requests > 0 || is_missing || is_unseen {
            upload.send()?;
            self.last_sent.insert(target.destination(), (Instant::now(), stamp.clone()));
        }
        upload.read_back()?;
        Ok(Outcome::Live { was_repaired: upload.has_changes || is_missing })
    }

    fn record(
        &mut self,
        job: Job,
        outcome: anyhow::Result<Outcome>,
        settings: &Settings,
    ) -> anyhow::Result<()> {
        let Job { attempt: Attempt { catalogue, target, payload, .. }, mut delivery, is_recheck } =
            job;
        let (name, is_first) = (&target.name, delivery.failures == 0);
        let hide = |error: String| settings.secrets().hide(&error);
        let journal = Journal { catalogue, publish: settings };
        self.deferred.remove(name);
        self.next_try.insert(name.clone(), Instant::now() + RECHECK);
        if let Some(net) = payload.net.map(|id| catalogue.net(id)).transpose()?.flatten()
            && let Some(warning) = target.size_warning(net.bytes)
            && self.warned_of_size.insert(name.clone())
        {
            journal.announce(Severity::Warning, None, &warning);
        }

        let (subject, wait, severity, reason) = match outcome {
            Ok(Outcome::Unchecked(error)) => {
                tracing::warn!("{name} cannot be checked now: {}", hide(error.to_string()));
                return Ok(());
            }
            Ok(Outcome::Live { was_repaired }) => {
                if let Some(net) = payload.net.filter(|_| was_repaired || !is_recheck) {
                    let again =
                        if is_recheck { " again, after its files had changed or gone" } else { "" };
                    catalogue.record_publication(net, name, Ok(()))?;
                    announce_net(
                        catalogue,
                        Severity::News,
                        net,
                        &format!("{} is live on {name}{again}", net.short()),
                    )?;
                }
                PROBLEMS.into_iter().for_each(|subject| journal.clear_problem(subject, name));
                let lost = delivery.lost && payload.net.is_none();
                let live = Delivery { failures: 0, due: None, foreign_net: None, lost, ..delivery };
                return Ok(catalogue.record_delivery(&live)?);
            }
            Ok(Outcome::Held(obstacle)) => {
                delivery.foreign_net = match obstacle {
                    Obstacle::ForeignNet(id) => Some(id),
                    Obstacle::Unreadable(_) => None,
                };
                (
                    Subject::Held,
                    RECHECK,
                    is_first.then_some(Severity::Warning),
                    obstacle.explain(name),
                )
            }
            Err(error) => (
                Subject::Target,
                BACKOFF.after(delivery.failures + 1),
                severity(&error, delivery.failures),
                hide(format!("{error:#}")),
            ),
        };
        self.next_try.insert(name.clone(), Instant::now() + wait);
        for kind in PROBLEMS {
            journal.set_problem(kind, name, (kind == subject).then_some(&reason));
        }
        payload.net.map(|net| catalogue.record_publication(net, name, Err(&reason))).transpose()?;
        match severity {
            Some(severity) => {
                journal.announce(severity, None, &format!("not published to {name}: {reason}"))
            }
            None => tracing::info!("not yet published to {name}: {reason}"),
        }
        let (failures, due) = (delivery.failures + 1, Some(Timestamp::now().after(wait)));
        Ok(catalogue.record_delivery(&Delivery { failures, due, ..delivery })?)
    }
}

/// The user hears of the first failure and of a lasting one. A host may well be slow to show a file.
fn severity(error: &anyhow::Error, failures_before: u32) -> Option<Severity> {
    match failures_before {
        0 if !matches!(error.downcast_ref(), Some(Error::NotVisible(_))) => Some(Severity::Warning),
        _ => (failures_before + 1 == ALARM).then_some(Severity::Error),
    }
}
