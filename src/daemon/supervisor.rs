//! Keeping the loop going: waiting while it may not work, and trying again when it breaks off.

use std::rc::Rc;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::ensure;
use yonabe_relabel::Pool;
use yonabe_stage::{Backoff, Cancel, Cancelled, Seed, Uptime};
use yonabe_storage::{Run, Severity, Stage, State, Subject, Thoroughness};

use super::book::{self, BookOrder, BookOutcome};
use super::conditions::{Conditions, Wait};
use super::context::Context;
use super::deadline::{Deadline, Deadlines};
use super::failure::Failure;
use super::night::Nights;
use super::planner::Planner;
use super::publisher::Publisher;
use super::stages::{publish, train};
use super::start::{self, Start, check_surroundings};
use super::workers::Workers;
use super::{champion, generation, inbox, lines, problems, teachers};
use crate::awake::Awake;
use crate::config::{Config, ConfigFile, Listen};
use crate::platform;
use crate::schedule::Schedule;

/// Between looks at the orders, the settings file, the clock and the disk, none of which can wake us.
const POLL: Duration = Duration::from_millis(100);
/// The longest that the machine is kept awake for the publisher, once work has had to stop.
const LINGER: Duration = Duration::from_secs(15 * 60);
const BACKOFF: Backoff = Backoff::seconds(1, 600);

/// A run at work. All that it needs in order to resume is in the catalogue, and none of it here.
pub struct Daemon {
    setup: Setup,
    teachers: Pool,
    publisher: Arc<Publisher>,
    awake: Rc<Awake>,
    deadlines: Deadlines,
    nights: Nights,
    /// `listen` and `low_priority` at the start, which no edit can change.
    fixed: (Option<Listen>, bool),
    /// Cancelled when the daemon is to end.
    stop: Cancel,
}

/// What a [`Context`] borrows.
struct Setup {
    run: Arc<Run>,
    file: ConfigFile,
    config: Config,
    seed: Seed,
    workers: Workers,
}

impl Setup {
    fn context<'a>(&'a self, cancel: &'a Cancel) -> Context<'a> {
        let Self { run, file, config, seed, workers } = self;
        Context { catalogue: run.catalogue(), config, file, seed: *seed, workers, cancel }
    }
}

/// The stages that can be done by hand.
#[derive(Clone, Copy)]
pub enum Step {
    SelfPlay,
    Relabel,
    Train { from_scratch: bool },
}

/// A wait of the daemon's own choosing. Edited settings end it early.
struct Delay {
    until: Deadline,
    wait: Wait,
}

impl Delay {
    fn after(failures: u32, reason: &str) -> Self {
        let time = BACKOFF.after(failures);
        let reason = format!("for {}; {reason}", humantime::format_duration(time));
        Self {
            until: Deadline::Timer(Uptime::now() + time),
            wait: Wait::new(Severity::Error, reason),
        }
    }
}

/// What has gone wrong since a generation last finished.
#[derive(Default)]
struct Streak {
    failures: u32,
    /// Lack of room is no failure, however long it lasts.
    lacks_of_room: u32,
}

impl Daemon {
    /// Tries everything that the night depends on, and begins the run if it is new.
    pub fn start(
        (run, publisher, awake): (Arc<Run>, Arc<Publisher>, Rc<Awake>),
        (file, config): (ConfigFile, Config),
        start: Start,
        end: Option<Uptime>,
        stop: Cancel,
    ) -> anyhow::Result<Self> {
        let workers = Workers::start(&run, &config)?;
        let (seed, teachers) = start::open(&run, &config, start, &stop)?;
        publisher.forget_removed_targets()?;
        publisher.publish_own_site()?;
        let fixed = (config.listen.clone(), config.low_priority);
        let (setup, deadlines) = (
            Setup { run, file, config, seed, workers },
            Deadlines { end: end.map(Deadline::Timer), met: None },
        );
        let cx = setup.context(&stop);
        problems::settings_are_in_use(cx);
        cx.journal().clear_problem(Subject::Restart, "");
        let nights = Nights::new(cx.journal());
        Ok(Self { setup, teachers, publisher, awake, deadlines, nights, fixed, stop })
    }

    /// Sums up the night, if one is under way. Call it once the publisher has had its last round.
    pub fn end_night(&mut self) {
        self.nights.end(self.setup.context(&self.stop).journal());
    }

