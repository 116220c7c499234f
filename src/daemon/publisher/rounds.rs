//! The publisher's thread.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use yonabe_publish::{Backups, Error, Settings, Site};
use yonabe_stage::{Cancel, Uptime};
use yonabe_storage::{Catalogue, Delivery, OWN_SITE, Run, Severity, Subject};

use super::notifier::Notifier;
use super::payload::{Payload, announce_net};
use super::targets::{Round, Targets};
use crate::daemon::{Journal, announce};

/// Between looks at the catalogue, where `yonabe publish` and `rollback` leave their requests.
/// They are other processes, and cannot wake us.
const POLL: Duration = Duration::from_millis(500);
/// How long a daemon that was told to stop may take to send what it has deferred.
const GRACE: Duration = Duration::from_secs(60);

pub struct Publisher {
    run: Arc<Run>,
    settings: Mutex<Settings>,
    /// Held while the run's own site is written. It is what was last tried there.
    own_site: Mutex<Payload>,
    targets: Mutex<Targets>,
    notifier: Mutex<Notifier>,
    /// When the latest round began that deferred nothing.
    caught_up: Mutex<Option<Uptime>>,
}

impl Publisher {
    pub fn new(run: Arc<Run>, settings: Settings) -> Self {
        let (own_site, targets, notifier, caught_up) = Default::default();
        Self { run, settings: settings.into(), own_site, targets, notifier, caught_up }
    }

    pub fn set_settings(&self, settings: Settings) {
        *lock(&self.settings) = settings;
    }

    /// A target that the user has removed must not be reported as behind for ever.
    pub fn forget_removed_targets(&self) -> anyhow::Result<()> {
        let settings = lock(&self.settings);
        for Delivery { target, .. } in self.catalogue().deliveries()? {
            if settings.targets.iter().all(|kept| kept.name != target) {
                self.catalogue().forget_target(&target)?;
            }
        }
        Ok(())
    }

    /// Publishes in the background while `work` runs, and then sends what is left.
    pub fn run_beside<T>(&self, stop: &Cancel, work: impl FnOnce() -> T) -> T {
        let over = Cancel::default();
        let rounds = || {
            self.round(Round::Regular, stop);
            while over.sleep(POLL).is_ok() {
                self.round(Round::Regular, stop);
            }
            self.round(Round::Last, stop);
            if stop.is_cancelled() {
                within(GRACE, |cancel| self.send_deferred(cancel));
            }
        };
        thread::scope(|scope| {
            scope.spawn(rounds);
            over.cancel_after(work)
        })
    }

    /// Does all that is due, where no daemon is running.
    pub fn run_once(&self) -> anyhow::Result<()> {
        self.publish_own_site()?;
        self.round(Round::Last, &Cancel::default());
        Ok(())
    }

    /// Whether every target and the webhook have been offered all that had happened by `time`.
    pub fn has_caught_up(&self, time: Uptime) -> bool {
        *lock(&self.caught_up) >= Some(time)
    }

    fn round(&self, round: Round, cancel: &Cancel) {
        let began = Uptime::now();
        let deliver = || {
            if *lock(&self.own_site) != Payload::wanted(self.catalogue(), false)? {
                self.publish_own_site()?;
            }
            lock(&self.targets).update(self.catalogue(), &self.settings(), round, cancel)
        };
        // This fails only at a stop or if the catalogue is in trouble, which the loop reports.
        let _ = deliver();
        self.notify(cancel);
        if !lock(&self.targets).has_deferred() {
            *lock(&self.caught_up) = Some(began);
        }
    }

    /// A champion must not wait for the next night only because the last one was sent just before.
    fn send_deferred(&self, cancel: &Cancel) {
        if lock(&self.targets).has_deferred() {
            self.round(Round::Deferred, cancel);
        }
    }

    /// Makes the run's own site serve the net that it should. A failure is reported and tried again
    /// after the next gate, since it is no reason to stop learning. A full disk is.
    pub fn publish_own_site(&self) -> anyhow::Result<()> {
        let (catalogue, mut tried) = (self.catalogue(), lock(&self.own_site));
        *tried = Payload::wanted(catalogue, false)?;
        let Some((id, release)) = tried.net.zip(tried.release(catalogue)?) else { return Ok(()) };
        let last = catalogue.last_publication(OWN_SITE)?;
        let report = &|severity, message: &str| announce(catalogue, severity, None, message);
        let backups = Backups { run: catalogue.store().dir(), site: OWN_SITE, report };
        let outcome = Site::new(catalogue.store().site_dir()).publish(&release, &backups);
        let failure = outcome.as_ref().err().map(Error::to_string);
        Journal { catalogue, publish: &self.settings() }.set_problem(
            Subject::Site,
            "",
            failure.as_deref(),
        );
        match outcome {
            Ok(_) if last.is_some_and(|last| last.net == id && last.failure.is_none()) => Ok(()),
            Ok(_) => {
                catalogue.record_publication(id, OWN_SITE, Ok(()))?;
                announce_net(catalogue, Severity::Info, id, &format!("published {}", id.short()))
            }
            Err(Error::File(cause)) if cause.is_disk_full() => Err(cause.into()),
            Err(error) => {
                catalogue.record_publication(id, OWN_SITE, Err(&error.to_string()))?;
                let message = format!("{} was not published: {error}", id.short());
                announce_net(catalogue, Severity::Error, id, &message)
            }
        }
    }

    /// Passes on the events that the webhook has not had.
    pub fn notify(&self, cancel: &Cancel) {
        if let Err(error) = lock(&self.notifier).send(self.catalogue(), &self.settings(), cancel) {
            tracing::debug!("the webhook has to wait: {error:#}");
        }
    }

    fn settings(&self) -> Settings {
        lock(&self.settings).clone()
    }

    fn catalogue(&self) -> &Catalogue {
        self.run.catalogue()
    }
}

/// Does `work` with a token that is cancelled after `limit`.
fn within(limit: Duration, work: impl FnOnce(&Cancel)) {
    let cancel = Cancel::default();
    thread::scope(|scope| {
        scope.spawn(|| cancel.cancel_after(|| cancel.sleep(limit)));
        cancel.cancel_after(|| work(&cancel));
    });
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
