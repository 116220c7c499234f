//! The net being trained, and the steps that train it.

mod adam;
mod dense;
mod input;
mod layout;
mod learner;
mod model;
mod share;
mod simd;
#[cfg(test)]
mod tests;
mod tile;

pub(crate) use self::learner::{Learner, Rates};
pub(crate) use self::model::Model;
