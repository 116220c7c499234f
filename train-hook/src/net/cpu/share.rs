//! One thread's share of a batch: the forward and backward passes.

use std::ops::Range;

use yonabe_engine::{Activation, Aligned, Encoded, PositionError, Score, Threats};

use super::dense::Dense;
use super::input::{Feedback, Input, SLICE, Slopes};
use super::simd::kernel;
use super::tile::{self, Line, SIDE, Tile, ZERO_TILE};
use crate::data::Sample;
use crate::loss::Loss;
use crate::net::Layout;
use crate::net::layout::ACTIVATION;

/// What the passes read, which all threads share.
pub(super) struct Layers {
    pub(super) layout: Layout,
    pub(super) input: Input,
    /// By bucket, then by layer.
    pub(super) dense: Vec<Dense>,
}

pub(super) struct Share {
    /// The samples, sorted by bucket.
    encoded: Vec<(Encoded, Threats, Score)>,
    /// The rows of each view in turn, and where each view's end.
    rows: Vec<u32>,
    ends: Vec<usize>,
    /// By view, then by column.
    sums: Aligned<i16>,
    /// The inputs of each dense layer and then the output, for the group in hand. The backward
    /// pass turns them into slopes.
    values: Vec<Vec<Tile>>,
    /// Room for one view: its activations or their slopes, and the slopes of its sums.
    view: (Aligned<f32>, Aligned<f32>),
    pub(super) feedback: Feedback,
    /// By dense layer.
    pub(super) gradients: Vec<Vec<Line>>,
}

impl Share {
    pub(super) fn new(Layers { layout: Layout { shape, .. }, dense, .. }: &Layers) -> Self {
        let widths = shape.dense_layers().map(|(inputs, _)| inputs).chain([1]);
        let mut feedback = Feedback::default();
        feedback.slopes = vec![Vec::new(); shape.width() / SLICE];
        Self {
            encoded: Vec::new(),
            rows: Vec::new(),
            ends: Vec::new(),
            sums: Aligned::zeroed(0),
            values: widths.map(|width| vec![ZERO_TILE; width.div_ceil(SIDE)]).collect(),
            view: (
                Aligned::zeroed(shape.activation().outputs(shape.width())),
                Aligned::zeroed(shape.width()),
            ),
            feedback,
            gradients: dense.iter().map(Dense::zero_gradient).collect(),
        }
    }

    /// Works out the gradient of `samples`, and gives their total loss.
    pub(super) fn differentiate(
        &mut self,
        layers: &Layers,
        loss: Loss,
        samples: &[Sample],
    ) -> Result<f64, PositionError> {
        self.take_in(layers, samples)?;
        self.gradients.iter_mut().for_each(|gradient| gradient.fill(Line::default()));
        self.feedback.slopes.iter_mut().for_each(Vec::clear);

        let (encoded, depth) = (std::mem::take(&mut self.encoded), self.values.len() - 1);
        let buckets = encoded.chunk_by(|a, b| a.0.bucket() == b.0.bucket());
        let (mut first, mut total) = (0, 0.0);
        for group in buckets.flat_map(|bucket| bucket.chunks(SIDE)) {
            let stack = group[0].0.bucket() * depth;
            self.set_threats(layers, group);
            self.forward(layers, stack, first..first + group.len());
            let outputs = &mut self.values[depth][0];
            outputs[group.len()..].fill(Line::default());
            for (&(.., target), Line([output, ..])) in group.iter().zip(outputs) {
                let (loss, slope) = loss.and_slope(*output, target);
                (total, *output) = (total + f64::from(loss), slope);
            }
            self.backward(layers, stack, first..first + group.len());
            first += group.len();
        }
        self.encoded = encoded;
        Ok(total)
    }

    /// Encodes `samples`, and works out the input layer's sums.
    fn take_in(&mut self, layers: &Layers, samples: &[Sample]) -> Result<(), PositionError> {
        let (layout, shape) = (layers.layout, layers.layout.shape);
        self.encoded.clear();
        for sample in samples {
            let (encoded, threats) = (sample.encode(shape)?, sample.threats(shape)?);
            self.encoded.push((encoded, threats, sample.example.score));
        }
        if shape.buckets() > 1 {
            self.encoded.sort_by_cached_key(|(encoded, ..)| encoded.bucket());
        }
        self.rows.clear();
        self.ends.splice(.., [0]);
        for (encoded, ..) in &self.encoded {
            for view in 0..shape.features().views() {
                layout.rows(encoded.view(view), &mut self.rows);
                self.ends.push(self.rows.len());
            }
        }
        let views = self.ends.array_windows().map(|&[start, end]| &self.rows[start..end]);
        if self.sums.len() < views.len() * shape.width() {
            self.sums = Aligned::zeroed(views.len() * shape.width());
        }
        layers.input.forward(&mut self.sums, views.clone());
        self.feedback.index(layout.input().inputs + 1, views);
        Ok(())
    }

