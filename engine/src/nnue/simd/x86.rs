//! AVX2 and AVX-512. Their types are private, so only the functions that enable them can name them.

use std::arch::x86_64::*;

use bytemuck::must_cast;

use super::isa::{Block, Halves, Isa, Kernel, LANES};

struct Avx2;
struct Avx512;

pub(super) fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("popcnt")
        && is_x86_feature_detected!("bmi1")
}

/// As of Ice Lake and Zen 4. The CPUs before them that have AVX-512 slow their clock for it.
pub(super) fn has_avx512() -> bool {
    has_avx2()
        && is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512vl")
        && is_x86_feature_detected!("avx512vnni")
        && is_x86_feature_detected!("avx512vpopcntdq")
}

#[target_feature(enable = "avx2,popcnt,bmi1")]
pub(super) fn run_avx2<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx2>()
}

#[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vnni,avx512vpopcntdq,popcnt,bmi1")]
pub(super) fn run_avx512<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Avx512>()
}

impl Isa for Avx2 {
    type Sums = [__m256i; 2];

    #[inline(always)]
    fn add_products<const N: usize>(mut sums: Self::Sums, terms: [(u32, &Block); N]) -> Self::Sums {
        for (half, sum) in sums.iter_mut().enumerate() {
            // SAFETY: this is within `run_avx2`.
            unsafe {
                let mut products = _mm256_setzero_si256();
                for (word, &block) in terms {
                    let weights = must_cast::<Block, Self::Sums>(block)[half];
                    let pairs = _mm256_maddubs_epi16(_mm256_set1_epi32(word as i32), weights);
                    products = _mm256_add_epi16(products, pairs);
                }
                *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(products, _mm256_set1_epi16(1)));
            }
        }
        sums
    }

    #[inline(always)]
    fn rectified_dot(sums: Halves, weights: Halves) -> i32 {
        let [[a, b], [v, w]] = must_cast::<_, [[__m256i; 2]; 2]>([sums, weights]);
        // SAFETY: this is within `run_avx2`.
        unsafe {
            let first = _mm256_madd_epi16(_mm256_max_epi16(a, _mm256_setzero_si256()), v);
            let second = _mm256_madd_epi16(_mm256_max_epi16(b, _mm256_setzero_si256()), w);
            let [low, high] = must_cast::<_, [__m128i; 2]>(_mm256_add_epi32(first, second));
            let fours = _mm_add_epi32(low, high);
            let twos = _mm_add_epi32(fours, _mm_shuffle_epi32::<0b1110>(fours));
            _mm_cvtsi128_si32(_mm_add_epi32(twos, _mm_shuffle_epi32::<1>(twos)))
        }
    }

    #[inline(always)]
    fn nonzero(words: &[u32; LANES]) -> u16 {
        let mut bits = 0;
        for (half, words) in must_cast::<_, [__m256i; 2]>(*words).into_iter().enumerate() {
            // SAFETY: this is within `run_avx2`.
            let mask = unsafe {
                _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpgt_epi32(
                    words,
                    must_cast([0; 8]),
                )))
            };
            bits |= (mask as u16) << (8 * half);
        }
        bits
    }
}

impl Isa for Avx512 {
    type Sums = __m512i;

    #[inline(always)]
    fn add_products<const N: usize>(sums: Self::Sums, terms: [(u32, &Block); N]) -> Self::Sums {
        // SAFETY: this is within `run_avx512`.
        unsafe {
            // From zero, so that the next call need not wait for these multiplications.
            let mut products = _mm512_setzero_si512();
            for (word, &block) in terms {
                products =
                    _mm512_dpbusd_epi32(products, _mm512_set1_epi32(word as i32), must_cast(block));
            }
            _mm512_add_epi32(sums, products)
        }
    }

    #[inline(always)]
    fn rectified_dot(sums: Halves, weights: Halves) -> i32 {
        // SAFETY: this is within `run_avx512`.
        unsafe {
            let rectified = _mm512_max_epi16(must_cast(sums), _mm512_setzero_si512());
            _mm512_reduce_add_epi32(_mm512_madd_epi16(rectified, must_cast(weights)))
        }
    }

    #[inline(always)]
    fn nonzero(words: &[u32; LANES]) -> u16 {
        // The words have just been stored by halves, and one load of both would have to wait.
        let [low, high] = must_cast::<_, [__m256i; 2]>(*words);
        // SAFETY: this is within `run_avx512`.
        unsafe {
            u16::from_le_bytes([
                _mm256_test_epi32_mask(low, low),
                _mm256_test_epi32_mask(high, high),
            ])
        }
    }
}
