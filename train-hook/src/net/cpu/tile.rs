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
    /// `result = a · b + offsets`, for a row of tiles `a` and a column of them `b`.
    pub(super) fn product(result: &mut Tile, a: &[Tile], b: &[Tile], offsets: &Line) {
        for (band, lines) in result.as_chunks_mut::<ROWS>().0.iter_mut().enumerate() {
            let mut held = [*offsets; ROWS];
            for (a, b) in a.iter().zip(b) {
                add_band::<Isa, ROWS>(&mut held, |row, k| a[band * ROWS + row].0[k], b);
            }
            *lines = held;
        }
    }
}

kernel! {
    /// `sum += aᵀ · b`
    pub(super) fn add_transposed_product(sum: &mut Tile, a: &Tile, b: &Tile) {
        for (band, lines) in sum.as_chunks_mut::<ROWS>().0.iter_mut().enumerate() {
            let mut held = *lines;
            add_band::<Isa, ROWS>(&mut held, |row, k| a[k].0[band * ROWS + row], b);
            *lines = held;
        }
    }
}

/// `held += a · b`, for as many rows of `a` as the registers hold.
#[inline(always)]
fn add_band<Isa: Multiplier, const ROWS: usize>(
    held: &mut [Line; ROWS],
    a: impl Fn(usize, usize) -> f32,
    b: &Tile,
) {
    for (k, b) in b.iter().enumerate() {
        for (row, line) in held.iter_mut().enumerate() {
            Isa::add_scaled(line, a(row, k), b);
        }
    }
}

kernel! {
    /// The activation: clips to 0..=1.
    pub(super) fn clip(tile: &mut Tile) {
        floats_mut(tile).iter_mut().for_each(|value| *value = value.clamp(0.0, 1.0));
    }
}

kernel! {
    /// Turns the `slopes` of what [`clip`] put out into those of what it took in.
    pub(super) fn unclip(slopes: &mut Tile, clipped: &Tile) {
        for (slope, &value) in floats_mut(slopes).iter_mut().zip(floats(clipped)) {
            *slope = if (value > 0.0) & (value < 1.0) { *slope } else { 0.0 };
        }
    }
}
