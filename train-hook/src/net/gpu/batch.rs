//! Batches as the GPU takes them in: the `Batch` of `step.wgsl`. Positions stay packed.

use crate::data::Sample;
use crate::loss::UNIT;
use crate::net::Rates;
use crate::net::adam::Step;

/// A batch begins with its count of samples, and the size and shrinking of its two steps.
const HEAD_WORDS: usize = 5;
/// The target, whether to take the mirror image, and the position.
const SAMPLE_WORDS: usize = 2 + 8;
/// A buffer can be bound only at a multiple of 256 bytes.
const ALIGNMENT_WORDS: usize = 64;

/// Some steps' samples.
pub(crate) struct Batches {
    stride: usize,
    pub(crate) words: Vec<u32>,
}

impl Batches {
    /// For batches of up to `size` samples.
    pub(crate) fn new(size: usize) -> Self {
        Self { stride: Self::words_in_each(size), words: Vec::new() }
    }

    pub(super) fn words_in_each(size: usize) -> usize {
        (HEAD_WORDS + size * SAMPLE_WORDS).next_multiple_of(ALIGNMENT_WORDS)
    }

    /// Where each batch begins, in bytes.
    pub(super) fn offsets(&self) -> impl ExactSizeIterator<Item = u32> {
        (0..self.words.len()).step_by(self.stride).map(|word| 4 * word as u32)
    }

    /// Adds the `count`th step of a model.
    pub(crate) fn push(&mut self, batch: &[Sample], rates: Rates, count: u32) {
        let end = self.words.len() + self.stride;
        let [fine, coarse] = [rates.fine, rates.coarse].map(|rate| Step::new(rate, count, 0.0));
        self.words.push(batch.len() as u32);
        self.words.extend([fine.size, fine.shrink, coarse.size, coarse.shrink].map(f32::to_bits));
        for Sample { example, mirrored } in batch {
            self.words.extend([(example.score.get() as f32 / UNIT).to_bits(), (*mirrored).into()]);
            self.words.extend(bytemuck::must_cast::<_, [u32; 8]>(example.position.0));
        }
        self.words.resize(end, 0);
    }
}
