//! Keeping the loop going: waiting while it may not work, and trying again when it breaks off.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use jiff::Timestamp;
use yonabe_stage::Cancelled;
use yonabe_storage::{Scrutiny, Severity, Stage, State};

use super::hindrance::{Conditions, Hindrance};
use super::setback::{Interruption, Setback};
use super::{Daemon, report};

const POLL: Duration = Duration::from_millis(100);
const LONGEST_BACKOFF: Duration = Duration::from_secs(600);
/// How often to try again for room on the disk, which is no failure however long it takes.
const AWAIT_ROOM: Duration = Duration::from_secs(10);

/// A wait of the daemon's own choosing. Edited settings end it early.
struct Rest {
    until: Timestamp,
    hindrance: Hindrance,
}

impl Rest {
    fn of(duration: Duration, severity: Severity, reason: String) -> Self {
        Self { until: Timestamp::now() + duration, hindrance: Hindrance::waiting(severity, reason) }
    }
}

impl Daemon {
    /// Works until `generations` more have finished or the time is up, and says which it was.
    pub fn work(&mut self, generations: Option<u32>) -> anyhow::Result<&'static str> {
        let (mut finished, mut failures, mut rest) = (0, 0, None);
        while generations != Some(finished) {
            self.await_shift(rest.take())?;
            let Err(error) = self.shift() else {
                (finished, failures, self.deadline_met) = (finished + 1, 0, self.deadline());
                continue;
            };
            rest = match Setback::of(&error) {
                // Whatever a stage reports once it has been told to stop is the stop itself.
                _ if self.cancel.is_cancelled() => None,
                Setback::Interrupted(Interruption::Edited) => None,
                Setback::Interrupted(Interruption::NoTime(until)) if Some(until) == self.end => {
                    return Ok("too little time is left for another generation");
                }
                Setback::Interrupted(Interruption::NoTime(until)) => {
                    let hindrance = Hindrance::waiting(Severity::Info, error.to_string());
                    Some(Rest { until, hindrance })
                }
                Setback::Interrupted(Interruption::NoRoom) => {
                    Some(Rest::of(LONGEST_BACKOFF, Severity::Error, error.to_string()))
                }
                Setback::DiskFull => Some(Rest::of(
                    AWAIT_ROOM,
                    Severity::Error,
                    format!("the disk is full: {error:#}"),
                )),
                setback => match self.recover(setback, error) {
                    Ok(()) => None,
                    Err(error) => Some(self.back_off(&mut failures, error)?),
                },
            };
        }
        Ok("it has finished the generations that were asked for")
    }

    /// Returns once nothing stands in the way of work. No teacher runs meanwhile.
    fn await_shift(&mut self, mut rest: Option<Rest>) -> Result<(), Cancelled> {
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
                report(&self.helm(), hindrance.state, &hindrance.reason);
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
    fn shift(&mut self) -> anyhow::Result<()> {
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

    /// Does what can be done about a setback. Unless that removes its cause, it is a failure.
    fn recover(&mut self, setback: Setback, error: anyhow::Error) -> anyhow::Result<()> {
        self.run.sweep()?;
        match setback {
            Setback::Damage if self.mend()? => return Ok(()),
            Setback::Hopeless => self.abandon_generation()?,
            // It may have been upgraded under us. If it does not start, the next try says so.
            Setback::Teacher => drop(self.hire(&self.config.teacher.clone())),
            _ => {}
        }
        Err(error)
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
    fn abandon_generation(&self) -> anyhow::Result<()> {
        if let Some(generation) = self.catalogue().current_generation()? {
            self.catalogue().enter_stage(generation.number, Stage::Done)?;
            self.announce(Severity::Warning, Some(generation.number), "given up, with no verdict");
        }
        Ok(())
    }

    fn back_off(&self, failures: &mut u32, error: anyhow::Error) -> anyhow::Result<Rest> {
        if *failures >= self.config.retries {
            return Err(error.context(format!("gave up after {failures} retries")));
        }
        let wait = Duration::from_secs(2_u64.saturating_pow(*failures)).min(LONGEST_BACKOFF);
        *failures += 1;
        let (retries, delay) = (self.config.retries, humantime::format_duration(wait));
        let reason = format!("retry {failures} of {retries} comes after {delay}; {error:#}");
        Ok(Rest::of(wait, Severity::Error, reason))
    }
}
