//! 32 × 32 matrices. Every hidden layer is a grid of them, and positions go through 32 at a time.

pub(super) use super::simd::{Line, SIDE};
use super::simd::{Multiplier, kernel};

pub(super) type Tile = [Line; SIDE];

pub(super) const ZERO_TILE: Tile = [Line([0.0; SIDE]); SIDE];

/// Lines as one run of floats. An optimiser would vectorise a loop over lines across them.
#[inline(always)]
pub(super) fn floats(lines: &[Line]) -> &[f32] {
    bytemuck::must_cast_slice(lines)
}

#[inline(always)]
pub(super) fn floats_mut(lines: &mut [Line]) -> &mut [f32] {
    bytemuck::must_cast_slice_mut(lines)
}

pub(super) fn transposed(tile: &Tile) -> Tile {
    std::array::from_fn(|row| Line(std::array::from_fn(|column| tile[column].0[row])))
}

kernel! {
    /// `sum += a · b`
    pub(super) fn add_product(sum: &mut Tile, a: &Tile, b: &Tile) {
        multiply::<Isa, ROWS>(sum, |row, k| a[row].0[k], b);
    }
}

kernel! {
    /// `sum += aᵀ · b`
    pub(super) fn add_transposed_product(sum: &mut Tile, a: &Tile, b: &Tile) {
        multiply::<Isa, ROWS>(sum, |row, k| a[k].0[row], b);
    }
}

#[inline(always)]
fn multiply<Isa: Multiplier, const ROWS: usize>(
    sum: &mut Tile,
    a: impl Fn(usize, usize) -> f32,
    b: &Tile,
) {
    for (band, lines) in sum.as_chunks_mut::<ROWS>().0.iter_mut().enumerate() {
        let mut held = *lines;
        for (k, b) in b.iter().enumerate() {
            for (row, line) in held.iter_mut().enumerate() {
                Isa::add_scaled(line, a(band * ROWS + row, k), b);
            }
        }
        *lines = held;
    }
}

kernel! {
    /// The activation: clips to 0..=1.
    pub(super) fn clip(tile: &mut Tile) {
        floats_mut(tile).iter_mut().for_each(|value| *value = value.clamp(0.0, 1.0));
    }
}

kernel! {
    /// Replaces what [`clip`] put out by the slopes of what it took in, given those of the former.
    pub(super) fn unclip(clipped: &mut Tile, slopes: &Tile) {
        for (value, &slope) in floats_mut(clipped).iter_mut().zip(floats(slopes)) {
            *value = if (*value > 0.0) & (*value < 1.0) { slope } else { 0.0 };
        }
    }
}
