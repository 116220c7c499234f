//! Chooses training data and trains a shogi NNUE on it, or has the user's own program do so.
//!
//! [`Job::train`] is the whole recipe. `data` decides what is learnt from, `loss` what counts as
//! wrong, `schedule` how large the steps are, and `net` takes them on a [`Device`].
//! [`Job::delegate`] hands the same data to a [`Hook`].

mod arrange;
mod checkpoint;
mod curve;
mod data;
mod device;
mod error;
mod hook;
mod job;
mod loss;
mod net;
mod recipe;
mod schedule;
mod settings;
mod trial;

pub use checkpoint::{Checkpoint, CheckpointError};
pub use data::{Source, Window};
pub use device::Device;
pub use error::{Error, GpuError, HookError, RunError};
pub use hook::Hook;
pub use job::{Job, Trained};
pub use settings::{DeviceChoice, Settings};
