//! A net in floats, and its conversion to and from the engine's integers.

use yonabe_engine::{Net, Scale, Shape, Weights};
use yonabe_stage::Seed;

use super::tile::{Line, SIDE};
use crate::loss::UNIT;

/// What the engine's activations are multiplied by.
pub(super) const ACTIVATION: f32 = 127.0;

/// A row of the input layer is stored in this many slices of two lines.
pub(super) const SLICES: usize = Shape::WIDTH / (2 * SIDE);

/// Nothing says how much a net from elsewhere was trained on, so it is treated with this care.
const FOREIGN_EXPERIENCE: u64 = 500_000_000;

/// The trainer's own copy of a net, which keeps what rounding to integers loses.
///
/// Activations run from 0 to 1, and the output is in units of 600.
#[derive(Clone, PartialEq)]
pub struct Model {
    pub(super) shape: Shape,
    pub(super) scale: Scale,
    /// How many positions it has been trained on.
    pub(crate) experience: u64,
    /// By slice, then by feature. The biases are one more feature, which is always active.
    pub(super) input: Vec<[Line; 2]>,
    /// For each layer, a line for each input and then the biases. The last uses only column 0.
    pub(super) dense: Vec<Vec<Line>>,
}

impl Model {
    /// A net that has yet to learn anything.
    pub fn random(shape: Shape, seed: Seed) -> Self {
        let mut rng = seed.rng();
        let mut model = Self::zeroed(shape, Scale::usual(shape));
        let mut randomize = |line: &mut Line, outputs, limit: f32| {
            line.0[..outputs].fill_with(|| limit * (2.0 * rng.f32() - 1.0));
        };
        for slice in model.input.chunks_mut(shape.features() + 1) {
            slice.as_flattened_mut().iter_mut().for_each(|line| randomize(line, SIDE, 0.03));
            slice[shape.features()] = [Line([0.1; SIDE]); 2];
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
    pub fn from_net(net: &Net) -> Self {
        let Weights { shape, scale, input, dense } = net.weights();
        let mut model = Self { experience: FOREIGN_EXPERIENCE, ..Self::zeroed(shape, scale) };
        let integers = input.weights.iter().map(|&weight| weight.into()).chain(input.biases);
        for (n, integer) in integers.enumerate() {
            let (row, line, column) = model.input_place(n);
            model.input[row][line].0[column] = integer as f32 / ACTIVATION;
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
    pub fn quantize(&self) -> Net {
        let mut weights = Weights { scale: self.scale, ..Weights::zeroed(self.shape) };
        let mut integers = (0..).map(|n| {
            let (row, line, column) = self.input_place(n);
            (self.input[row][line].0[column] * ACTIVATION).round_ties_even() as i16
        });
        weights.input.weights.iter_mut().zip(&mut integers).for_each(|(to, from)| *to = from);
        weights.input.biases.iter_mut().zip(integers).for_each(|(to, from)| *to = from.into());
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

    pub(super) fn zeroed(shape: Shape, scale: Scale) -> Self {
        let layer = |&(inputs, _): &(usize, usize)| vec![Line::default(); inputs + 1];
        Self {
            shape,
            scale,
            experience: 0,
            input: vec![[Line::default(); 2]; SLICES * (shape.features() + 1)],
            dense: shape.dense_layers().iter().map(layer).collect(),
        }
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

    /// Where the engine's `n`th weight of the input layer is: its row, line and column.
    fn input_place(&self, n: usize) -> (usize, usize, usize) {
        let (feature, output) = (n / Shape::WIDTH, n % Shape::WIDTH);
        let slice = output / (2 * SIDE);
        (slice * (self.shape.features() + 1) + feature, output / SIDE % 2, output % SIDE)
    }
}
