//! The loop. [`Daemon`] decides when to work and what to do about a failure, and `generation` is
//! the only code that knows the order of the stages. Each of the `stages` joins a crate to the run.

mod book;
mod conditions;
mod context;
mod control;
pub mod curriculum;
mod deadline;
mod disk;
mod failure;
mod generation;
pub mod growth;
mod inbox;
mod journal;
mod lineage;
mod lines;
mod night;
mod pace;
mod plan;
mod planner;
mod problems;
pub mod publisher;
mod sources;
mod stages;
mod start;
mod supervisor;
mod teachers;
mod units;
pub mod window;
mod workers;

pub use self::book::BookOrder;
pub use self::control::{Control, Order};
pub use self::journal::{Journal, announce};
pub use self::start::{Start, first_net, ignored_shape, shape};
pub use self::supervisor::{Daemon, Step};
pub use self::teachers::champion;
