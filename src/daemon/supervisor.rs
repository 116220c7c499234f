//! Keeping the loop going: waiting while it may not work, and trying again when it breaks off.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use jiff::Timestamp;
use yonabe_stage::Cancelled;
use yonabe_storage::{Scrutiny, Severity, Stage, State};

use super::hindrance::{Conditions, Hindrance};
use super::setback::Setback;
use super::{Daemon, report};
use crate::platform;

const POLL: Duration = Duration::from_millis(100);
const LONGEST_BACKOFF: Duration = Duration::from_secs(600);

/// A wait of the daemon's own choosing. Edited settings end it early.
struct Rest {
    until: Timestamp,
    hindrance: Hindrance,
}

impl Rest {
    /// Twice as long for each one `before` it.
    fn backoff(before: u32, reason: &str) -> Self {
        let wait = Duration::from_secs(2_u64.saturating_pow(before)).min(LONGEST_BACKOFF);
        let reason = format!("for {}; {reason}", humantime::format_duration(wait));
        Self {
            until: Timestamp::now() + wait,
            hindrance: Hindrance::waiting(Severity::Error, reason),
        }
    }
}

/// Setbacks since a generation last finished.
#[derive(Default)]
struct Streak {
    failures: u32,
    /// Lack of room is no failure, however long it lasts.
    lacks_of_room: u32,
}

impl Daemon {
    /// Works until `generations` more have finished or the time is up, and says which it was.
    pub fn work(&mut self, generations: Option<u32>) -> anyhow::Result<&'static str> {
        self.introduce_teacher();
        let (mut finished, mut streak, mut rest) = (0, Streak::default(), None);
        while generations != Some(finished) {
            self.wait_until_free(rest.take())?;
            match self.attempt() {
                Ok(()) => {
                    self.write_report();
                    finished += 1;
                    (streak, self.deadline_met) = (Streak::default(), self.deadline());
                }
                // Whatever a stage reports once it has been told to stop is the stop itself.
                Err(_) if self.cancel.is_cancelled() => {}
                Err(error) => rest = self.respond(error, &mut streak)?,
            }
            if rest.as_ref().is_some_and(|rest| Some(rest.until) == self.end) {
                return Ok("too little time is left for another generation");
            }
        }
        Ok("it has finished the generations that were asked for")
    }

    /// Returns once nothing stands in the way of work. No teacher runs meanwhile.
    fn wait_until_free(&mut self, mut rest: Option<Rest>) -> Result<(), Cancelled> {
        let mut reported = None;
        loop {
            self.stop.check()?;
            if self.file.is_edited() {
                self.reload();
                rest = None;
            }
            self.teachers.rest();
            let resting = rest.as_ref().filter(|rest| Timestamp::now() < rest.until);
            let resting = resting.map(|rest| rest.hindrance.clone());
            let Some(hindrance) = self.conditions().hindrance().or(resting) else { break };
            if reported.as_ref() != Some(&hindrance) {
                self.announce(hindrance.severity, None, &hindrance.to_string());
                platform::release_memory();
                let reason = self.config.publish.secrets().hide(&hindrance.reason);
                report(&self.helm(), hindrance.state, &reason);
                reported = Some(hindrance);
            }
            self.stop.sleep(POLL)?;
        }
        if reported.is_some() {
            self.announce(Severity::Info, None, "working again");
            report(&self.helm(), State::Working, "");
        }
        Ok(())
    }

    /// Works on a generation, while a sentry looks out for a reason to break off.
    fn attempt(&mut self) -> anyhow::Result<()> {
        self.cancel = self.stop.child();
        let (conditions, cancel) = (self.conditions(), self.cancel.clone());
        thread::scope(|scope| {
            let (_on_duty, relieved) = mpsc::channel::<()>();
            scope.spawn(move || {
                while relieved.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                    if conditions.hindrance().is_some() {
                        return cancel.cancel();
                    }
                }
            });
            self.generation()
        })
    }

    fn conditions(&self) -> Conditions {
        Conditions::new(self.store().dir(), &self.config)
    }

    /// Does what can be done about a setback, and says how long to wait before going on.
    fn respond(
        &mut self,
        error: anyhow::Error,
        streak: &mut Streak,
    ) -> anyhow::Result<Option<Rest>> {
        let remedy = match Setback::of(&error) {
            Setback::Edited => return Ok(None),
            Setback::NoTime(until) => {
                let hindrance = Hindrance::waiting(Severity::Info, error.to_string());
                return Ok(Some(Rest { until, hindrance }));
            }
            Setback::NoRoom => {
                self.sweep();
                streak.lacks_of_room += 1;
                let reason = format!("no room: {error:#}");
                return Ok(Some(Rest::backoff(streak.lacks_of_room, &reason)));
            }
            Setback::Damage => match self.mend() {
                Ok(true) => return Ok(None),
                unmended => unmended.map(drop),
            },
            Setback::Hopeless => self.abandon_generation(),
            // It may have been upgraded under us.
            Setback::Teacher => self.hire(&self.config.teacher.clone()),
            Setback::Other => Ok(()),
        };
        self.sweep();
        let (error, Streak { failures, .. }) = (remedy.err().unwrap_or(error), streak);
        if *failures >= self.config.retries {
            return Err(error.context(format!("gave up, since `retries` is {failures}")));
        }
        *failures += 1;
        let reason = format!("then comes retry {failures} of {}: {error:#}", self.config.retries);
        Ok(Some(Rest::backoff(*failures - 1, &reason)))
    }

    /// Deletes what a failure has left unrecorded.
    fn sweep(&self) {
        if let Err(error) = self.run.sweep() {
            tracing::warn!("cannot tidy up: {error}");
        }
    }

    /// Whether there was anything to mend.
    fn mend(&self) -> anyhow::Result<bool> {
        let mut any = false;
        self.run.mend(Scrutiny::Contents, &self.stop, |deed| {
            self.announce(Severity::Warning, None, &deed);
            any = true;
        })?;
        Ok(any)
    }

    /// Its labels stay, for the next generation to train on.
    pub(super) fn abandon_generation(&self) -> anyhow::Result<()> {
        if let Some(generation) = self.catalogue().current_generation()? {
            self.catalogue().enter_stage(generation.number, Stage::Done)?;
            self.announce(Severity::Warning, Some(generation.number), "given up, with no verdict");
        }
        Ok(())
    }
}
