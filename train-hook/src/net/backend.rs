//! What a device has to do in order to train.

use super::{Model, Moments};
use crate::Error;
use crate::data::Sample;

/// A model, with what the optimiser keeps beside it. Any back end can go on from another's.
#[derive(Clone, PartialEq)]
pub(crate) struct Learner {
    pub(crate) model: Model,
    pub(crate) moments: Moments,
}

impl Learner {
    /// The weights, and the two moments.
    pub(crate) fn parts(&self) -> [&[f32]; 3] {
        [&self.model.weights, &self.moments.mean, &self.moments.square]
    }

    pub(crate) fn parts_mut(&mut self) -> [&mut [f32]; 3] {
        [&mut self.model.weights, &mut self.moments.mean, &mut self.moments.square]
    }
}

impl From<Model> for Learner {
    fn from(model: Model) -> Self {
        Self { moments: Moments::zeroed(model.weights.len()), model }
    }
}

/// Learning rates.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rates {
    /// For the input layer and all biases.
    pub(crate) fine: f32,
    /// For the dense layers' weights, which have only 8 bits.
    pub(crate) coarse: f32,
    /// For those of them that weigh threats.
    pub(crate) threats: f32,
}

/// A [`Learner`] on a device, in whatever order suits that.
///
/// It computes with the weights rounded as the engine will have them, and the gradient passes
/// straight through the rounding.
pub(crate) trait Backend {
    /// Takes one step on `batch`, or begins to. It leaves alone the input rows that `batch` lacks.
    fn step(&mut self, batch: &[Sample], rates: Rates) -> Result<(), Error>;

    /// The total loss of the batches since the last call, each before its step.
    fn take_loss(&mut self) -> Result<f64, Error>;

    /// A copy of the learner as it now is.
    fn learner(&mut self) -> Result<Learner, Error>;
}
