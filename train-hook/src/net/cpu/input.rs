//! The input layer, whose speed is that of the cache.
//!
//! So the forward pass reads the engine's own 16-bit weights, which also teaches the net its
//! rounding, and the backward pass reads 16-bit slopes. It goes by feature: a row's gradient is
//! summed in registers from the views that had the feature, and is applied on the spot.

use super::adam::{Moments, Step};
use super::layout::ACTIVATION;
use super::model::SLICES;
use super::simd::kernel;
use super::tile::{Line, SIDE, Tile};

/// A slice of a row, in the engine's integers.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Rounded([[i16; SIDE]; 2]);

impl Rounded {
    #[inline(always)]
    pub(super) fn new(lines: &[Line; 2]) -> Self {
        // Adding 1.5 × 2²³ leaves the nearest integer in the low bits, and vectorises.
        let mut rounded = [[0; SIDE]; 2];
        for (integers, line) in rounded.iter_mut().zip(lines) {
            for (integer, weight) in integers.iter_mut().zip(line.0) {
                *integer = (weight * ACTIVATION + 12_582_912.0).to_bits() as i16;
            }
        }
        Self(rounded)
    }
}

/// The slopes of a slice of one view: two lines of bfloat16, one in each half of the words.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Slopes([u32; SIDE]);

kernel! {
    /// Sums and clips one view's rows, into line `place` of `outputs`.
    pub(super) fn forward(outputs: &mut [[Tile; 2]; SLICES], place: usize, rows: &[Rounded], features: &[u32]) {
        for (tiles, rows) in outputs.iter_mut().zip(rows.chunks_exact(rows.len() / SLICES)) {
            let mut sums = [0_i16; 2 * SIDE];
            for &feature in features {
                let row = rows[feature as usize].0.as_flattened();
                sums.iter_mut().zip(row).for_each(|(sum, &weight)| *sum = sum.wrapping_add(weight));
            }
            for (tile, sums) in tiles.iter_mut().zip(sums.as_chunks::<SIDE>().0) {
                for (output, &sum) in tile[place].0.iter_mut().zip(sums) {
                    *output = f32::from(sum.clamp(0, 127)) * (1.0 / ACTIVATION);
                }
            }
        }
    }
}

kernel! {
    pub(super) fn pack(packed: &mut [Slopes; SIDE], tiles: &[Tile; 2]) {
        for (packed, (low, high)) in packed.iter_mut().zip(tiles[0].iter().zip(&tiles[1])) {
            for n in 0..SIDE {
                let round = |slope: f32| slope.to_bits().wrapping_add(0x8000) & 0xffff_0000;
                packed.0[n] = round(low.0[n]) >> 16 | round(high.0[n]);
            }
        }
    }
}

/// What one thread's share of a batch has to tell the input layer.
#[derive(Default)]
pub(super) struct Feedback {
    /// By slice, then by view.
    pub(super) slopes: [Vec<[Slopes; SIDE]>; SLICES],
    /// The views that had feature `n` are `views[starts[n]..starts[n + 1]]`.
    starts: Vec<u32>,
    views: Vec<u32>,
}

impl Feedback {
    /// Sorts the features of each view, by counting, into the views of each feature.
    pub(super) fn index<'a>(
        &mut self,
        rows: usize,
        views: impl Iterator<Item = &'a [u32]> + Clone,
    ) {
        self.starts.clear();
        self.starts.resize(rows + 2, 0);
        views.clone().flatten().for_each(|&feature| self.starts[feature as usize + 2] += 1);
        (1..rows + 2).for_each(|n| self.starts[n] += self.starts[n - 1]);
        self.views.resize(self.starts[rows + 1] as usize, 0);
        for (view, features) in (0..).zip(views) {
            for &feature in features {
                let next = &mut self.starts[feature as usize + 1];
                self.views[*next as usize] = view;
                *next += 1;
            }
        }
    }
}

/// The gradient of one slice of a feature's row, unless the batch did not have the feature.
#[inline(always)]
pub(super) fn gradient(feedback: &[&Feedback], slice: usize, feature: usize) -> Option<[Line; 2]> {
    let (mut low, mut high, mut seen) = (Line::default(), Line::default(), false);
    for share in feedback {
        let slopes = share.slopes[slice].as_flattened();
        let views =
            &share.views[share.starts[feature] as usize..share.starts[feature + 1] as usize];
        seen |= !views.is_empty();
        for &view in views {
            let pairs = &slopes[view as usize].0;
            low.0.iter_mut().zip(pairs).for_each(|(sum, pair)| *sum += f32::from_bits(pair << 16));
            high.0
                .iter_mut()
                .zip(pairs)
                .for_each(|(sum, pair)| *sum += f32::from_bits(pair & 0xffff_0000));
        }
    }
    seen.then_some([low, high])
}

/// Some adjacent rows of one slice.
pub(super) struct Rows<'a> {
    pub(super) slice: usize,
    pub(super) first_feature: usize,
    pub(super) weights: &'a mut [[Line; 2]],
    pub(super) moments: &'a mut [[Moments; 2]],
    pub(super) rounded: &'a mut [Rounded],
}

kernel! {
    /// Steps the rows that the batch used, and leaves the others and their averages alone.
    pub(super) fn update(rows: Rows, feedback: &[&Feedback], step: Step) {
        for (n, weights) in rows.weights.iter_mut().enumerate() {
            if let Some(gradient) = gradient(feedback, rows.slice, rows.first_feature + n) {
                for line in 0..2 {
                    step.apply(&mut weights[line], &mut rows.moments[n][line], &gradient[line]);
                }
                rows.rounded[n] = Rounded::new(weights);
            }
        }
    }
}
