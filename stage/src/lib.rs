//! What every yonabe stage is handed besides its settings and inputs: a [`Cancel`] token, a
//! [`Progress`] sink and a [`Seed`]. Every stage refuses a setting with an [`InvalidSetting`],
//! and keeps any program that it starts on a [`Leash`].

mod cancel;
mod command_line;
mod errand;
mod leash;
mod progress;
mod seed;
mod setting;

pub use cancel::{Cancel, Cancelled};
pub use command_line::{CommandLine, CommandLineError, expand_home};
pub use errand::{ErrandError, run_errand};
pub use leash::Leash;
pub use progress::{Progress, Silent};
pub use seed::Seed;
pub use setting::InvalidSetting;
