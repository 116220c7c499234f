//! The loop. This is the only code that knows the order of the stages.
//!
//! `supervisor` decides when a generation may run and what to do if it breaks off, `planning` how
//! large it is, and the other modules each join a stage's crate to the run.
//!
//! A *hindrance* is a reason to wait, such as a closed window. A *setback* is why an attempt at a
//! generation broke off, whether by a stage's error or by an *interruption* of the daemon's own.

mod book;
mod by_hand;
mod disk;
mod hindrance;
mod inbox;
mod judging;
mod labels;
mod pace;
mod planning;
mod publishing;
mod reload;
mod setback;
mod start;
mod supervisor;
mod training;
mod units;

use std::sync::Arc;

use anyhow::{Context, ensure};
use jiff::Timestamp;
use yonabe_relabel::Pool;
use yonabe_stage::{Cancel, Seed};
use yonabe_storage::{Catalogue, Generation, Helm, Run, Severity, Stage, State, Store};

pub use self::book::BookOrder;
pub use self::by_hand::Step;
use self::setback::Interruption;
pub use self::start::{Start, champion, shape};
use crate::config::{Config, ConfigFile};
use crate::courier::Courier;
use crate::output::Meter;
use crate::work::Remote;

/// A run at work. All that it needs in order to resume is in the catalogue, and none of it here.
pub struct Daemon {
    run: Arc<Run>,
    file: ConfigFile,
    config: Config,
    seed: Seed,
    teachers: Pool,
    courier: Arc<Courier>,
    workers: rayon::ThreadPool,
    /// The cluster, if units are done there.
    remote: Option<Remote>,
    /// When `--for` runs out.
    end: Option<Timestamp>,
    /// The deadline that the last generation finished under.
    deadline_met: Option<Timestamp>,
    /// Cancelled when the daemon is to end.
    stop: Cancel,
    /// Cancelled with `stop`, and also when the work has to wait.
    cancel: Cancel,
}

impl Daemon {
    fn generation(&mut self) -> anyhow::Result<()> {
        self.read_inbox()?;
        self.begin_or_resume()?;
        self.stage(Stage::SelfPlay, Self::self_play)?;
        self.stage(Stage::Relabel, Self::relabel)?;
        self.stage(Stage::Train, Self::train)?;
        self.stage(Stage::Gate, Self::gate)?;
        self.stage(Stage::Publish, Self::publish)?;
        self.stage(Stage::Anchors, Self::rate)
    }

    /// Does `work` and moves on, unless a resumed generation is past `stage` already.
    fn stage(
        &self,
        stage: Stage,
        work: impl FnOnce(&Self, &Generation) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let Some(generation) = self.generation_at(stage)? else { return Ok(()) };
        self.cancel.check()?;
        ensure!(!self.file.is_edited(), Interruption::Edited);
        self.make_room()?;
        work(self, &generation).with_context(|| title(&generation))?;
        // The work may have moved on by itself, or have ended the generation.
        if self.generation_at(stage)?.is_some() {
            self.catalogue().enter_stage(generation.number, stage.next())?;
        }
        Ok(())
    }

    fn generation_at(&self, stage: Stage) -> anyhow::Result<Option<Generation>> {
        Ok(self.catalogue().current_generation()?.filter(|generation| generation.stage == stage))
    }

    fn catalogue(&self) -> &Catalogue {
        self.run.catalogue()
    }

    fn store(&self) -> &Store {
        self.run.store()
    }

    fn meter(&self, generation: &Generation, total: Option<u64>, unit: &'static str) -> Meter {
        Meter::new(title(generation), total, unit).reporting_to(self.helm())
    }

    fn helm(&self) -> Helm {
        Helm::new(self.store().dir())
    }

    fn announce(&self, severity: Severity, generation: Option<u32>, message: &str) {
        // A hook or a teacher may print anything that is in its environment.
        announce(
            self.catalogue(),
            severity,
            generation,
            &self.config.publish.secrets().hide(message),
        );
    }
}

/// Says something now, and keeps it for the morning if the disk allows.
pub fn announce(catalogue: &Catalogue, severity: Severity, generation: Option<u32>, message: &str) {
    let prefix = generation.map(|number| format!("generation {number}: ")).unwrap_or_default();
    match severity {
        Severity::Info | Severity::News => tracing::info!("{prefix}{message}"),
        Severity::Warning => tracing::warn!("{prefix}{message}"),
        Severity::Error => tracing::error!("{prefix}{message}"),
    }
    if let Err(error) = catalogue.log(severity, generation, message) {
        tracing::warn!("that is in this log alone: {error}");
    }
}

/// Tells `yonabe status` what the daemon is doing.
pub fn report(helm: &Helm, state: State, reason: &str) {
    if let Err(error) = helm.report(state, reason) {
        tracing::warn!("`yonabe status` will be out of date: {error}");
    }
}

fn title(generation: &Generation) -> String {
    format!("generation {}, {}", generation.number, generation.stage)
}
