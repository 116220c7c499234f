//! The steps that train a model.

use rayon::prelude::*;
use yonabe_engine::PositionError;

use super::adam::{Moments, Step};
use super::dense::Dense;
use super::input::{self, Rounded, Rows};
use super::layout::Layout;
use super::model::{self, Model};
use super::share::{Parameters, Share};
use super::tile::SIDE;
use crate::data::Sample;
use crate::loss::Loss;

/// Learning rates.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rates {
    /// For the input layer and all biases.
    pub(crate) fine: f32,
    /// For the dense layers' weights, which have only 8 bits.
    pub(crate) coarse: f32,
}

/// A model, with what the optimiser keeps beside it.
///
/// It works on the current rayon pool. A batch is cut in the same places whichever thread takes
/// which part, so the same samples and thread count give the same net.
pub(crate) struct Learner {
    pub(super) model: Model,
    loss: Loss,
    rounded: Vec<Rounded>,
    moments: Vec<[Moments; 2]>,
    dense: Vec<Dense>,
    /// Each feature as it is, and as it is in the mirror image.
    numberings: [Vec<u32>; 2],
    shares: Vec<Share>,
    steps: i32,
}

impl Learner {
    pub(crate) fn new(model: Model, loss: Loss) -> Self {
        let (shape, features) = (model.shape, 0..model.shape.features());
        let layer = |(n, lines): (usize, &Vec<_>)| Dense::new(lines, model.factor(n));
        Self {
            rounded: model.input.iter().map(Rounded::new).collect(),
            moments: vec![Default::default(); model.input.len()],
            dense: model.dense.iter().enumerate().map(layer).collect(),
            numberings: [
                features.clone().map(|feature| feature as u32).collect(),
                features.map(|feature| shape.mirrored_feature(feature) as u32).collect(),
            ],
            shares: (0..rayon::current_num_threads()).map(|_| Share::new(shape)).collect(),
            steps: 0,
            model,
            loss,
        }
    }

    pub(super) fn parameters(&self) -> Parameters<'_> {
        let Self { model, loss, rounded, dense, numberings, .. } = self;
        Parameters { shape: model.shape, loss: *loss, rounded, dense, numberings }
    }

    pub(crate) fn into_model(self) -> Model {
        self.model
    }

    /// The float outputs, in units of 600.
    pub(crate) fn outputs(&self, samples: &[Sample]) -> Result<Vec<f32>, PositionError> {
        let forward = |group| Share::new(self.model.shape).forward(&self.parameters(), group);
        let groups: Vec<_> = samples.par_chunks(SIDE).map(forward).collect::<Result<_, _>>()?;
        Ok(groups.as_flattened()[..samples.len()].to_vec())
    }

    /// Takes one step, and gives the total loss that `batch` had before it.
    pub(crate) fn step(&mut self, batch: &[Sample], rates: Rates) -> Result<f64, PositionError> {
        let mut shares = std::mem::take(&mut self.shares);
        let size = batch.len().div_ceil(shares.len()).next_multiple_of(SIDE);
        let parts = shares.par_iter_mut().zip(batch.par_chunks(size));
        let losses: Result<Vec<_>, _> =
            parts.map(|(share, part)| share.differentiate(&self.parameters(), part)).collect();
        if let Ok(losses) = &losses {
            self.update(&shares[..losses.len()], rates);
            self.model.experience += batch.len() as u64;
        }
        self.shares = shares;
        Ok(losses?.iter().sum())
    }

    fn update(&mut self, shares: &[Share], rates: Rates) {
        const ROWS_A_TASK: usize = 128;
        self.steps = self.steps.saturating_add(1);
        let (count, layout) = (self.steps, Layout::of(self.model.shape));
        let rows = layout.rows();

        let update_dense = || {
            for (n, (layer, lines)) in self.dense.iter_mut().zip(&mut self.model.dense).enumerate()
            {
                let mut gradient = shares[0].gradients[n].clone();
                for share in &shares[1..] {
                    gradient
                        .iter_mut()
                        .zip(&share.gradients[n])
                        .for_each(|(sum, line)| sum.add(line));
                }
                layer.update(lines, &gradient, [rates.coarse, rates.fine], count);
            }
        };

        let mut tasks = Vec::new();
        let (mut weights, mut moments, mut rounded) =
            (&mut self.model.input[..], &mut self.moments[..], &mut self.rounded[..]);
        for slice in 0..model::SLICES {
            for first_feature in (0..rows).step_by(ROWS_A_TASK) {
                let these = ..ROWS_A_TASK.min(rows - first_feature);
                let parts = (
                    weights.split_off_mut(these),
                    moments.split_off_mut(these),
                    rounded.split_off_mut(these),
                );
                let (Some(weights), Some(moments), Some(rounded)) = parts else {
                    unreachable!("each slice has a row for every feature")
                };
                tasks.push(Rows { slice, first_feature, weights, moments, rounded });
            }
        }
        let feedback: Vec<_> = shares.iter().map(|share| &share.feedback).collect();
        let step = Step::new(rates.fine, count, layout.limit());
        let update_input =
            || tasks.into_par_iter().for_each(|rows| input::update(rows, &feedback, step));
        rayon::join(update_dense, update_input);
    }
}
