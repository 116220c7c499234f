//! A net in floats, and its conversion to and from the engine's integers.

use yonabe_engine::{Activation, Encoded, Net, Scale, Shape, Threats, Weights};
use yonabe_stage::Seed;

use super::layout::{ACTIVATION, Layout, Matrix};

/// The trainer's own copy of a net, which keeps what rounding to integers loses.
///
/// Activations run from 0 to 1, and the output is in units of 600.
#[derive(Clone, PartialEq)]
pub(crate) struct Model {
    pub(crate) layout: Layout,
    pub(crate) weights: Vec<f32>,
}

impl Model {
    pub(crate) fn zeroed(layout: Layout) -> Self {
        Self { layout, weights: vec![0.0; layout.len()] }
    }

    /// A net that has yet to learn anything.
    pub(crate) fn random(shape: Shape, seed: Seed) -> Self {
        let layout = Layout { shape, scale: Scale::usual(shape) };
        let (mut model, mut rng, input) = (Self::zeroed(layout), seed.rng(), layout.input());
        let mut fill = |matrix: Matrix, first_row: usize, limit: f32, bias: f32| {
            let weights = &mut model.weights[matrix.row(first_row).start..matrix.biases().start];
            weights.fill_with(|| limit * (2.0 * rng.f32() - 1.0));
            model.weights[matrix.biases()].fill(bias);
        };
        // Where there are factors, a feature that never comes is left with its factor alone.
        fill(input, layout.factor(0).unwrap_or(0), 0.03, 0.1);
        for matrix in layout.dense() {
            let bias = if matrix.outputs > 1 { 0.3 } else { 0.0 };
            fill(matrix, 0, (3.0 / matrix.inputs as f32).sqrt(), bias);
        }
        // Buckets that begin alike agree about the positions on either side of their border.
        let dense = &mut model.weights[input.all().end..];
        let (first, others) = dense.split_at_mut(dense.len() / shape.buckets());
        others.chunks_mut(first.len()).for_each(|bucket| bucket.copy_from_slice(first));
        model
    }

    /// A model that goes on from a finished net.
    pub(crate) fn from_net(net: &Net) -> Self {
        let Weights { shape, scale, input, dense } = net.weights();
        let layout = Layout { shape, scale };
        let mut model = Self::zeroed(layout);
        for (float, &integer) in model.weights.iter_mut().zip(&input.weights) {
            *float = f32::from(integer) / ACTIVATION;
        }
        for (float, &bias) in model.weights[layout.input().biases()].iter_mut().zip(&input.biases) {
            *float = bias as f32 / ACTIVATION;
        }
        for (matrix, layer) in layout.dense().zip(dense) {
            for (n, &weight) in layer.weights.iter().enumerate() {
                model.weights[transposed(matrix, n)] = f32::from(weight) / matrix.factor;
            }
            for (float, bias) in model.weights[matrix.biases()].iter_mut().zip(layer.biases) {
                *float = (bias as f32 - rounding(matrix)) / (matrix.factor * ACTIVATION);
            }
        }
        model
    }

    /// The net in the engine's integers.
    pub(crate) fn quantize(&self) -> Net {
        let Self { layout, weights: floats } = self;
        let mut net = Weights { scale: layout.scale, ..Weights::zeroed(layout.shape) };
        let input = layout.input();
        let rounded =
            |row| floats[input.row(row)].iter().map(|it| (it * ACTIVATION).round_ties_even());
        for (feature, row) in net.input.weights.chunks_mut(input.outputs).enumerate() {
            for part in [feature].into_iter().chain(layout.factor(feature)) {
                row.iter_mut().zip(rounded(part)).for_each(|(sum, weight)| *sum += weight as i16);
            }
        }
        net.input.biases = rounded(input.inputs).map(|bias| bias as i32).collect();
        for (matrix, layer) in layout.dense().zip(&mut net.dense) {
            for (n, weight) in layer.weights.iter_mut().enumerate() {
                *weight = (floats[transposed(matrix, n)] * matrix.factor).round_ties_even() as i16;
            }
            for (bias, float) in layer.biases.iter_mut().zip(&floats[matrix.biases()]) {
                *bias = (float * matrix.factor * ACTIVATION + rounding(matrix)).round() as i32;
            }
        }
        Net::from_weights(net).expect("the weights are made to fit their shape")
    }

