//! `yonabe pause`, `resume` and `stop`.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::ensure;
use yonabe_storage::{LiveStatus, State};

use super::Place;
use crate::config::Config;
use crate::daemon::{Control, Order};
use crate::output::console::say;
use crate::work::Remote;

/// A daemon obeys within seconds, unless it is waiting for a teacher to load.
const PATIENCE: Duration = Duration::from_secs(90);
const POLL: Duration = Duration::from_millis(50);

pub fn pause(Place { dir }: Place) -> anyhow::Result<()> {
    let live = running(&dir)?;
    Control::new(&dir).give(Order::Pause)?;
    await_state(&live, |state| state == State::Paused)
}

pub fn resume(Place { dir }: Place) -> anyhow::Result<()> {
    let live = running(&dir)?;
    Control::new(&dir).withdraw(Order::Pause)?;
    await_state(&live, |state| state != State::Paused)
}

pub fn stop(Place { dir }: Place) -> anyhow::Result<()> {
    if !LiveStatus::new(&dir).is_running()? && Remote::recall(&dir, &Config::default())? {
        say!("No daemon is running; the jobs that one had left on the cluster are cancelled");
        return Ok(());
    }
    let live = running(&dir)?;
    Control::new(&dir).give(Order::Stop)?;
    await_state(&live, |_| false)
}

fn running(dir: &Path) -> anyhow::Result<LiveStatus> {
    let live = LiveStatus::new(dir);
    ensure!(
        live.is_running()?,
        "no daemon is running in {}; start one with `yonabe run`, or name another --dir",
        dir.display()
    );
    Ok(live)
}

/// Waits until the daemon is in a wanted state or has gone, and says what it is doing.
fn await_state(live: &LiveStatus, is_wanted: impl Fn(State) -> bool) -> anyhow::Result<()> {
    let started = Instant::now();
    while live.is_running()? && !live.activity()?.is_some_and(|now| is_wanted(now.state)) {
        ensure!(
            started.elapsed() < PATIENCE,
            "the daemon has not obeyed yet, though the order stands; see its log"
        );
        std::thread::sleep(POLL);
    }
    live.activity()?.inspect(|activity| say!("Daemon {activity}"));
    Ok(())
}
