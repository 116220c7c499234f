//! A net in floats, and its conversion to and from the engine's integers.

use yonabe_engine::{Net, Scale, Shape, Weights};
use yonabe_stage::Seed;

use super::layout::{ACTIVATION, Layout};
use super::tile::{Line, SIDE};
use crate::loss::UNIT;

/// A row of the input layer is stored in this many slices of two lines.
pub(super) const SLICES: usize = Shape::WIDTH / (2 * SIDE);

/// The trainer's own copy of a net, which keeps what rounding to integers loses.
///
/// Activations run from 0 to 1, and the output is in units of 600.
#[derive(Clone, PartialEq)]
pub(crate) struct Model {
    pub(crate) shape: Shape,
    pub(crate) scale: Scale,
    /// How many positions it has been trained on.
    pub(crate) experience: u64,
    /// By slice, then by row of the [`Layout`].
    pub(super) input: Vec<[Line; 2]>,
    /// For each layer, a line for each input and then the biases. The last uses only column 0.
    pub(super) dense: Vec<Vec<Line>>,
}

impl Model {
    /// A net that has yet to learn anything.
    pub(crate) fn random(shape: Shape, seed: Seed) -> Self {
        let mut rng = seed.rng();
        let mut model = Self::zeroed(shape, Scale::usual(shape));
        let mut randomize = |line: &mut Line, outputs, limit: f32| {
            line.0[..outputs].fill_with(|| limit * (2.0 * rng.f32() - 1.0));
        };
        let layout = Layout::of(shape);
        // Where there are factors, a feature that never comes is left with its factor alone.
        let first = layout.factor(0).unwrap_or(0);
        for slice in model.input.chunks_mut(layout.rows()) {
            slice[first..].as_flattened_mut().iter_mut().for_each(|it| randomize(it, SIDE, 0.03));
            slice[layout.bias()] = [Line([0.1; SIDE]); 2];
        }
        for (lines, &(inputs, outputs)) in model.dense.iter_mut().zip(shape.dense_layers()) {
            let limit = (3.0 / inputs as f32).sqrt();
            lines[..inputs].iter_mut().for_each(|line| randomize(line, outputs, limit));
            if outputs > 1 {
                lines[inputs] = Line([0.3; SIDE]);
            }
        }
        model
    }

    /// A model that goes on from a finished net.
    pub(crate) fn from_net(net: &Net) -> Self {
        let Weights { shape, scale, input, dense } = net.weights();
        let mut model = Self::zeroed(shape, scale);
        let biases: Vec<_> = input.biases.iter().map(|&bias| bias as i16).collect();
        let rows = input.weights.chunks(Shape::WIDTH).enumerate();
        for (row, integers) in rows.chain([(Layout::of(shape).bias(), &biases[..])]) {
            for (output, &integer) in integers.iter().enumerate() {
                let (index, line, column) = model.input_place(row, output);
                model.input[index][line].0[column] = f32::from(integer) / ACTIVATION;
            }
        }
        for (index, layer) in dense.iter().enumerate() {
            let (factor, rounding) = (model.factor(index), model.rounding(index));
            let (lines, inputs) = (&mut model.dense[index], shape.dense_layers()[index].0);
            for (n, &weight) in layer.weights.iter().enumerate() {
                lines[n % inputs].0[n / inputs] = f32::from(weight) / factor;
            }
            for (output, &bias) in layer.biases.iter().enumerate() {
                lines[inputs].0[output] = (bias as f32 - rounding) / (factor * ACTIVATION);
            }
        }
        model
    }

    /// The net in the engine's integers.
    pub(crate) fn quantize(&self) -> Net {
        let mut weights = Weights { scale: self.scale, ..Weights::zeroed(self.shape) };
        let layout = Layout::of(self.shape);
        let integer = |row, output| {
            let (index, line, column) = self.input_place(row, output);
            (self.input[index][line].0[column] * ACTIVATION).round_ties_even() as i16
        };
        for (n, weight) in weights.input.weights.iter_mut().enumerate() {
            let (feature, output) = (n / Shape::WIDTH, n % Shape::WIDTH);
            let shared = layout.factor(feature).map_or(0, |factor| integer(factor, output));
            *weight = integer(feature, output).wrapping_add(shared);
        }
        for (output, bias) in weights.input.biases.iter_mut().enumerate() {
            *bias = integer(layout.bias(), output).into();
        }
        for (index, (layer, lines)) in weights.dense.iter_mut().zip(&self.dense).enumerate() {
            let (factor, inputs) = (self.factor(index), lines.len() - 1);
            for (n, weight) in layer.weights.iter_mut().enumerate() {
                *weight = (lines[n % inputs].0[n / inputs] * factor).round_ties_even() as i16;
            }
            for (bias, float) in layer.biases.iter_mut().zip(lines[inputs].0) {
                *bias = (float * factor * ACTIVATION + self.rounding(index)).round() as i32;
            }
        }
        Net::from_weights(weights).expect("the weights are made to fit their shape")
    }

    pub(crate) fn zeroed(shape: Shape, scale: Scale) -> Self {
        let layer = |&(inputs, _): &(usize, usize)| vec![Line::default(); inputs + 1];
        Self {
            shape,
            scale,
            experience: 0,
            input: vec![[Line::default(); 2]; SLICES * Layout::of(shape).rows()],
            dense: shape.dense_layers().iter().map(layer).collect(),
        }
    }

    /// Every weight, in a fixed order.
    pub(crate) fn floats(&self) -> impl Iterator<Item = f32> {
        self.input.iter().flatten().chain(self.dense.iter().flatten()).flat_map(|line| line.0)
    }

    pub(crate) fn floats_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        let lines = self.input.iter_mut().flatten().chain(self.dense.iter_mut().flatten());
        lines.flat_map(|line| &mut line.0)
    }

    /// What the weights of a dense layer are multiplied by to make the engine's integers.
    pub(super) fn factor(&self, layer: usize) -> f32 {
        let Scale { times, over } = self.scale;
        let is_output = layer + 1 == self.dense.len();
        if is_output { UNIT * f32::from(over) / (f32::from(times) * ACTIVATION) } else { 64.0 }
    }

    /// The engine's shift rounds a hidden layer's sums down. Half a step more makes it the nearest.
    fn rounding(&self, layer: usize) -> f32 {
        if layer + 1 == self.dense.len() { 0.0 } else { 32.0 }
    }

    /// Where a weight of the input layer is: its index, line and column.
    fn input_place(&self, row: usize, output: usize) -> (usize, usize, usize) {
        let slice = output / (2 * SIDE);
        (slice * Layout::of(self.shape).rows() + row, output / SIDE % 2, output % SIDE)
    }
}
