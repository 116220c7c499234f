//! One thread's share of a batch: the forward and backward passes.

use yonabe_engine::{PositionError, Shape};

use super::dense::Dense;
use super::input::{self, Feedback, Rounded};
use super::layout::{self, Layout};
use super::model::SLICES;
use super::tile::{self, Line, SIDE, Tile, ZERO_TILE};
use crate::data::Sample;
use crate::loss::Loss;

/// What the passes read, which all threads share.
pub(super) struct Parameters<'a> {
    pub(super) shape: Shape,
    pub(super) loss: Loss,
    pub(super) rounded: &'a [Rounded],
    pub(super) dense: &'a [Dense],
    pub(super) numberings: &'a [Vec<u32>; 2],
}

/// The active rows of one view.
#[derive(Clone, Copy)]
struct Features {
    list: [u32; layout::MAX_ACTIVE],
    count: usize,
}

impl Features {
    const NONE: Self = Self { list: [0; _], count: 0 };

    #[inline]
    fn push(&mut self, feature: u32) {
        self.list[self.count] = feature;
        self.count += 1;
    }

    fn as_slice(&self) -> &[u32] {
        &self.list[..self.count]
    }
}

pub(super) struct Share {
    /// By group of 32 samples, then by view.
    features: Vec<[Features; SIDE]>,
    /// The inputs of each dense layer and then the output, for the group in hand. The backward
    /// pass turns them into slopes.
    values: Vec<Vec<Tile>>,
    pub(super) feedback: Feedback,
    /// By dense layer.
    pub(super) gradients: Vec<Vec<Line>>,
}

impl Share {
    pub(super) fn new(shape: Shape) -> Self {
        let inputs = || shape.dense_layers().iter().map(|&(inputs, _)| inputs);
        Self {
            features: Vec::new(),
            values: inputs().chain([SIDE]).map(|width| vec![ZERO_TILE; width / SIDE]).collect(),
            feedback: Feedback::default(),
            gradients: inputs().map(|width| vec![Line::default(); width + 1]).collect(),
        }
    }

    /// Works out the gradient of `samples`, and gives their total loss.
    pub(super) fn differentiate(
        &mut self,
        net: &Parameters,
        samples: &[Sample],
    ) -> Result<f64, PositionError> {
        let shape = net.shape;
        let groups = samples.len().div_ceil(SIDE) * shape.views();
        self.feedback
            .slopes
            .iter_mut()
            .for_each(|slopes| slopes.resize(groups, Default::default()));
        self.gradients.iter_mut().for_each(|gradient| gradient.fill(Line::default()));
        self.features.clear();
        let mut total = 0.0;
        for group in samples.chunks(SIDE) {
            let outputs = self.forward(net, group)?;
            let mut slopes = ZERO_TILE;
            for ((sample, output), line) in group.iter().zip(outputs).zip(&mut slopes) {
                let (loss, slope) = net.loss.and_slope(output, sample.example.score);
                total += f64::from(loss);
                line.0[0] = slope;
            }
            self.backward(net, slopes);
        }
        let views = self.features.as_flattened().iter().map(Features::as_slice);
        self.feedback.index(Layout::of(shape).rows(), views);
        Ok(total)
    }

    /// The outputs for up to 32 samples.
    pub(super) fn forward(
        &mut self,
        net: &Parameters,
        group: &[Sample],
    ) -> Result<[f32; SIDE], PositionError> {
        let (shape, first) = (net.shape, self.features.len());
        self.features.resize(first + shape.views(), [Features::NONE; SIDE]);
        let layout = Layout::of(shape);
        let outputs = self.values[0].as_chunks_mut::<2>().0.as_chunks_mut::<SLICES>().0;
        for (place, sample) in group.iter().enumerate() {
            let position = sample.example.position.unpack()?;
            let mover = position.side_to_move();
            let numbering = &net.numberings[usize::from(sample.mirrored)];
            for (view, viewer) in [mover, !mover].into_iter().take(shape.views()).enumerate() {
                let features = &mut self.features[first + view][place];
                features.push(layout.bias() as u32);
                shape.active_features(&position, viewer, |feature| {
                    let feature = numbering[feature];
                    features.push(feature);
                    if let Some(factor) = layout.factor(feature as usize) {
                        features.push(factor as u32);
                    }
                });
                input::forward(&mut outputs[view], place, net.rounded, features.as_slice());
            }
        }
        for (n, layer) in net.dense.iter().enumerate() {
            let (inputs, later) = self.values.split_at_mut(n + 1);
            layer.forward(&inputs[n], &mut later[0][0]);
            if n + 1 < net.dense.len() {
                tile::clip(&mut later[0][0]);
            }
        }
        Ok(self.values[net.dense.len()][0].map(|line| line.0[0]))
    }

    fn backward(&mut self, net: &Parameters, slopes: Tile) {
        self.values[net.dense.len()][0] = slopes;
        for (n, layer) in net.dense.iter().enumerate().rev() {
            let (inputs, later) = self.values.split_at_mut(n + 1);
            layer.backward(&mut inputs[n], &later[0][0], &mut self.gradients[n]);
        }
        let first = self.features.len() - net.shape.views();
        for (n, tiles) in self.values[0].as_chunks().0.iter().enumerate() {
            input::pack(&mut self.feedback.slopes[n % SLICES][first + n / SLICES], tiles);
        }
    }
}
