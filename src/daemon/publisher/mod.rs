//! Getting nets to their sites and news to the webhook, beside the training and across restarts.
//!
//! Every wait here is kept in memory and measured by the monotonic clock, so setting the system's
//! clock neither delays nor hurries a retry, and a new daemon tries everything at once.

mod attempt;
mod checks;
mod notifier;
mod payload;
mod rounds;
mod targets;

use yonabe_stage::Backoff;

pub use self::checks::{check_settings, check_target};
pub use self::rounds::Publisher;

const BACKOFF: Backoff = Backoff::seconds(2, 1800);
