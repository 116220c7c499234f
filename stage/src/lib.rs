//! What every yonabe stage is handed besides its settings and inputs: a [`Cancel`] token, a
//! [`Progress`] sink and a [`Seed`]. Every stage refuses a setting with an [`InvalidSetting`],
//! and keeps any program that it starts in a [`ProcessGroup`].

mod backoff;
mod cancel;
mod command_line;
pub mod files;
mod lock;
mod process_group;
mod program;
mod progress;
mod seed;
mod setting;
mod uptime;

pub use backoff::Backoff;
pub use cancel::{Cancel, Cancelled, Waiter};
pub use command_line::{CommandLine, CommandLineError, expand_home};
pub use lock::FileLock;
pub use process_group::ProcessGroup;
pub use program::{ProgramError, run_to_end};
pub use progress::{Progress, Silent};
pub use seed::Seed;
pub use setting::InvalidSetting;
pub use uptime::Uptime;
