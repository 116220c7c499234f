//! Keeping the machine awake while there is work.

use std::cell::{Cell, RefCell};

use anyhow::Context;

use crate::platform::Inhibitor;

/// What the system shows to a user who asks why the machine does not sleep.
const REASON: &str = "yonabe is training a shogi net";

/// Asks the system not to sleep, for as long as the answer is kept.
pub fn inhibit_sleep() -> anyhow::Result<Inhibitor> {
    Inhibitor::take(REASON).context(
        "the machine cannot be kept awake, so turn its sleep off and set `stay_awake = false`",
    )
}

/// A wish that the machine stay awake, which can be made and withdrawn any number of times.
#[derive(Default)]
pub struct Awake {
    is_wanted: Cell<bool>,
    inhibitor: RefCell<Option<Inhibitor>>,
}

impl Awake {
    pub fn is_wanted(&self) -> bool {
        self.is_wanted.get()
    }

    /// The system is asked only when the wish changes. Its refusal is no reason not to work.
    pub fn set(&self, is_wanted: bool) {
        if self.is_wanted.replace(is_wanted) != is_wanted {
            let take = || inhibit_sleep().inspect_err(|error| tracing::warn!("{error:#}")).ok();
            self.inhibitor.replace(is_wanted.then(take).flatten());
        }
    }
}