    /// The output for one position, as plainly as it can be worked out. Only the input layer's
    /// sums are rounded.
    pub(crate) fn output(&self, encoded: &Encoded, Threats(threats): Threats) -> f32 {
        let Self { layout, weights } = self;
        let (shape, input) = (layout.shape, layout.input());
        let mut values = vec![0.0; shape.activated()];
        for (view, values) in
            values.chunks_mut(shape.activation().outputs(shape.width())).enumerate()
        {
            let (mut rows, mut sums) = (Vec::new(), vec![0.0; shape.width()]);
            layout.rows(encoded.view(view), &mut rows);
            rows.iter().for_each(|&row| {
                add_scaled(&mut sums, ACTIVATION, &weights[input.row(row as usize)])
            });
            let sums: Vec<_> = sums.iter().map(|sum| sum.round() as i16).collect();
            shape.activation().forward(&sums, values, |value| f32::from(value) / ACTIVATION);
        }
        values.extend(threats.map(|threat| f32::from(threat) / ACTIVATION));
        values.truncate(shape.dense_inputs());
        let depth = shape.dense_layers().count();
        for matrix in layout.dense().skip(encoded.bucket() * depth).take(depth) {
            let mut sums = weights[matrix.biases()].to_vec();
            for (row, value) in values.iter().enumerate() {
                add_scaled(&mut sums, value.clamp(0.0, 1.0), &weights[matrix.row(row)]);
            }
            values = sums;
        }
        values[0]
    }

    /// Whether it has inputs for threats, and none has any say.
    pub(crate) fn ignores_threats(&self) -> bool {
        let mut weights = self.layout.dense().flat_map(|it| &self.weights[it.of_threats()]);
        self.layout.shape.has_threats() && weights.all(|&weight| weight == 0.0)
    }

    /// The same function in a shape that is wider, or has threats, or both. The new neurons have
    /// random inputs, and neither they nor new threats have any say yet.
    pub(crate) fn grown(&self, wide: Shape, seed: Seed) -> Self {
        let (narrow, mut model) = (self.layout, Self::random(wide, seed));
        model.layout.scale = narrow.scale;
        // A view's sums, and its activations, come in equal parts, each of which grows at its end.
        let halves = if wide.activation() == Activation::Pairwise { 2 } else { 1 };
        let (old, new) = (narrow.shape.width() / halves, wide.width() / halves);
        let spread = |to: &mut [f32], from: &[f32], each: usize| {
            for (to, from) in to.chunks_mut(new * each).zip(from.chunks(old * each)) {
                to[..from.len()].copy_from_slice(from);
            }
        };
        let layout = model.layout;
        spread(&mut model.weights[layout.input().all()], &self.weights[narrow.input().all()], 1);
        for (to, from) in layout.dense().zip(narrow.dense()) {
            let (ours, theirs) = (&mut model.weights, &self.weights);
            ours[to.all()].fill(0.0);
            ours[to.biases()].copy_from_slice(&theirs[from.biases()]);
            ours[to.of_threats()][..from.of_threats().len()]
                .copy_from_slice(&theirs[from.of_threats()]);
            let ours = &mut ours[to.start..to.of_threats().start];
            let theirs = &theirs[from.start..from.of_threats().start];
            match ours.len() > theirs.len() {
                true => spread(ours, theirs, to.outputs),
                false => ours.copy_from_slice(theirs),
            }
        }
        model
    }
}

/// The place in a model of the engine's `n`th weight of a dense layer, which it keeps by output.
fn transposed(matrix: Matrix, n: usize) -> usize {
    matrix.row(n % matrix.inputs).start + n / matrix.inputs
}

/// The engine's shift rounds a hidden layer's sums down. Half a step more makes it the nearest.
fn rounding(matrix: Matrix) -> f32 {
    if matrix.outputs > 1 { matrix.factor / 2.0 } else { 0.0 }
}

fn add_scaled(sums: &mut [f32], factor: f32, row: &[f32]) {
    sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += factor * weight);
}
