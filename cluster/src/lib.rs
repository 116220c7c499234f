//! Runs units of work as Slurm job arrays. `docs/cluster.md` is the manual.
//!
//! Nothing here knows what a unit does. The [`Cluster`] writes each one's description into a
//! `spool` on the shared file system and has `slurm` start workers, which [`serve`] them and leave
//! one file each. The spool and Slurm's queue are all the state there is, so a caller that was
//! killed finds its jobs again by asking for the same units.

mod batch;
mod error;
mod queue;
mod settings;
mod slurm;
mod spool;
mod worker;

pub use batch::Arrival;
pub use error::Error;
pub use queue::Queue;
pub use settings::{Scheduler, Settings};
pub use slurm::Cluster;
pub use spool::{Output, Spool};
pub use worker::serve;
