//! The back end on the CPU.

mod dense;
mod input;
mod share;
mod simd;
mod tile;

use rayon::prelude::*;

use self::dense::Dense;
use self::input::Input;
use self::share::{Layers, Share};
use self::tile::SIDE;
use super::{Backend, Learner, Model, Rates};
use crate::Error;
use crate::data::Sample;
use crate::loss::Loss;

/// It works on the current rayon pool. A batch is cut in the same places whichever thread takes
/// which part, so the same samples and thread count give the same net.
pub(crate) struct Cpu {
    layers: Layers,
    shares: Vec<Share>,
    loss: Loss,
    total_loss: f64,
    steps: u32,
}

impl Cpu {
    pub(crate) fn new(learner: &Learner, loss: Loss) -> Self {
        let layout = learner.model.layout;
        let dense = layout.dense().map(|matrix| Dense::new(matrix, learner)).collect();
        let layers = Layers { layout, input: Input::new(layout.input(), learner), dense };
        let shares = (0..rayon::current_num_threads()).map(|_| Share::new(&layers)).collect();
        Self { layers, shares, loss, total_loss: 0.0, steps: learner.moments.steps }
    }
}

impl Backend for Cpu {
    fn step(&mut self, batch: &[Sample], rates: Rates) -> Result<(), Error> {
        let size = batch.len().div_ceil(self.shares.len()).next_multiple_of(SIDE);
        let parts = self.shares.par_iter_mut().zip(batch.par_chunks(size));
        let losses = parts.map(|(share, part)| share.differentiate(&self.layers, self.loss, part));
        let losses = losses.collect::<Result<Vec<_>, _>>()?;
        self.total_loss += losses.iter().sum::<f64>();
        self.steps = self.steps.saturating_add(1);

        let (shares, count) = (&self.shares[..losses.len()], self.steps);
        let update_dense = || {
            self.layers.dense.par_iter_mut().enumerate().for_each(|(n, layer)| {
                let mut gradient = shares[0].gradients[n].clone();
                for share in &shares[1..] {
                    gradient.iter_mut().zip(&share.gradients[n]).for_each(|(sum, it)| sum.add(it));
                }
                layer.update(&gradient, rates, count);
            });
        };
        let feedback: Vec<_> = shares.iter().map(|share| &share.feedback).collect();
        rayon::join(update_dense, || self.layers.input.update(&feedback, rates.fine, count));
        Ok(())
    }

    fn take_loss(&mut self) -> Result<f64, Error> {
        Ok(std::mem::take(&mut self.total_loss))
    }

    fn learner(&mut self) -> Result<Learner, Error> {
        let mut learner = Learner::from(Model::zeroed(self.layers.layout));
        learner.moments.steps = self.steps;
        self.layers.input.store(&mut learner);
        self.layers.dense.iter().for_each(|layer| layer.store(&mut learner));
        Ok(learner)
    }
}