    /// Fills the tiles that come after those of the views, if there are any.
    fn set_threats(&mut self, layers: &Layers, group: &[(Encoded, Threats, Score)]) {
        let tiles = &mut self.values[0][layers.layout.shape.activated() / SIDE..];
        for (sample, (_, Threats(threats), _)) in group.iter().enumerate() {
            for (tile, threats) in tiles.iter_mut().zip(threats.as_chunks::<SIDE>().0) {
                tile[sample] = Line(threats.map(|threat| f32::from(threat) * (1.0 / ACTIVATION)));
            }
        }
    }

    /// Takes up to 32 `samples` through the dense layers from number `stack` on.
    fn forward(&mut self, layers: &Layers, stack: usize, samples: Range<usize>) {
        let (activation, sums) =
            (layers.layout.shape.activation(), sums_of(&self.sums, layers, samples));
        let tiles = &mut self.values[0][..layers.layout.shape.activated() / SIDE];
        activate(tiles, activation, sums, &mut self.view);
        for n in 0..self.values.len() - 1 {
            let (inputs, later) = self.values.split_at_mut(n + 1);
            layers.dense[stack + n].forward(&inputs[n], &mut later[0]);
        }
    }

    fn backward(&mut self, layers: &Layers, stack: usize, samples: Range<usize>) {
        for n in (0..self.values.len() - 1).rev() {
            let (inputs, later) = self.values.split_at_mut(n + 1);
            let (values, gradient) = (&mut inputs[n], &mut self.gradients[stack + n]);
            // The first layer's inputs are of the activation, which `deactivate` goes back through.
            let clipped = if n > 0 { values.clone() } else { Vec::new() };
            layers.dense[stack + n].backward(values, &later[0], gradient);
            values.iter_mut().zip(&clipped).for_each(|(slopes, it)| tile::unclip(slopes, it));
        }
        let (activation, sums) =
            (layers.layout.shape.activation(), sums_of(&self.sums, layers, samples));
        let tiles = &self.values[0][..layers.layout.shape.activated() / SIDE];
        deactivate(&mut self.feedback.slopes, tiles, activation, sums, &mut self.view);
    }
}

fn sums_of<'a>(sums: &'a [i16], layers: &Layers, samples: Range<usize>) -> &'a [i16] {
    let each = layers.layout.shape.features().views() * layers.layout.shape.width();
    &sums[samples.start * each..samples.end * each]
}

kernel! {
    /// Fills a line of each of the `tiles` for each sample that has `sums`.
    fn activate(tiles: &mut [Tile], activation: Activation, sums: &[i16], room: &mut (Aligned<f32>, Aligned<f32>)) {
        let (outputs, width) = (&mut room.0[..], room.1.len());
        let (each, views) = (outputs.len() / SIDE, tiles.len() * SIDE / outputs.len());
        for (n, sums) in sums.chunks_exact(width).enumerate() {
            activation.forward(sums, outputs, |value| f32::from(value) * (1.0 / ACTIVATION));
            for (tile, &line) in tiles[n % views * each..].iter_mut().zip(outputs.as_chunks().0) {
                tile[n / views] = Line(line);
            }
        }
    }
}

kernel! {
    /// Appends to each of the `slices` the slopes of the sums, from those in the `tiles`.
    fn deactivate(slices: &mut [Vec<Slopes>], tiles: &[Tile], activation: Activation, sums: &[i16], room: &mut (Aligned<f32>, Aligned<f32>)) {
        let (of_outputs, slopes) = (&mut room.0[..], &mut room.1[..]);
        let (each, views) = (of_outputs.len() / SIDE, tiles.len() * SIDE / of_outputs.len());
        for (n, sums) in sums.chunks_exact(slopes.len()).enumerate() {
            for (line, tile) in of_outputs.as_chunks_mut().0.iter_mut().zip(&tiles[n % views * each..]) {
                *line = tile[n / views].0;
            }
            activation.backward(sums, of_outputs, slopes);
            for (slice, slopes) in slices.iter_mut().zip(slopes.as_chunks().0) {
                slice.push(Slopes::new(slopes));
            }
        }
    }
}
