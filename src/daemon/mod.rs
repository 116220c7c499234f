//! The loop. This is the only code that knows the order of the stages.

mod judging;
mod labels;
mod pace;
mod publishing;
mod start;
mod training;
mod units;
mod watch;

use std::num::NonZeroUsize;
use std::time::Instant;

use anyhow::Context;
use yonabe_relabel::Pool;
use yonabe_stage::{Cancel, Seed};
use yonabe_storage::{Catalogue, Generation, Run, Severity, Stage, Store};

pub use self::start::Start;
pub use self::watch::Watch;
use crate::config::Config;
use crate::terminal::Meter;

/// A run at work. All that it needs in order to resume is in the catalogue, and none of it here.
pub struct Daemon {
    run: Run,
    config: Config,
    seed: Seed,
    teachers: Pool,
    workers: rayon::ThreadPool,
    deadline: Option<Instant>,
    cancel: Cancel,
}

impl Daemon {
    /// Works until `generations` more have finished, or until it is stopped.
    pub fn work(&mut self, generations: Option<u32>) -> anyhow::Result<()> {
        let outcome = (0..generations.unwrap_or(u32::MAX)).try_for_each(|_| self.generation());
        if let Err(error) = &outcome
            && !self.cancel.is_cancelled()
        {
            // The catalogue may be what has failed, and the caller reports the error anyway.
            let _ = self.catalogue().log(Severity::Error, None, &format!("stopped: {error:#}"));
        }
        outcome
    }

    fn generation(&mut self) -> anyhow::Result<()> {
        self.begin_or_resume()?;
        self.stage(Stage::SelfPlay, Self::self_play, Stage::Relabel)?;
        self.stage(Stage::Relabel, Self::relabel, Stage::Train)?;
        self.stage(Stage::Train, Self::train, Stage::Gate)?;
        self.stage(Stage::Gate, Self::gate, Stage::Publish)?;
        self.stage(Stage::Publish, |daemon, _| daemon.publish(), Stage::Anchors)?;
        self.stage(Stage::Anchors, Self::rate, Stage::Done)
    }

    /// Does `work` and moves on to `next`, unless a resumed generation is past `stage` already.
    fn stage(
        &self,
        stage: Stage,
        work: impl FnOnce(&Self, &Generation) -> anyhow::Result<()>,
        next: Stage,
    ) -> anyhow::Result<()> {
        let current = self.catalogue().current_generation()?;
        let Some(generation) = current.filter(|generation| generation.stage == stage) else {
            return Ok(());
        };
        self.cancel.check()?;
        work(self, &generation).with_context(|| title(&generation))?;
        Ok(self.catalogue().enter_stage(generation.number, next)?)
    }

    fn catalogue(&self) -> &Catalogue {
        self.run.catalogue()
    }

    fn store(&self) -> &Store {
        self.run.store()
    }

    fn threads(&self) -> NonZeroUsize {
        self.workers.current_num_threads().try_into().expect("a pool has a thread")
    }

    /// Says something now, and keeps it for the morning.
    fn announce(
        &self,
        severity: Severity,
        generation: Option<u32>,
        message: &str,
    ) -> anyhow::Result<()> {
        let prefix = generation.map(|number| format!("generation {number}: ")).unwrap_or_default();
        match severity {
            Severity::Info => tracing::info!("{prefix}{message}"),
            Severity::Warning | Severity::Error => tracing::warn!("{prefix}{message}"),
        }
        Ok(self.catalogue().log(severity, generation, message)?)
    }
}

fn title(generation: &Generation) -> String {
    format!("generation {}, {}", generation.number, generation.stage)
}

fn meter(generation: &Generation, total: Option<u64>, unit: &'static str) -> Meter {
    Meter::new(title(generation), total, unit)
}
