//! Gives the positions of a shard their labels. `docs/teachers.md` is the manual.
//!
//! A [`Teacher`] is one worker, and [`Teacher::label`] is the unit of work. A [`Pool`] lends a
//! teacher to each thread that asks, and keeps the processes alive between units.

mod calibration;
mod checkup;
mod consult;
mod dispute;
mod error;
mod identity;
mod net_file;
mod outcome;
mod outside;
mod own;
mod pool;
mod profile;
mod settings;
mod teacher;

pub use calibration::{Disagreement, Magnitude, Rescaling};
pub use checkup::checkup;
pub use error::RelabelError;
pub use net_file::ANCHOR_NAME;
pub use outcome::Summary;
pub use own::Champion;
pub use pool::Pool;
pub use settings::Settings;
pub use teacher::Teacher;
pub use yonabe_usi::EngineOption;
