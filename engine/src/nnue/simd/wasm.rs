//! WebAssembly's 128-bit vectors. They multiply nothing narrower than 16 bits, so a hidden layer
//! keeps its weights a second time, at that width.

use std::arch::wasm32::*;
use std::mem::transmute;

use super::layout::{Hidden, Narrow, Pair, Row, SET_BITS};
use super::portable;
pub(super) use super::portable::{replace, sum};

/// The 32 sums of a hidden layer.
type Sums = [v128; 8];

pub(super) fn propagate(views: &[&Row], layers: &Narrow) -> i32 {
    let mut sums = biases(&layers.first);
    for (view, pairs) in views.iter().zip(layers.first.pairs.as_chunks().0) {
        add_view(&mut sums, view, pairs);
    }
    let mut inputs = activate(sums);
    for layer in &layers.later {
        sums = biases(layer);
        // SAFETY: both types are 64 bytes of plain integers.
        let twos = unsafe { transmute::<[v128; 4], [i32; 16]>(inputs) };
        twos.into_iter().zip(&layer.pairs).for_each(|(two, pair)| add_pair(&mut sums, two, pair));
        inputs = activate(sums);
    }
    let bytes = [0, 2].map(|n| u8x16_narrow_i16x8(inputs[n], inputs[n + 1]));
    // SAFETY: both types are 32 bytes of plain integers.
    portable::output(&unsafe { transmute::<[v128; 2], [u8; 32]>(bytes) }, layers)
}

/// Clips a view's sums, lists the twos that are not both zero without a branch, and adds those.
#[inline(always)]
fn add_view(sums: &mut Sums, view: &Row, pairs: &[Pair; 128]) {
    // SAFETY: a row is 512 bytes of plain integers, aligned to 64.
    let view = unsafe { &*std::ptr::from_ref(view).cast::<[[v128; 2]; 16]>() };
    let mut inputs = [[0; 8]; 16];
    let (mut active, mut count) = ([0_u8; 128 + 8], 0);
    for (n, &[low, high]) in view.iter().enumerate() {
        let (low, high) = (clip(low), clip(high));
        // SAFETY: both types are 32 bytes of plain integers.
        inputs[n] = unsafe { transmute::<[v128; 2], [i32; 8]>([low, high]) };
        let mask = i16x8_bitmask(i16x8_gt(i16x8_narrow_i32x4(low, high), i16x8_splat(0)));
        let places = SET_BITS[usize::from(mask)] + n as u64 * 0x0808_0808_0808_0808;
        active[count % 128..][..8].copy_from_slice(&places.to_le_bytes());
        count += mask.count_ones() as usize;
    }
    for &place in &active[..count] {
        let place = usize::from(place) % 128;
        add_pair(sums, inputs.as_flattened()[place], &pairs[place]);
    }
}

#[inline(always)]
fn add_pair(sums: &mut Sums, two: i32, pair: &Pair) {
    for (sum, &weights) in sums.iter_mut().zip(&pair.0) {
        *sum = i32x4_add(*sum, i32x4_dot_i16x8(i32x4_splat(two), weights));
    }
}

#[inline(always)]
fn activate(sums: Sums) -> [v128; 4] {
    [0, 2, 4, 6].map(|n| clip(i16x8_narrow_i32x4(i32x4_shr(sums[n], 6), i32x4_shr(sums[n + 1], 6))))
}

#[inline(always)]
fn clip(sums: v128) -> v128 {
    i16x8_min(i16x8_max(sums, i16x8_splat(0)), i16x8_splat(127))
}

#[inline(always)]
fn biases(layer: &Hidden) -> Sums {
    // SAFETY: both types are 128 bytes of plain integers.
    unsafe { transmute(layer.biases) }
}
