//! WebAssembly's 128-bit vectors.

use std::arch::wasm32::*;

use bytemuck::must_cast;

use super::isa::{Block, Halves, Isa, LANES};

pub(super) struct Simd128;

impl Isa for Simd128 {
    type Sums = [v128; 4];

    #[inline(always)]
    fn add_products<const N: usize>(mut sums: Self::Sums, terms: [(u32, &Block); N]) -> Self::Sums {
        for (word, &block) in terms {
            for (sum, weights) in sums.iter_mut().zip(must_cast::<_, Self::Sums>(block)) {
                *sum = i32x4_add(*sum, i32x4_dot_i16x8(u32x4_splat(word), weights));
            }
        }
        sums
    }

    #[inline(always)]
    fn rectified_dot(sums: Halves, weights: Halves) -> i32 {
        let [sums, weights] = must_cast::<_, [[v128; 4]; 2]>([sums, weights]);
        let dot = |n: usize| i32x4_dot_i16x8(i16x8_max(sums[n], i16x8_splat(0)), weights[n]);
        let fours = i32x4_add(i32x4_add(dot(0), dot(1)), i32x4_add(dot(2), dot(3)));
        let twos = i32x4_add(fours, i32x4_shuffle::<2, 3, 0, 1>(fours, fours));
        i32x4_extract_lane::<0>(twos).wrapping_add(i32x4_extract_lane::<1>(twos))
    }

    #[inline(always)]
    fn nonzero(words: &[u32; LANES]) -> u16 {
        // Narrowing saturates, so what is positive stays so.
        let [a, b, c, d]: [v128; 4] = must_cast(*words);
        let bytes = i8x16_narrow_i16x8(i16x8_narrow_i32x4(a, b), i16x8_narrow_i32x4(c, d));
        i8x16_bitmask(i8x16_gt(bytes, i8x16_splat(0)))
    }
}
