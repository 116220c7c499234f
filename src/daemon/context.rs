//! What a stage may read of its surroundings.

use anyhow::ensure;
use yonabe_gate::{Arena, Gate, Ledger};
use yonabe_stage::{Cancel, Progress, Seed};
use yonabe_storage::{Catalogue, Generation, LiveStatus, Severity, Store};

use super::Journal;
use super::disk::DiskBudget;
use super::failure::Interruption;
use super::workers::Workers;
use crate::config::{Config, ConfigFile};
use crate::output::Meter;

/// It lasts for one attempt at some work, during which none of it changes.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub catalogue: &'a Catalogue,
    pub config: &'a Config,
    pub file: &'a ConfigFile,
    pub seed: Seed,
    pub workers: &'a Workers,
    /// Cancelled when the daemon has to stop, or to wait.
    pub cancel: &'a Cancel,
}

impl<'a> Context<'a> {
    pub fn store(self) -> &'a Store {
        self.catalogue.store()
    }

    pub fn journal(self) -> Journal<'a> {
        Journal { catalogue: self.catalogue, publish: &self.config.publish }
    }

    pub fn announce(self, severity: Severity, generation: Option<u32>, message: &str) {
        self.journal().announce(severity, generation, message);
    }

    pub fn disk(self) -> DiskBudget<'a> {
        DiskBudget { catalogue: self.catalogue, limits: self.config.disk }
    }

    /// An error if the work should break off, for a stop or for edited settings.
    pub fn check(self) -> anyhow::Result<()> {
        self.cancel.check()?;
        ensure!(!self.file.is_edited(), Interruption::Edited);
        Ok(())
    }

    pub fn meter(self, generation: &Generation, total: Option<u64>, unit: &'static str) -> Meter {
        let title = format!("generation {}, {}", generation.number, generation.stage);
        Meter::new(title, total, unit).reporting_to(LiveStatus::new(self.store().dir()))
    }

    pub fn gate(self, generation: &'a Generation, progress: &'a dyn Progress) -> Gate<'a> {
        Gate { settings: &self.config.gate, generation, arena: self.arena(progress) }
    }

    pub fn arena(self, progress: &'a dyn Progress) -> Arena<'a> {
        Arena {
            ledger: Ledger::new(self.catalogue),
            seed: self.seed,
            threads: self.config.threads(),
            executor: self.workers.cluster.as_ref().map(|cluster| cluster as _),
            progress,
            cancel: self.cancel,
        }
    }
}
