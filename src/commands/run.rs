//! `yonabe run`.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use yonabe_stage::{Cancel, Uptime};
use yonabe_storage::{Activity, LiveStatus, Run, Severity, State, Subject};

use super::Place;
use crate::awake::Awake;
use crate::config::{ConfigFile, Listen, Overrides};
use crate::daemon::publisher::Publisher;
use crate::daemon::{Control, Daemon, Journal, Order, Start};
use crate::watch::Watch;
use crate::{naming, output, platform};

/// Run the loop, or resume it if the directory has a run
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    args: RunArgs,
    #[command(flatten)]
    beginning: Beginning,
    /// Stop once this many more generations have finished
    #[arg(long, value_name = "N")]
    generations: Option<u32>,
    /// Stop after this long awake, such as 8h or 90m; the last generation is sized to fit
    #[arg(long = "for", value_name = "TIME", value_parser = humantime::parse_duration)]
    duration: Option<Duration>,
    /// Close the window that Task Scheduler opens
    #[arg(long, hide = true)]
    no_console: bool,
}

// The flags of every command that works on a run.
#[derive(Debug, clap::Args)]
pub struct RunArgs {
    #[command(flatten)]
    pub(super) place: Place,
    #[command(flatten)]
    pub(super) overrides: Overrides,
}

// The flags of every command that can begin one.
#[derive(Debug, clap::Args)]
pub(super) struct Beginning {
    /// Begin a new run from the hand-written evaluation, not from the shipped net
    #[arg(long, conflicts_with = "from")]
    from_scratch: bool,
    /// Begin a new run from this net: a file, `shipped`, or another run's directory
    #[arg(long, value_name = "NET")]
    from: Option<PathBuf>,
}

impl Beginning {
    pub(super) fn start(&self, dir: &Path) -> anyhow::Result<Start> {
        Ok(match &self.from {
            Some(name) => Start::From(Box::new(naming::net(name, dir)?.0)),
            None if self.from_scratch => Start::FromScratch,
            None => Start::Unspecified,
        })
    }
}

pub fn run(
    Args { args, beginning, generations, duration, no_console }: Args,
) -> anyhow::Result<()> {
    if no_console {
        platform::leave_console();
    }
    ensure!(duration != Some(Duration::ZERO), "--for must be longer than nothing");
    let end = |duration| Uptime::now().checked_add(duration).context("--for is too long");
    let end = duration.map(end).transpose()?;
    let start = beginning.start(&args.place.dir)?;
    args.with_daemon(start, end, |daemon| daemon.work(generations))
}

impl RunArgs {
    /// Opens the run, has a daemon do `work`, which says why it ended, and reports that.
    pub(super) fn with_daemon(
        self,
        start: Start,
        end: Option<Uptime>,
        work: impl FnOnce(&mut Daemon) -> anyhow::Result<&'static str>,
    ) -> anyhow::Result<()> {
        let dir = &self.place.dir;
        let mut file = ConfigFile::new(dir, self.overrides);
        let config = file.load().inspect_err(|error| refuse(dir, error))?;
        if config.low_priority
            && let Err(error) = platform::lower_priority()
        {
            tracing::warn!("running at the usual priority, since it cannot be lowered: {error}");
        }

        let watch = Watch::new()?.outliving_terminal()?;
        let (control, live) = (Control::new(dir), LiveStatus::new(dir));
        let before = live.activity()?;
        if Run::inspect(dir)? && !live.is_running()? {
            // Any orders were for an earlier daemon.
            control.withdraw(Order::Pause).and(control.withdraw(Order::Stop))?;
        }
        let (run, publish) = (Arc::new(Run::open(dir)?), &config.publish.clone());
        let journal = Journal { catalogue: run.catalogue(), publish };
        let dashboards = Listen::bind(config.listen.as_ref(), dir).inspect_err(|error| {
            journal.report(State::Stopped, &error.to_string(), Some(Subject::Stopped));
        })?;
        let dashboards = dashboards.map(|it| it.checking_settings(super::status::settings_fault));
        output::keep_logs(&dir.join("logs"));
        journal.report(State::Working, "", None);
        if let Some(Activity { state: State::Killed, reason, .. }) = before {
            let message = format!("the last daemon did not stop cleanly: {reason}");
            journal.announce(Severity::Warning, None, &message);
        }

        platform::keep_console_flowing();
        let awake = Rc::new(Awake::default());
        awake.set(config.stay_awake);
        let stop = watch.guard(dashboards, control, end);
        let publisher = Arc::new(Publisher::new(Arc::clone(&run), publish.clone()));
        let shared = (Arc::clone(&run), Arc::clone(&publisher), Rc::clone(&awake));
        let outcome = Daemon::start(shared, (file, config), start, end, stop.cancel.clone())
            .and_then(|mut daemon| {
                let outcome = publisher.run_beside(&stop.cancel, || work(&mut daemon));
                daemon.end_night();
                outcome
            })
            // Whatever is reported once the work has been told to stop is the stop itself.
            .or_else(|error| {
                stop.reason().ok_or_else(|| anyhow!(publish.secrets().hide(&format!("{error:#}"))))
            });
        let (severity, reason) = match &outcome {
            Ok(reason) => (Severity::Info, reason.to_string()),
            Err(error) => (Severity::Error, format!("{error:#}")),
        };
        journal.announce(severity, None, &format!("stopped: {reason}"));
        // The night's summary is sent even after a stop. A second signal cuts that short.
        publisher.notify(&Cancel::default());
        journal.report(State::Stopped, &reason, outcome.is_err().then_some(Subject::Stopped));
        outcome.map(drop)
    }
}

/// Leaves word that the settings kept a run from starting. Under cron, nobody sees the error.
fn refuse(dir: &Path, error: &anyhow::Error) {
    let live = LiveStatus::new(dir);
    if matches!((Run::inspect(dir), live.is_running()), (Ok(true), Ok(false)))
        && let Err(error) =
            live.report_with(State::Stopped, &format!("{error:#}"), Some(Subject::Settings))
    {
        tracing::warn!("`yonabe status` will be out of date: {error}");
    }
}
