//! A dense layer. It computes with its weights rounded as the engine will have them, and the
//! gradient passes straight through the rounding.

use super::adam::{Moments, Step};
use super::simd::kernel;
use super::tile::{self, Line, Tile, ZERO_TILE};

pub(super) struct Dense {
    /// What the weights are multiplied by to make integers.
    factor: f32,
    rounded: Vec<Tile>,
    transposed: Vec<Tile>,
    biases: Line,
    moments: Vec<Moments>,
}

impl Dense {
    /// `lines` has one for each input, and then the biases.
    pub(super) fn new(lines: &[Line], factor: f32) -> Self {
        let tiles = vec![ZERO_TILE; lines.len() / tile::SIDE];
        let moments = vec![Moments::default(); lines.len()];
        let mut layer = Self {
            factor,
            rounded: tiles.clone(),
            transposed: tiles,
            biases: Line::default(),
            moments,
        };
        layer.follow(lines);
        layer
    }

    fn follow(&mut self, lines: &[Line]) {
        round(self.rounded.as_flattened_mut(), lines, self.factor);
        self.transposed
            .iter_mut()
            .zip(&self.rounded)
            .for_each(|(to, from)| *to = tile::transposed(from));
        self.biases = lines[lines.len() - 1];
    }

    pub(super) fn forward(&self, inputs: &[Tile], sums: &mut Tile) {
        sums.fill(self.biases);
        for (inputs, weights) in inputs.iter().zip(&self.rounded) {
            tile::add_product(sums, inputs, weights);
        }
    }

    /// Adds to `gradient`, and replaces `inputs` by the slopes of the sums that were clipped to
    /// make them.
    pub(super) fn backward(&self, inputs: &mut [Tile], slopes: &Tile, gradient: &mut [Line]) {
        let (weight_gradient, bias_gradient) = gradient.as_chunks_mut();
        slopes.iter().for_each(|line| bias_gradient[0].add(line));
        for ((inputs, gradient), transposed) in
            inputs.iter_mut().zip(weight_gradient).zip(&self.transposed)
        {
            tile::add_transposed_product(gradient, inputs, slopes);
            let mut earlier = ZERO_TILE;
            tile::add_product(&mut earlier, slopes, transposed);
            tile::unclip(inputs, &earlier);
        }
    }

    /// Takes the `count`th step, with one rate for the weights and one for the biases.
    pub(super) fn update(
        &mut self,
        lines: &mut [Line],
        gradient: &[Line],
        rates: [f32; 2],
        count: i32,
    ) {
        let inputs = lines.len() - 1;
        let steps =
            [Step::new(rates[0], count, 127.0 / self.factor), Step::new(rates[1], count, 1000.0)];
        for (range, step) in [0..inputs, inputs..inputs + 1].into_iter().zip(steps) {
            apply(
                &mut lines[range.clone()],
                &mut self.moments[range.clone()],
                &gradient[range],
                step,
            );
        }
        self.follow(lines);
    }
}

kernel! {
    fn apply(lines: &mut [Line], moments: &mut [Moments], gradient: &[Line], step: Step) {
        for ((line, moments), gradient) in lines.iter_mut().zip(moments).zip(gradient) {
            step.apply(line, moments, gradient);
        }
    }
}

kernel! {
    fn round(rounded: &mut [Line], lines: &[Line], factor: f32) {
        for (rounded, weight) in tile::floats_mut(rounded).iter_mut().zip(tile::floats(lines)) {
            *rounded = (weight * factor).round_ties_even() * factor.recip();
        }
    }
}
