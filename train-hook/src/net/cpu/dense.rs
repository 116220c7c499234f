//! A dense layer, for 32 positions at a time.

use super::simd::kernel;
use super::tile::{self, Line, SIDE, Tile, floats, floats_mut};
use crate::net::adam::Step;
use crate::net::layout::{BIAS_LIMIT, Matrix};
use crate::net::{Learner, Rates};

/// Its floats are padded with zeros to whole lines, and the biases come last. A hidden layer's
/// weights go by 32 outputs, then by input. The output layer's lie along its lines.
pub(super) struct Dense {
    matrix: Matrix,
    /// The weights, and the two moments.
    state: [Vec<Line>; 3],
    rounded: Vec<Line>,
    /// The transpose of `rounded`: by 32 inputs, then by output.
    transposed: Vec<Tile>,
}

impl Dense {
    pub(super) fn new(matrix: Matrix, learner: &Learner) -> Self {
        let blank = vec![Line::default(); weight_lines(matrix) + matrix.outputs.div_ceil(SIDE)];
        let state = learner.parts().map(|part| {
            let mut lines = blank.clone();
            places(matrix).for_each(|(theirs, ours)| floats_mut(&mut lines)[ours] = part[theirs]);
            lines
        });
        let mut layer = Self { matrix, state, rounded: blank, transposed: Vec::new() };
        layer.follow();
        layer
    }

    pub(super) fn store(&self, learner: &mut Learner) {
        for (part, lines) in learner.parts_mut().into_iter().zip(&self.state) {
            places(self.matrix).for_each(|(theirs, ours)| part[theirs] = floats(lines)[ours]);
        }
    }

    pub(super) fn zero_gradient(&self) -> Vec<Line> {
        vec![Line::default(); self.rounded.len()]
    }

    fn follow(&mut self) {
        let weights = weight_lines(self.matrix);
        round(&mut self.rounded[..weights], &self.state[0], self.matrix.factor);
        self.rounded[weights..].copy_from_slice(&self.state[0][weights..]);
        if self.matrix.outputs > 1 {
            let (tiles, rows) =
                (self.rounded[..weights].as_chunks().0, self.matrix.inputs.div_ceil(SIDE));
            let by_row = (0..rows).flat_map(|row| tiles[row..].iter().step_by(rows));
            self.transposed.clear();
            self.transposed.extend(by_row.map(tile::transposed));
        }
    }

    /// A hidden layer's `outputs` are clipped. The output layer's are in column 0.
    pub(super) fn forward(&self, inputs: &[Tile], outputs: &mut [Tile]) {
        let (weights, biases) = self.rounded.split_at(weight_lines(self.matrix));
        if self.matrix.outputs == 1 {
            return forward_neuron(&mut outputs[0], inputs, weights, biases[0].0[0]);
        }
        let columns = weights.as_chunks().0.chunks(inputs.len());
        for ((sums, column), biases) in outputs.iter_mut().zip(columns).zip(biases) {
            tile::product(sums, inputs, column, biases);
            tile::clip(sums);
        }
    }

    /// Adds to `gradient`, and replaces `inputs` by their slopes, from the outputs' `slopes`.
    pub(super) fn backward(&self, inputs: &mut [Tile], slopes: &[Tile], gradient: &mut [Line]) {
        let (of_weights, of_biases) = gradient.split_at_mut(weight_lines(self.matrix));
        for (total, slopes) in of_biases.iter_mut().zip(slopes) {
            slopes.iter().for_each(|line| total.add(line));
        }
        let tiles = inputs.len();
        for (row, inputs) in inputs.iter_mut().enumerate() {
            if self.matrix.outputs == 1 {
                backward_neuron(&mut of_weights[row], inputs, &self.rounded[row], &slopes[0]);
                continue;
            }
            let gradients = of_weights.as_chunks_mut().0[row..].iter_mut().step_by(tiles);
            for (gradient, slopes) in gradients.zip(slopes) {
                tile::add_transposed_product(gradient, inputs, slopes);
            }
            tile::product(inputs, slopes, &self.transposed[row * slopes.len()..], &Line::default());
        }
    }

    /// Takes the `count`th step.
    pub(super) fn update(&mut self, gradient: &[Line], rates: Rates, count: u32) {
        let (weights, limit) = (weight_lines(self.matrix), self.matrix.limit);
        let column = weights / self.matrix.outputs.div_ceil(SIDE);
        let threats = self.matrix.threats / if self.matrix.outputs == 1 { SIDE } else { 1 };
        let of_column = |end: usize| {
            [
                (end - column..end - threats, Step::new(rates.coarse, count, limit)),
                (end - threats..end, Step::new(rates.threats, count, limit)),
            ]
        };
        let of_biases = (weights..gradient.len(), Step::new(rates.fine, count, BIAS_LIMIT));
        let of_weights = (column..=weights).step_by(column).flat_map(of_column);
        for (lines, step) in of_weights.chain([of_biases]) {
            let [values, mean, square] = self.state.each_mut().map(|it| &mut it[lines.clone()]);
            apply(values, mean, square, &gradient[lines], step);
        }
        self.follow();
    }
}

fn weight_lines(Matrix { inputs, outputs, .. }: Matrix) -> usize {
    inputs.div_ceil(SIDE) * if outputs == 1 { 1 } else { SIDE * outputs.div_ceil(SIDE) }
}

/// The place of each of a layer's floats in a model, and among its lines.
fn places(matrix: Matrix) -> impl Iterator<Item = (usize, usize)> {
    let Matrix { inputs, outputs, .. } = matrix;
    let place = move |n: usize| match (n / outputs, n % outputs) {
        (row, column) if row == inputs => weight_lines(matrix) * SIDE + column,
        (row, _) if outputs == 1 => row,
        (row, column) => {
            (column / SIDE * inputs.next_multiple_of(SIDE) + row) * SIDE + column % SIDE
        }
    };
    matrix.all().zip((0..).map(place))
}

kernel! {
    fn forward_neuron(outputs: &mut Tile, inputs: &[Tile], weights: &[Line], bias: f32) {
        for (sample, output) in outputs.iter_mut().enumerate() {
            let mut products = [0.0; SIDE];
            for (inputs, weights) in inputs.iter().zip(weights) {
                (0..SIDE).for_each(|n| products[n] += inputs[sample].0[n] * weights.0[n]);
            }
            output.0[0] = products.iter().fold(bias, |sum, product| sum + product);
        }
    }
}

kernel! {
    fn backward_neuron(gradient: &mut Line, inputs: &mut Tile, weights: &Line, slopes: &Tile) {
        for (input, &Line([slope, ..])) in inputs.iter_mut().zip(slopes) {
            Isa::add_scaled(gradient, slope, &std::mem::take(input));
            Isa::add_scaled(input, slope, weights);
        }
    }
}

kernel! {
    fn apply(values: &mut [Line], mean: &mut [Line], square: &mut [Line], gradient: &[Line], step: Step) {
        let moments = floats_mut(mean).iter_mut().zip(floats_mut(square));
        for ((value, (mean, square)), &slope) in floats_mut(values).iter_mut().zip(moments).zip(floats(gradient)) {
            step.apply(value, mean, square, slope);
        }
    }
}

kernel! {
    fn round(rounded: &mut [Line], lines: &[Line], factor: f32) {
        for (rounded, weight) in floats_mut(rounded).iter_mut().zip(floats(lines)) {
            *rounded = (weight * factor).round_ties_even() * factor.recip();
        }
    }
}
