//! `yonabe pause`, `resume` and `stop`.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::ensure;
use yonabe_storage::{Helm, Order, State};

use super::Place;
use crate::config::Config;
use crate::output::console::say;
use crate::work::Remote;

/// A daemon obeys within seconds, unless it is waiting for a teacher to load.
const PATIENCE: Duration = Duration::from_secs(90);
const POLL: Duration = Duration::from_millis(50);

pub fn pause(Place { dir }: Place) -> anyhow::Result<()> {
    let helm = manned(&dir)?;
    helm.give(Order::Pause)?;
    await_state(&helm, |state| state == State::Paused)
}

pub fn resume(Place { dir }: Place) -> anyhow::Result<()> {
    let helm = manned(&dir)?;
    helm.withdraw(Order::Pause)?;
    await_state(&helm, |state| state != State::Paused)
}

pub fn stop(Place { dir }: Place) -> anyhow::Result<()> {
    if !Helm::new(&dir).is_manned()? && Remote::recall(&dir, &Config::default())? {
        say!("No daemon is running; the jobs that one had left on the cluster are cancelled");
        return Ok(());
    }
    let helm = manned(&dir)?;
    helm.give(Order::Stop)?;
    await_state(&helm, |_| false)
}

fn manned(dir: &Path) -> anyhow::Result<Helm> {
    let helm = Helm::new(dir);
    ensure!(
        helm.is_manned()?,
        "no daemon is running in {}; start one with `yonabe run`, or name another --dir",
        dir.display()
    );
    Ok(helm)
}

/// Waits until the daemon is in a wanted state or has gone, and says what it is doing.
fn await_state(helm: &Helm, is_wanted: impl Fn(State) -> bool) -> anyhow::Result<()> {
    let started = Instant::now();
    while helm.is_manned()? && !helm.activity()?.is_some_and(|now| is_wanted(now.state)) {
        ensure!(
            started.elapsed() < PATIENCE,
            "the daemon has not obeyed yet, though the order stands; see its log"
        );
        std::thread::sleep(POLL);
    }
    helm.activity()?.inspect(|activity| say!("Daemon {activity}"));
    Ok(())
}
