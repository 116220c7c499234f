//! Getting nets to their sites and news to the webhook, beside the training and across restarts.

mod rounds;
mod targets;

pub use self::rounds::{Publisher, check_settings};
pub use self::targets::is_ours;
