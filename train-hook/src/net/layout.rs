//! Where each weight of a model is, and what it stands for in the engine's integers.
//!
//! A model is a list of row-major matrices: the input layer, and then the dense layers of each
//! bucket. A matrix has a row for each input and a last one for the biases.
//!
//! A HalfKP feature is so rare that its row would learn next to nothing alone. So its weights are
//! the sum of two rows: its own, and a *factor* that it shares with the same piece on the same
//! square under every other king. The factors' rows come between the features' and the biases.

use std::ops::Range;

use yonabe_engine::{Features, Scale, Shape};

use crate::loss::UNIT;

/// What the engine's activations are multiplied by.
pub(super) const ACTIVATION: f32 = 127.0;

/// What a hidden layer's weights are multiplied by.
const HIDDEN_FACTOR: f32 = 64.0;

/// No bias of a dense layer is larger.
pub(super) const BIAS_LIMIT: f32 = 1000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Layout {
    pub(crate) shape: Shape,
    pub(crate) scale: Scale,
}

/// One layer's part of a model.
#[derive(Clone, Copy)]
pub(crate) struct Matrix {
    pub(crate) start: usize,
    /// The rows, less the biases'.
    pub(crate) inputs: usize,
    pub(crate) outputs: usize,
    /// How many of the inputs, at the end, are threats.
    pub(super) threats: usize,
    /// What its weights are multiplied by to make the engine's integers.
    pub(super) factor: f32,
    /// The largest weight that those integers can take.
    pub(super) limit: f32,
}

impl Matrix {
    pub(crate) fn all(self) -> Range<usize> {
        self.start..self.row(self.inputs).end
    }

    pub(super) fn row(self, row: usize) -> Range<usize> {
        self.start + row * self.outputs..self.start + (row + 1) * self.outputs
    }

    /// The weights of the threats, which come just before the biases.
    pub(super) fn of_threats(self) -> Range<usize> {
        self.row(self.inputs - self.threats).start..self.biases().start
    }

    pub(super) fn biases(self) -> Range<usize> {
        self.row(self.inputs)
    }
}

impl Layout {
    /// How many floats a model has.
    pub(crate) fn len(self) -> usize {
        self.dense().last().expect("there is an output layer").all().end
    }

    pub(crate) fn input(self) -> Matrix {
        // The engine's 16-bit sums must hold the most rows that a view can have.
        let rows = Features::MAX_ACTIVE * if self.factors() > 0 { 2 } else { 1 } + 2;
        Matrix {
            start: 0,
            inputs: self.shape.features().count() + self.factors(),
            outputs: self.shape.width(),
            threats: 0,
            factor: ACTIVATION,
            limit: f32::from(i16::MAX) / rows as f32 / ACTIVATION,
        }
    }

    /// The layers of the first bucket, then those of the second, and so on.
    pub(crate) fn dense(self) -> impl Iterator<Item = Matrix> {
        let Scale { times, over } = self.scale;
        let output_factor = UNIT * f32::from(over) / (f32::from(times) * ACTIVATION);
        // Other programs' formats have 8 bits even for an output layer, but know no lone one.
        let most = if self.shape.dense_layers().count() == 1 { 2047.0 } else { 127.0 };
        let (shape, depth) = (self.shape, self.shape.dense_layers().count());
        let layers = shape.layers().skip(1).enumerate();
        layers.scan(self.input().all().end, move |start, (n, (inputs, outputs))| {
            let factor = if outputs == 1 { output_factor } else { HIDDEN_FACTOR };
            let threats = if n % depth == 0 { shape.threats() } else { 0 };
            let limit = most / factor;
            let matrix = Matrix { start: *start, inputs, outputs, threats, factor, limit };
            *start = matrix.all().end;
            Some(matrix)
        })
    }

    /// How many rows are shared.
    pub(super) fn factors(self) -> usize {
        let features = self.shape.features();
        if features.king_zones() > 1 { features.count() / features.king_zones() } else { 0 }
    }

    /// The row that is added to that of `feature`.
    #[inline]
    pub(super) fn factor(self, feature: usize) -> Option<usize> {
        Some(self.shape.features().count() + feature.checked_rem(self.factors())?)
    }

    /// Appends the `rows` of the input layer that a view with these `features` sums.
    #[inline(always)]
    pub(super) fn rows(self, features: &[u32], rows: &mut Vec<u32>) {
        rows.extend(features);
        if self.factors() > 0 {
            rows.extend(features.iter().filter_map(|&it| Some(self.factor(it as usize)? as u32)));
        }
        rows.push(self.input().inputs as u32);
    }
}
