//! NEON, using only what every 64-bit Arm CPU has.

use std::arch::aarch64::*;

use bytemuck::must_cast;

use super::isa::{Block, Halves, Isa, LANES};

pub(super) struct Neon;

impl Isa for Neon {
    type Sums = [int32x4_t; 4];

    #[inline(always)]
    fn add_products<const N: usize>(mut sums: Self::Sums, terms: [(u32, &Block); N]) -> Self::Sums {
        for (word, &block) in terms {
            for (sum, weights) in sums.iter_mut().zip(must_cast::<_, [int8x16_t; 4]>(block)) {
                // SAFETY: NEON is part of the architecture.
                unsafe {
                    let inputs = vreinterpretq_s8_u32(vdupq_n_u32(word));
                    let low = vmull_s8(vget_low_s8(inputs), vget_low_s8(weights));
                    *sum = vpadalq_s16(*sum, vpaddq_s16(low, vmull_high_s8(inputs, weights)));
                }
            }
        }
        sums
    }

    #[inline(always)]
    fn rectified_dot(sums: Halves, weights: Halves) -> i32 {
        let [sums, weights] = must_cast::<_, [[int16x8_t; 4]; 2]>([sums, weights]);
        // SAFETY: NEON is part of the architecture.
        unsafe {
            let mut total = vdupq_n_s32(0);
            for (sums, weights) in sums.into_iter().zip(weights) {
                let rectified = vmaxq_s16(sums, vdupq_n_s16(0));
                total = vmlal_s16(total, vget_low_s16(rectified), vget_low_s16(weights));
                total = vmlal_high_s16(total, rectified, weights);
            }
            vaddvq_s32(total)
        }
    }

    #[inline(always)]
    fn nonzero(words: &[u32; LANES]) -> u16 {
        let bits: [uint32x4_t; 4] = must_cast(std::array::from_fn::<u32, LANES, _>(|n| 1 << n));
        // SAFETY: NEON is part of the architecture.
        unsafe {
            let mut all = vdupq_n_u32(0);
            for (words, bits) in must_cast::<_, [uint32x4_t; 4]>(*words).into_iter().zip(bits) {
                all = vorrq_u32(all, vandq_u32(vtstq_u32(words, words), bits));
            }
            vaddvq_u32(all) as u16
        }
    }
}
