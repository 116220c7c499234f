//! Batches as the GPU takes them in: the `Batch` of `step.wgsl`. Positions stay packed.

use yonabe_engine::{PositionError, Shape};

use crate::data::Sample;
use crate::loss::UNIT;
use crate::net::Rates;
use crate::net::adam::Step;

/// A batch begins with its count of samples, and the size and shrinking of its three steps.
const HEAD_WORDS: usize = 7;
/// The target, whether to take the mirror image, and the position. Any threats follow.
const SAMPLE_WORDS: usize = 2 + 8;
/// A buffer can be bound only at a multiple of 256 bytes.
const ALIGNMENT_WORDS: usize = 64;

/// Some steps' samples.
pub(crate) struct Batches {
    shape: Shape,
    stride: usize,
    pub(crate) words: Vec<u32>,
}

impl Batches {
    /// For batches of up to `size` samples.
    pub(crate) fn new(shape: Shape, size: usize) -> Self {
        Self { shape, stride: Self::words_in_each(shape, size), words: Vec::new() }
    }

    pub(super) fn words_in_each(shape: Shape, size: usize) -> usize {
        (HEAD_WORDS + size * (SAMPLE_WORDS + shape.threats() / 4)).next_multiple_of(ALIGNMENT_WORDS)
    }

    /// Where each batch begins, in bytes.
    pub(super) fn offsets(&self) -> impl ExactSizeIterator<Item = u32> {
        (0..self.words.len()).step_by(self.stride).map(|word| 4 * word as u32)
    }

    /// Adds the `count`th step of a model.
    pub(crate) fn push(
        &mut self,
        batch: &[Sample],
        Rates { fine, coarse, threats }: Rates,
        count: u32,
    ) -> Result<(), PositionError> {
        let end = self.words.len() + self.stride;
        self.words.push(batch.len() as u32);
        for step in [fine, coarse, threats].map(|rate| Step::new(rate, count, 0.0)) {
            self.words.extend([step.size, step.shrink].map(f32::to_bits));
        }
        for sample @ Sample { example, mirrored, .. } in batch {
            self.words.extend([(example.score.get() as f32 / UNIT).to_bits(), (*mirrored).into()]);
            self.words.extend(bytemuck::must_cast::<_, [u32; 8]>(example.position.0));
            let threats = &sample.threats(self.shape)?.0[..self.shape.threats()];
            self.words.extend(threats.as_chunks().0.iter().copied().map(u32::from_le_bytes));
        }
        self.words.resize(end, 0);
        Ok(())
    }
}
