//! `yonabe service install` and `uninstall`.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, ensure};
use yonabe_storage::{Activity, LiveStatus, Run, State};

use super::{Place, steer};
use crate::config::{ConfigFile, Overrides};
use crate::output::console::say;
use crate::service::{Installation, Service};

/// A service gets next to no environment, and these say where programs, teachers and the net are.
const INHERITED: [&str; 8] = [
    "PATH",
    "XDG_CACHE_HOME",
    "HTTPS_PROXY",
    "HTTP_PROXY",
    "NO_PROXY",
    "https_proxy",
    "http_proxy",
    "no_proxy",
];
const PATIENCE: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(50);

/// Have the system start the daemon whenever you log in
#[derive(Debug, clap::Subcommand)]
pub enum Args {
    /// Start the daemon now and at every login, by systemd, launchd or Task Scheduler
    Install {
        #[command(flatten)]
        place: Place,
        /// Give it this variable too, as it is now; may be repeated. Not for Windows
        #[arg(long = "env", value_name = "NAME")]
        variables: Vec<String>,
    },
    /// Stop the daemon, and start it no more. The run is kept
    Uninstall,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let installation = Installation::of_this_user()?;
    match args {
        Args::Install { place: Place { dir }, variables } => {
            install(&installation, &dir, &variables)
        }
        Args::Uninstall => uninstall(&installation),
    }
}

fn install(installation: &Installation, dir: &Path, variables: &[String]) -> anyhow::Result<()> {
    ensure!(
        variables.is_empty() || cfg!(unix),
        "a task gets your account's variables and no others; set them with `setx`"
    );
    let mut file = ConfigFile::new(dir, Overrides::default());
    ensure!(
        Run::inspect(dir)? || file.path().exists(),
        "{} has neither a run nor settings; begin with `yonabe init`, or name another --dir",
        dir.display()
    );
    let config = file.load()?;
    config.publish.check_environment()?;
    let live = LiveStatus::new(dir);
    ensure!(
        !live.is_running()?,
        "a daemon is running in {}; `yonabe stop` it first",
        dir.display()
    );

    let named = config.publish.variables().chain(variables.iter().map(String::as_str));
    let service = Service {
        program: text(env::current_exe()?)?,
        dir: text(std::path::absolute(dir)?.components().collect())?,
        here: text(env::current_dir()?)?,
        environment: environment(named)?,
    };
    let before = live.activity()?;
    let advice = installation.install(&service)?;
    say!("Installed {}, which starts the daemon at every login.", installation.file().display());
    advice.iter().for_each(|line| say!("{line}"));
    if config.teacher.command.is_none() {
        say!("{} names no teacher, so the run learns slowly.", file.path().display());
    }
    say!("Daemon {}", await_start(&live, before)?);
    Ok(())
}

/// The `named` variables have to be set, and the usual ones need not be.
fn environment<'a>(named: impl Iterator<Item = &'a str>) -> anyhow::Result<Vec<(String, String)>> {
    let usual = INHERITED.into_iter().filter(|name| env::var_os(name).is_some());
    let read = |name: &str| {
        let value =
            env::var(name).ok().with_context(|| format!("{name} is not set, or not Unicode"));
        anyhow::Ok((name.to_owned(), value?))
    };
    let all: anyhow::Result<BTreeMap<_, _>> = named.map(read).chain(usual.map(read)).collect();
    Ok(all?.into_iter().collect())
}

fn text(path: PathBuf) -> anyhow::Result<String> {
    let refusal =
        |path: std::ffi::OsString| anyhow!("{} is not Unicode; rename it", path.display());
    path.into_os_string().into_string().map_err(refusal)
}

/// A manager is content once it has been asked, so only the daemon's own report shows that it runs.
fn await_start(live: &LiveStatus, before: Option<Activity>) -> anyhow::Result<Activity> {
    let started = Instant::now();
    // A killed daemon's last report looks alive again as soon as a new daemon has the lock.
    let is_new = |now: &Activity| match &before {
        Some(old) if old.state == State::Killed => old.since != now.since,
        old => old.as_ref() != Some(now),
    };
    loop {
        if let Some(now) = live.activity()?.filter(is_new) {
            let has_ended = matches!(now.state, State::Stopped | State::Killed);
            ensure!(!has_ended, "the service is installed, but its daemon ended: {}", now.reason);
            return Ok(now);
        }
        ensure!(
            started.elapsed() < PATIENCE,
            "the service is installed, but its daemon has not started; `yonabe run` may show why"
        );
        std::thread::sleep(POLL);
    }
}

fn uninstall(installation: &Installation) -> anyhow::Result<()> {
    let file = installation.file();
    if !file.exists() {
        say!("No service is installed.");
        return Ok(());
    }
    // Task Scheduler would leave it running, or else kill it.
    if let Some(dir) = installation.dir().map(PathBuf::from)
        && LiveStatus::new(&dir).is_running()?
    {
        steer::stop(Place { dir })?;
    }
    installation.uninstall()?;
    say!("Removed {}. The run is as it was.", file.display());
    Ok(())
}
