//! The net being trained, and the back ends that take its steps.

mod adam;
mod backend;
mod cpu;
mod gpu;
mod layout;
mod model;
#[cfg(test)]
mod tests;

pub(crate) use self::adam::Moments;
pub(crate) use self::backend::{Backend, Learner, Rates};
pub(crate) use self::cpu::Cpu;
pub(crate) use self::gpu::{Batches, Gpu, Link};
pub(crate) use self::layout::Layout;
pub(crate) use self::model::Model;
