//! The input layer, whose speed is that of the cache.
//!
//! So it is worked on a *slice* of 64 columns at a time. The forward pass reads the engine's own
//! 16-bit weights, and the backward pass reads 16-bit slopes. That goes by row: a row's gradient is
//! summed in registers from the views that had it, and is applied on the spot.

use rayon::prelude::*;
use yonabe_engine::Shape;

use super::simd::{kernel, prefetch};
use crate::net::Learner;
use crate::net::adam::Step;
use crate::net::layout::{ACTIVATION, Matrix};

pub(super) const SLICE: usize = Shape::WIDTH_STEP;
const HALF: usize = SLICE / 2;
const ROWS_A_TASK: usize = 128;

/// Slopes are asked for so many views before their turn, since another core may have made them.
const AHEAD: usize = 24;

/// A slice of a row: its weights, and the two moments.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct State([[f32; SLICE]; 3]);

/// A slice of a row, in the engine's integers.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Rounded([i16; SLICE]);

impl Rounded {
    #[inline(always)]
    fn new(State([weights, ..]): &State) -> Self {
        // Adding 1.5 × 2²³ leaves the nearest integer in the low bits, and vectorises.
        let mut rounded = [0; SLICE];
        (0..SLICE)
            .for_each(|n| rounded[n] = (weights[n] * ACTIVATION + 12_582_912.0).to_bits() as i16);
        Self(rounded)
    }
}

/// The slopes of a slice of one view as bfloat16, with a half of them in each half of the words.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Slopes([u32; HALF]);

impl Slopes {
    #[inline(always)]
    pub(super) fn new(slopes: &[f32; SLICE]) -> Self {
        let mut words = [0; HALF];
        for n in 0..HALF {
            let [low, high] =
                [slopes[n], slopes[HALF + n]].map(|it| it.to_bits().wrapping_add(0x8000));
            words[n] = low >> 16 | high & 0xffff_0000;
        }
        Self(words)
    }
}

pub(super) struct Input {
    matrix: Matrix,
    /// By slice, then by row.
    state: Vec<State>,
    rounded: Vec<Rounded>,
}

impl Input {
    pub(super) fn new(matrix: Matrix, learner: &Learner) -> Self {
        let slice = |start: usize| {
            State(learner.parts().map(|it| *it[start..].first_chunk().expect("slices are whole")))
        };
        let state: Vec<_> = starts(matrix).map(slice).collect();
        Self { matrix, rounded: state.iter().map(Rounded::new).collect(), state }
    }

    pub(super) fn store(&self, learner: &mut Learner) {
        for (start, State(ours)) in starts(self.matrix).zip(&self.state) {
            for (theirs, ours) in learner.parts_mut().into_iter().zip(ours) {
                theirs[start..][..SLICE].copy_from_slice(ours);
            }
        }
    }

    /// Sets `sums`, by view and then by column, to those of each view's rows.
    pub(super) fn forward<'a>(
        &self,
        sums: &mut [i16],
        views: impl Iterator<Item = &'a [u32]> + Clone,
    ) {
        for (slice, rounded) in self.rounded.chunks(self.matrix.inputs + 1).enumerate() {
            for (sums, rows) in sums.chunks_mut(self.matrix.outputs).zip(views.clone()) {
                sum(&mut sums.as_chunks_mut().0[slice], rounded, rows);
            }
        }
    }

    /// Steps the rows that the batch used, and leaves the others and their moments alone.
    pub(super) fn update(&mut self, feedback: &[&Feedback], rate: f32, count: u32) {
        let (rows, step) = (self.matrix.inputs + 1, Step::new(rate, count, self.matrix.limit));
        let slices = self.state.par_chunks_mut(rows).zip(self.rounded.par_chunks_mut(rows));
        slices.enumerate().for_each(|(slice, (state, rounded))| {
            let tasks = state.par_chunks_mut(ROWS_A_TASK).zip(rounded.par_chunks_mut(ROWS_A_TASK));
            tasks.enumerate().for_each(|(task, (state, rounded))| {
                update(state, rounded, (slice, task * ROWS_A_TASK), feedback, step);
            });
        });
    }
}

/// Where each slice of each row begins in a model.
fn starts(matrix: Matrix) -> impl Iterator<Item = usize> {
    let slices = (0..matrix.outputs).step_by(SLICE);
    slices.flat_map(move |first| (0..=matrix.inputs).map(move |row| matrix.row(row).start + first))
}

kernel! {
    fn sum(sums: &mut [i16; SLICE], rounded: &[Rounded], rows: &[u32]) {
        let mut total = [0_i16; SLICE];
        let mut add = |&row: &u32| {
            let Rounded(weights) = &rounded[row as usize];
            (0..SLICE).for_each(|n| total[n] = total[n].wrapping_add(weights[n]));
        };
        let (fours, rest) = rows.as_chunks::<4>();
        fours.iter().for_each(|four| four.iter().for_each(&mut add));
        rest.iter().for_each(add);
        *sums = total;
    }
}

/// What one thread's share of a batch has to tell the input layer.
#[derive(Default)]
pub(super) struct Feedback {
    /// By slice, then by view.
    pub(super) slopes: Vec<Vec<Slopes>>,
    /// The views that had row `n` are `views[starts[n]..starts[n + 1]]`. [`AHEAD`] more follow.
    starts: Vec<u32>,
    views: Vec<u32>,
}

impl Feedback {
    /// Sorts the rows of each view, by counting, into the views of each row.
    pub(super) fn index<'a>(
        &mut self,
        rows: usize,
        views: impl Iterator<Item = &'a [u32]> + Clone,
    ) {
        self.starts.clear();
        self.starts.resize(rows + 2, 0);
        let starts = &mut self.starts[..];
        views.clone().flatten().for_each(|&row| starts[row as usize + 2] += 1);
        (1..rows + 2).for_each(|n| starts[n] += starts[n - 1]);
        self.views.resize(starts[rows + 1] as usize + AHEAD, 0);
        let sorted = &mut self.views[..];
        for (view, rows) in (0..).zip(views) {
            for &row in rows {
                let next = &mut starts[row as usize + 1];
                sorted[*next as usize] = view;
                *next += 1;
            }
        }
    }
}

kernel! {
    fn update(state: &mut [State], rounded: &mut [Rounded], first: (usize, usize), feedback: &[&Feedback], step: Step) {
        let (slice, first_row) = first;
        for (row, (state, rounded)) in (first_row..).zip(state.iter_mut().zip(rounded)) {
            let (mut low, mut high, mut is_used) = ([0.0_f32; HALF], [0.0_f32; HALF], false);
            for share in feedback {
                let (start, end) = (share.starts[row] as usize, share.starts[row + 1] as usize);
                let slopes = &share.slopes[slice][..];
                is_used |= start < end;
                for (&view, &later) in share.views[start..end].iter().zip(&share.views[start + AHEAD..]) {
                    prefetch(slopes.as_ptr().wrapping_add(later as usize));
                    let Slopes(words) = &slopes[view as usize];
                    (0..HALF).for_each(|n| low[n] += f32::from_bits(words[n] << 16));
                    (0..HALF).for_each(|n| high[n] += f32::from_bits(words[n] & 0xffff_0000));
                }
            }
            if is_used {
                let (State([weights, mean, square]), gradient) = (&mut *state, [low, high]);
                for (n, &slope) in gradient.as_flattened().iter().enumerate() {
                    step.apply(&mut weights[n], &mut mean[n], &mut square[n], slope);
                }
                *rounded = Rounded::new(state);
            }
        }
    }
}