    /// Works until `generations` more have finished or the time is up, and says which it was.
    pub fn work(&mut self, generations: Option<u32>) -> anyhow::Result<&'static str> {
        teachers::introduce(&self.teachers, self.context().journal())?;
        let (mut finished, mut streak, mut delay) = (0, Streak::default(), None);
        while generations != Some(finished) {
            self.wait_until_free(delay.take())?;
            let cancel = self.stop.child();
            match self.attempt(generations != Some(finished + 1), &cancel) {
                Ok(()) => {
                    publish::write_report(self.context());
                    (finished, streak) = (finished + 1, Streak::default());
                    self.deadlines.met = self.deadlines.next(&self.setup.config.schedule);
                }
                // Whatever a stage reports once it has been told to stop is the stop itself.
                Err(_) if cancel.is_cancelled() => {}
                Err(error) => delay = self.respond(error, &mut streak)?,
            }
        }
        Ok("it has finished the generations that were asked for")
    }

    /// Does `step` if the run has reached it, with no schedule and no second try.
    pub fn by_hand(&mut self, step: Step) -> anyhow::Result<&'static str> {
        let (stage, done) = match step {
            Step::SelfPlay => {
                (Stage::SelfPlay, "the games are played; `yonabe relabel` comes next")
            }
            Step::Relabel => {
                (Stage::Relabel, "the positions are labelled; `yonabe train` comes next")
            }
            Step::Train { .. } => (Stage::Train, "the candidate is trained; `yonabe run` gates it"),
        };
        self.setup.config.schedule = Schedule::default();
        let cx = self.setup.context(&self.stop);
        let due = cx.catalogue.current_generation()?.map_or(Stage::SelfPlay, |it| it.stage);
        let command = if due > Stage::Train { "run".into() } else { due.to_string() };
        ensure!(due == stage, "the run's next stage is {due}, which `yonabe {command}` does");
        if stage != Stage::Train {
            teachers::introduce(&self.teachers, cx.journal())?;
        }
        let mut planner = Planner { cx, teachers: &mut self.teachers, deadlines: self.deadlines };
        let generation = planner.begin_or_resume()?;
        if let Step::Train { from_scratch: true } = step {
            train::reset(cx, &generation)?;
        }
        generation::advance(&generation, &planner, &self.publisher, false).map(|()| done)
    }

    pub fn make_book(&self, order: BookOrder) -> anyhow::Result<BookOutcome> {
        self.teachers.rest();
        book::make(self.context(), order)
    }

    pub fn remove_book(&self) -> anyhow::Result<()> {
        book::remove(self.context())
    }

    fn context(&self) -> Context<'_> {
        self.setup.context(&self.stop)
    }

    fn conditions(&self) -> Conditions {
        Conditions::new(self.setup.run.store().dir(), &self.setup.config)
    }

    /// Returns once nothing stands in the way of work. No teacher runs meanwhile.
    fn wait_until_free(&mut self, mut delay: Option<Delay>) -> Result<(), Cancelled> {
        let (mut reported, mut since) = (None, Uptime::now());
        loop {
            self.stop.check()?;
            if self.setup.file.is_edited() {
                self.reload();
                delay = None;
            }
            self.teachers.rest();
            let cx = self.setup.context(&self.stop);
            self.nights.end_if_over(cx.journal(), &cx.config.schedule);
            let own =
                delay.as_ref().filter(|it| !it.until.left().is_zero()).map(|it| it.wait.clone());
            let obstacle = self.conditions().reason_to_wait();
            let is_free = obstacle.is_none();
            let Some(wait) = obstacle.or(own) else { break };
            if reported.as_ref() != Some(&wait) {
                self.context().announce(wait.severity, None, &wait.to_string());
                platform::release_memory();
                self.context().journal().report(wait.state, &wait.reason, wait.problem);
                (reported, since) = (Some(wait), Uptime::now());
            }
            // A machine that has long been idle sleeps as soon as it may, and nothing would wake it
            // for a retry, or to send the night's last net.
            let is_sending = !self.publisher.has_caught_up(since) && since.elapsed() < LINGER;
            self.awake.set(
                self.setup.config.stay_awake && (is_free || is_sending && self.awake.is_wanted()),
            );
            self.stop.sleep(POLL)?;
        }
        self.awake.set(self.setup.config.stay_awake);
        if reported.is_some() {
            self.context().announce(Severity::Info, None, "working again");
            self.context().journal().report(State::Working, "", None);
        }
        Ok(())
    }

    /// Works on a generation, while another thread looks out for a reason to `cancel` it.
    fn attempt(&mut self, goes_on: bool, cancel: &Cancel) -> anyhow::Result<()> {
        let (conditions, over) = (self.conditions(), Cancel::default());
        let cx = self.setup.context(cancel);
        self.nights.begin(cx.journal(), &cx.config.schedule)?;
        let mut planner = Planner { cx, teachers: &mut self.teachers, deadlines: self.deadlines };
        let work = || {
            inbox::read(cx)?;
            lines::prepare(cx)?;
            planner.begin_or_resume()?;
            while let Some(generation) = cx.catalogue.current_generation()? {
                generation::advance(&generation, &planner, &self.publisher, goes_on)?;
            }
            Ok(())
        };
        thread::scope(|scope| {
            scope.spawn(|| {
                while over.sleep(POLL).is_ok() {
                    conditions.reason_to_wait().inspect(|_| cancel.cancel());
                }
            });
            over.cancel_after(work)
        })
    }

    /// Does what can be done about a failure, and says how long to wait before going on.
    fn respond(
        &mut self,
        error: anyhow::Error,
        streak: &mut Streak,
    ) -> anyhow::Result<Option<Delay>> {
        let failure = Failure::of(&error);
        let remedy = match failure {
            Failure::Edited => return Ok(None),
            Failure::NoRoom => {
                self.sweep();
                streak.lacks_of_room += 1;
                let reason = format!("no room: {error:#}");
                let delay = Delay::after(streak.lacks_of_room + 1, &reason);
                return Ok(Some(Delay { wait: delay.wait.for_room(), ..delay }));
            }
            Failure::Damage => match self.mend() {
                Ok(true) => return Ok(None),
                unmended => unmended.map(drop),
            },
            Failure::Hopeless | Failure::Trainer => generation::abandon(self.context()),
            // It may have been upgraded under us.
            Failure::Teacher => self.replace_teacher(&self.setup.config.teacher.clone()),
            Failure::Other => Ok(()),
        };
        self.sweep();
        let (error, retries) = (remedy.err().unwrap_or(error), self.setup.config.retries);
        if streak.failures >= retries {
            return Err(error.context(format!("gave up, since `retries` is {retries}")));
        }
        let subject = match failure {
            Failure::Teacher => Subject::Teacher,
            Failure::Trainer => Subject::Trainer,
            _ => Subject::Generation,
        };
        self.context().journal().open_problem(subject, "", &format!("{error:#}"));
        streak.failures += 1;
        let reason = format!("then comes retry {} of {retries}: {error:#}", streak.failures);
        Ok(Some(Delay::after(streak.failures, &reason)))
    }

    /// Deletes what a failure has left unrecorded.
    fn sweep(&self) {
        if let Err(error) = self.setup.run.sweep() {
            tracing::warn!("cannot tidy up: {error}");
        }
    }

    /// Whether there was anything to mend.
    fn mend(&self) -> anyhow::Result<bool> {
        let mut any = false;
        self.setup.run.mend(Thoroughness::Contents, &self.stop, |repair| {
            self.context().announce(Severity::Warning, None, &repair);
            any = true;
        })?;
        Ok(any)
    }

    /// Takes up all of the edited settings, or none.
    fn reload(&mut self) {
        let (severity, message) = match self.setup.file.load().and_then(|it| self.adopt(it)) {
            Ok(()) => {
                problems::settings_are_in_use(self.context());
                (Severity::Info, "took up the edited settings".into())
            }
            Err(error) => {
                self.context().journal().open_problem(Subject::Settings, "", &format!("{error:#}"));
                (Severity::Warning, format!("kept the old settings: {error:#}"))
            }
        };
        self.context().announce(severity, None, &message);
        // A lower budget may be the user's answer to a full disk, and so cannot wait for work.
        let pruned = self.context().disk().make_room();
        if let Err(error) = pruned.and_then(|_| self.publisher.forget_removed_targets()) {
            tracing::warn!("cannot tidy up: {error:#}");
        }
    }

    fn adopt(&mut self, config: Config) -> anyhow::Result<()> {
        check_surroundings(&config, &champion(self.setup.run.catalogue())?)?;
        let workers = Workers::start(&self.setup.run, &config)?;
        if config.teacher != self.setup.config.teacher {
            config.fetch_teacher(&self.stop)?;
            self.replace_teacher(&config.teacher)?;
        }
        let restart = (self.fixed != (config.listen.clone(), config.low_priority))
            .then_some("`listen` and `low_priority` need a restart");
        restart.inspect(|message| self.context().announce(Severity::Warning, None, message));
        self.context().journal().set_problem(Subject::Restart, "", restart);
        self.publisher.set_settings(config.publish.clone());
        (self.setup.config, self.setup.workers) = (config, workers);
        Ok(())
    }

    /// Keeps the old one unless the new one works.
    fn replace_teacher(&mut self, settings: &yonabe_relabel::Settings) -> anyhow::Result<()> {
        let new = Pool::start(settings, &champion(self.setup.run.catalogue())?, &self.stop)?;
        let new = new.on_scale(self.teachers.scale());
        if std::mem::replace(&mut self.teachers, new).info() != self.teachers.info() {
            teachers::introduce(&self.teachers, self.context().journal())?;
        }
        Ok(())
    }
}
