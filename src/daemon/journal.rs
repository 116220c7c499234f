//! Telling the user what happens: in the log now, and in the catalogue for the morning.

use yonabe_storage::{Catalogue, LiveStatus, Severity, State};

/// What a daemon says. A hook or a teacher may print anything that is in its environment, so
/// secrets are hidden first.
#[derive(Clone, Copy)]
pub struct Journal<'a> {
    pub catalogue: &'a Catalogue,
    pub publish: &'a yonabe_publish::Settings,
}

impl Journal<'_> {
    pub fn announce(self, severity: Severity, generation: Option<u32>, message: &str) {
        announce(self.catalogue, severity, generation, &self.publish.secrets().hide(message));
    }

    /// Tells `yonabe status` what the daemon is doing.
    pub fn report(self, state: State, reason: &str) {
        let live = LiveStatus::new(self.catalogue.store().dir());
        if let Err(error) = live.report(state, &self.publish.secrets().hide(reason)) {
            tracing::warn!("`yonabe status` will be out of date: {error}");
        }
    }
}

/// Logs a message, and keeps it as an event if the disk allows.
pub fn announce(catalogue: &Catalogue, severity: Severity, generation: Option<u32>, message: &str) {
    match severity {
        Severity::Info | Severity::News => tracing::info!("{message}"),
        Severity::Warning => tracing::warn!("{message}"),
        Severity::Error => tracing::error!("{message}"),
    }
    if let Err(error) = catalogue.log(severity, generation, message) {
        tracing::warn!("that is in this log alone: {error}");
    }
}
