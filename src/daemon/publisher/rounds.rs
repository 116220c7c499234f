//! The publisher's thread.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::ensure;
use yonabe_engine::Shape;
use yonabe_publish::{Error, Release, Settings, Site, Webhook};
use yonabe_records::{BookId, NetId};
use yonabe_stage::{Backoff, Cancel};
use yonabe_storage::{Catalogue, Delivery, OWN_SITE, Run, Severity, Subject};

use crate::daemon::{Journal, announce};

pub(super) const BACKOFF: Backoff = Backoff::seconds(2, 1800);
/// Between looks at the catalogue, where `yonabe publish` and `rollback` leave word.
const ROUND: Duration = Duration::from_millis(500);

/// The net that a site is to have, if there is one yet, and its book.
pub(super) type Payload = (Option<NetId>, Option<BookId>);

pub struct Publisher {
    pub(super) run: Arc<Run>,
    settings: Mutex<Settings>,
    /// Held while the run's own site is written. It is what was last tried there.
    own_site: Mutex<Payload>,
    /// The webhook's failures in a row, and when to try it next.
    webhook: Mutex<(u32, Instant)>,
}

impl Publisher {
    pub fn new(run: Arc<Run>, settings: Settings) -> Self {
        Self {
            run,
            settings: settings.into(),
            own_site: Mutex::default(),
            webhook: (0, Instant::now()).into(),
        }
    }

    pub fn set_settings(&self, settings: Settings) {
        *lock(&self.settings) = settings;
    }

    /// Or a target that the user has removed would be reported as behind for ever.
    pub fn forget_removed_targets(&self) -> anyhow::Result<()> {
        let settings = lock(&self.settings);
        for Delivery { target, .. } in self.catalogue().deliveries()? {
            if settings.targets.iter().all(|kept| kept.name != target) {
                self.catalogue().forget_target(&target)?;
            }
        }
        Ok(())
    }

    /// Makes its rounds while `work` runs, and one more for what that has left.
    pub fn run_beside<T>(&self, stop: &Cancel, work: impl FnOnce() -> T) -> T {
        let over = Cancel::default();
        let rounds = || {
            self.round(stop);
            while over.sleep(ROUND).is_ok() {
                self.round(stop);
            }
            self.round(stop);
        };
        thread::scope(|scope| {
            scope.spawn(rounds);
            over.cancel_after(work)
        })
    }

    /// Does all that is due.
    pub fn round(&self, cancel: &Cancel) {
        let settings = lock(&self.settings).clone();
        let deliver = || {
            if *lock(&self.own_site) != self.payload(false)? {
                self.publish_own_site()?;
            }
            settings.targets.iter().try_for_each(|target| self.visit(target, &settings, cancel))
        };
        // This fails only if the catalogue is in trouble, which the loop meets too, and reports.
        let _ = deliver();
        self.notify(cancel);
    }

    /// Makes the run's own site serve the net that it should. A failure is reported and tried again
    /// after the next gate, since it is no reason to stop learning. A full disk is.
    pub fn publish_own_site(&self) -> anyhow::Result<()> {
        let (catalogue, mut tried) = (self.catalogue(), lock(&self.own_site));
        *tried = self.payload(false)?;
        let (Some(id), book) = *tried else { return Ok(()) };
        let last = catalogue.last_publication(OWN_SITE)?;
        let outcome = Site::new(catalogue.store().site_dir()).publish(&self.release(id, book)?);
        let failure = outcome.as_ref().err().map(Error::to_string);
        let journal = Journal { catalogue, publish: &lock(&self.settings).clone() };
        journal.set_problem(Subject::Site, "", failure.as_deref());
        match outcome {
            Ok(_) if last.is_some_and(|last| last.net == id && last.failure.is_none()) => {}
            Ok(_) => {
                catalogue.record_publication(id, OWN_SITE, Ok(()))?;
                self.tell(Severity::Info, id, &format!("published {}", id.short()))?;
            }
            Err(Error::File(cause)) if cause.is_disk_full() => return Err(cause.into()),
            Err(error) => {
                catalogue.record_publication(id, OWN_SITE, Err(&error.to_string()))?;
                self.tell(
                    Severity::Error,
                    id,
                    &format!("{} was not published: {error}", id.short()),
                )?;
            }
        }
        Ok(())
    }

    /// Passes on the events that the webhook has not had. Without one, they are passed over.
    pub fn notify(&self, cancel: &Cancel) {
        let (settings, mut webhook) = (lock(&self.settings).clone(), lock(&self.webhook));
        let (failures, due) = &mut *webhook;
        let post_all = || loop {
            let (numbers, events): (Vec<_>, Vec<_>) =
                self.catalogue().unnotified(Webhook::BATCH)?.into_iter().unzip();
            let Some(&last) = numbers.last() else { return anyhow::Ok(()) };
            Webhook::of(&settings)?.map(|webhook| webhook.post(&events, cancel)).transpose()?;
            self.catalogue().mark_notified(last)?;
        };
        if Instant::now() < *due {
            return;
        }
        let journal = Journal { catalogue: self.catalogue(), publish: &settings };
        match post_all() {
            Ok(()) => {
                *failures = 0;
                journal.clear_problem(Subject::Webhook, "");
            }
            Err(_) if cancel.is_cancelled() => {}
            Err(error) => {
                (*due, *failures) = (Instant::now() + BACKOFF.after(*failures + 1), *failures + 1);
                journal.open_problem(Subject::Webhook, "", &error.to_string());
                // Not an event, which would be one more for it to fail on.
                tracing::warn!(
                    "the webhook will be tried again: {}",
                    settings.secrets().hide(&error.to_string())
                );
            }
        }
    }

    pub(super) fn payload(&self, needs_approval: bool) -> anyhow::Result<Payload> {
        let wanted = self.catalogue().wanted()?;
        Ok(if needs_approval {
            (wanted.approved, wanted.approved_book)
        } else {
            (wanted.latest, wanted.book)
        })
    }

    pub(super) fn release(&self, id: NetId, book: Option<BookId>) -> anyhow::Result<Release> {
        let store = self.run.store();
        let release = Release::new(store.net_bytes(id)?, self.born(id)?.unwrap_or(0))?;
        Ok(book
            .map(|id| store.book_bytes(id))
            .transpose()?
            .into_iter()
            .fold(release, Release::with_book))
    }

    pub(super) fn born(&self, id: NetId) -> anyhow::Result<Option<u32>> {
        Ok(self.catalogue().net(id)?.and_then(|net| net.generation))
    }

    pub(super) fn tell(&self, severity: Severity, net: NetId, message: &str) -> anyhow::Result<()> {
        announce(self.catalogue(), severity, self.born(net)?, message);
        Ok(())
    }

    pub(super) fn catalogue(&self) -> &Catalogue {
        self.run.catalogue()
    }
}

/// Refuses settings that could not publish nets of `shape`.
pub fn check_settings(settings: &Settings, shape: Shape) -> anyhow::Result<()> {
    settings.check_environment()?;
    for target in &settings.targets {
        let name = &target.name;
        ensure!(
            target.takes(shape),
            "the target {name} takes `weights` in a format that cannot hold this run's {shape} nets; \
             choose another format, or begin a run of another shape"
        );
    }
    Ok(())
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
