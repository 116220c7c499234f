//! NEON, using only what every 64-bit Arm CPU has.

use std::arch::aarch64::*;
use std::mem::transmute;

use super::layout::{Block, Hidden, Narrow, Row};
use super::portable;
pub(super) use portable::{replace, sum};

/// The 32 sums of a hidden layer.
type Sums = [int32x4_t; 8];

#[target_feature(enable = "neon")]
pub(super) fn propagate(views: &[&Row], layers: &Narrow) -> i32 {
    let mut sums = biases(&layers.first);
    for (view, blocks) in views.iter().zip(layers.first.blocks.as_chunks::<64>().0) {
        let inputs = view.0.map(|sum| sum.clamp(0, 127) as u8);
        let fours = inputs.as_chunks::<4>().0;
        let mark = |active: u64, &four: &[u8; 4]| active << 1 | u64::from(four != [0; 4]);
        let mut active = fours.iter().rev().fold(0_u64, mark);
        while active != 0 {
            let place = active.trailing_zeros() as usize;
            add_block(&mut sums, fours[place], &blocks[place]);
            active &= active - 1;
        }
    }
    let mut inputs = activate(sums);
    for layer in &layers.later {
        sums = biases(layer);
        for (&four, block) in inputs.as_chunks().0.iter().zip(&layer.blocks) {
            add_block(&mut sums, four, block);
        }
        inputs = activate(sums);
    }
    portable::output(&inputs, layers)
}

#[inline]
#[target_feature(enable = "neon")]
fn add_block(sums: &mut Sums, four: [u8; 4], block: &Block) {
    // Inputs are at most 127, so they can be read as signed, and two products fit in 16 bits.
    let inputs = vreinterpretq_s8_u32(vdupq_n_u32(u32::from_le_bytes(four)));
    // SAFETY: both types are 128 bytes of plain integers.
    let weights = unsafe { transmute::<Block, [int8x16_t; 8]>(*block) };
    for (sum, weights) in sums.iter_mut().zip(weights) {
        let low = vmull_s8(vget_low_s8(inputs), vget_low_s8(weights));
        *sum = vpadalq_s16(*sum, vpaddq_s16(low, vmull_high_s8(inputs, weights)));
    }
}

#[inline]
fn activate(sums: Sums) -> [u8; 32] {
    // SAFETY: both types are 128 bytes of plain integers.
    unsafe { transmute::<Sums, [i32; 32]>(sums) }.map(|sum| (sum >> 6).clamp(0, 127) as u8)
}

#[inline]
fn biases(layer: &Hidden) -> Sums {
    // SAFETY: both types are 128 bytes of plain integers.
    unsafe { transmute(layer.biases) }
}
