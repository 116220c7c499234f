//! The policy: a tiny net that says how likely each quiet move is to be the best.
//!
//! A node has about a hundred quiet moves, most of them drops, and history has met few of them.
//! The policy sums a row of weights for each feature of a move, cuts the negative sums to zero, and
//! weighs the rest into a logit. `examples/policy` trains it on what the search itself finds.

mod control;
mod features;
mod lesson;
#[cfg(test)]
mod tests;

use std::sync::{Arc, LazyLock};

pub(crate) use self::control::Control;
pub(crate) use self::features::View;
pub use self::features::{Embedding, ROWS, Situation};
pub use self::lesson::Lesson;
use crate::board::MoveSet;
use crate::nnue::{Isa, Kernel};
use crate::{Simd, Square};

/// How many weights a row has.
pub const WIDTH: usize = 32;

/// A weight of this is 1.
pub const ONE: i32 = 64;

/// A logit of this is 1: such a move is e times as likely to be the best.
pub const NAT: i32 = 1024;

/// A row of weights, or a sum of rows. No move has the 256 features that could overflow one.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row([i16; WIDTH]);

impl Default for Row {
    fn default() -> Self {
        Self([0; _])
    }
}

/// The weights. Clones share them.
#[derive(Clone)]
pub struct Policy {
    /// Padded to a power of two, so that no index needs a check.
    rows: Arc<[Row; ROWS.next_power_of_two()]>,
    simd: Simd,
}

impl Policy {
    /// The file of the one that is built in: each row in turn, a signed byte for each weight.
    pub const SHIPPED: &[u8; ROWS * WIDTH] = include_bytes!("shipped.bin");

    /// The policy in such a file.
    pub fn new(file: &[u8; ROWS * WIDTH]) -> Self {
        let mut rows = vec![Row::default(); ROWS.next_power_of_two()];
        for (row, bytes) in rows.iter_mut().zip(file.as_chunks().0) {
            *row = Row(bytes.map(|byte: u8| byte.cast_signed().into()));
        }
        let rows = Arc::<[Row]>::from(rows).try_into().ok().expect("it was made that long");
        Self { rows, simd: Simd::best() }
    }

    /// The same policy on another code path.
    pub(crate) fn with_simd(self, simd: Simd) -> Self {
        Self { simd, ..self }
    }

    /// Gives `sink` each move of `sets` with its logit.
    #[inline(always)]
    pub(crate) fn rate(
        &self,
        view: &View,
        sets: &[MoveSet],
        sink: impl FnMut(&MoveSet, Square, i32),
    ) {
        self.simd.run(Rating { rows: Rows(&self.rows), view, sets, sink });
    }
}

impl Default for Policy {
    fn default() -> Self {
        static SHIPPED: LazyLock<Policy> = LazyLock::new(|| Policy::new(Policy::SHIPPED));
        SHIPPED.clone()
    }
}

struct Rows<'a>(&'a [Row; ROWS.next_power_of_two()]);

impl Rows<'_> {
    #[inline(always)]
    fn get(&self, row: usize) -> Row {
        self.0[row % self.0.len()]
    }
}

impl Embedding for Rows<'_> {
    type Sum = Row;

    #[inline(always)]
    fn add(&mut self, sum: Row, row: usize) -> Row {
        self.join(sum, self.get(row))
    }

    #[inline(always)]
    fn join(&mut self, mut a: Row, b: Row) -> Row {
        for n in 0..WIDTH {
            a.0[n] = a.0[n].wrapping_add(b.0[n]);
        }
        a
    }
}

struct Rating<'a, F> {
    rows: Rows<'a>,
    view: &'a View<'a>,
    sets: &'a [MoveSet],
    sink: F,
}

impl<F: FnMut(&MoveSet, Square, i32)> Kernel for Rating<'_, F> {
    type Output = ();

    #[inline(always)]
    fn run<I: Isa>(self) {
        let Self { mut rows, view, sets, mut sink } = self;
        view.describe(
            sets,
            &mut rows,
            #[inline(always)]
            |rows, set, to, Row(sums), output| {
                let logit = I::rectified_dot(sums, rows.get(output).0);
                sink(set, to, logit >> (ONE * ONE / NAT).ilog2());
            },
        );
    }
}
