//! AVX2.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::layout::{Block, Hidden, Narrow, Row, SET_BITS};
use super::portable;

/// The 32 sums of a hidden layer.
type Sums = [__m256i; 4];

#[target_feature(enable = "avx2")]
pub(super) fn sum(sums: &mut Row, rows: &[&Row]) {
    portable::sum(sums, rows);
}

#[target_feature(enable = "avx2")]
pub(super) fn replace<const N: usize>(sums: &mut Row, before: &Row, rows: [(&Row, &Row); N]) {
    portable::replace(sums, before, rows);
}

#[target_feature(enable = "avx2,popcnt")]
pub(super) fn propagate(views: &[&Row], layers: &Narrow) -> i32 {
    let mut sums = biases(&layers.first);
    for (view, blocks) in views.iter().zip(layers.first.blocks.as_chunks().0) {
        add_view(&mut sums, view, blocks, layers.first.is_mild);
    }
    let mut inputs = activate(sums);
    for layer in &layers.later {
        sums = biases(layer);
        for (&four, block) in fours(inputs).iter().zip(&layer.blocks[..8]) {
            add_blocks(&mut sums, [(four, block)]);
        }
        inputs = activate(sums);
    }
    // SAFETY: both types are 32 bytes of plain integers.
    let weights = unsafe { transmute::<[i8; 32], __m256i>(layers.output) };
    fours(widen(_mm256_maddubs_epi16(inputs, weights)))
        .into_iter()
        .fold(layers.output_bias, i32::wrapping_add)
}

/// Clips a view's sums, lists the fours that are not all zero without a branch, and adds those.
#[inline]
#[target_feature(enable = "avx2,popcnt")]
fn add_view(sums: &mut Sums, view: &Row, blocks: &[Block; 64], is_mild: bool) {
    // SAFETY: a row is 512 bytes of plain integers, aligned to 64.
    let view = unsafe { &*std::ptr::from_ref(view).cast::<[[__m256i; 2]; 8]>() };
    let mut inputs = [[0; 8]; 8];
    let (mut active, mut count) = ([0_u8; 64 + 8], 0);
    for (n, &[low, high]) in view.iter().enumerate() {
        // Packing works within 128-bit lanes, and the permutation puts them back in order.
        let bytes = _mm256_permute4x64_epi64::<0b11_01_10_00>(pack_and_clip(low, high));
        inputs[n] = fours(bytes);
        let nonzero = _mm256_cmpgt_epi32(bytes, _mm256_setzero_si256());
        let mask = _mm256_movemask_ps(_mm256_castsi256_ps(nonzero)) as u8;
        let places = SET_BITS[usize::from(mask)] + n as u64 * 0x0808_0808_0808_0808;
        active[count..count + 8].copy_from_slice(&places.to_le_bytes());
        count += mask.count_ones() as usize;
    }
    let at = |place: u8| {
        let place = usize::from(place) % 64;
        (inputs.as_flattened()[place], &blocks[place])
    };
    let (pairs, singles) =
        if is_mild { active[..count].as_chunks() } else { (&[][..], &active[..count]) };
    for &[first, second] in pairs {
        add_blocks(sums, [at(first), at(second)]);
    }
    for &place in singles {
        add_blocks(sums, [at(place)]);
    }
}

/// Adds the products of some fours with their blocks. They are summed in 16 bits first, which
/// holds those of one block, since inputs are at most 127, or those of two mild ones.
#[inline]
#[target_feature(enable = "avx2")]
fn add_blocks<const N: usize>(sums: &mut Sums, terms: [(i32, &Block); N]) {
    for (quarter, sum) in sums.iter_mut().enumerate() {
        let mut products = _mm256_setzero_si256();
        for (four, block) in terms {
            // SAFETY: both types are 128 bytes of plain integers.
            let weights = unsafe { transmute::<Block, [__m256i; 4]>(*block) }[quarter];
            products =
                _mm256_add_epi16(products, _mm256_maddubs_epi16(_mm256_set1_epi32(four), weights));
        }
        *sum = _mm256_add_epi32(*sum, widen(products));
    }
}

/// Adds neighbouring 16-bit sums into 32 bits.
#[inline]
#[target_feature(enable = "avx2")]
fn widen(products: __m256i) -> __m256i {
    _mm256_madd_epi16(products, _mm256_set1_epi16(1))
}

#[inline]
#[target_feature(enable = "avx2")]
fn activate([a, b, c, d]: Sums) -> __m256i {
    let narrow = |x, y| _mm256_packs_epi32(_mm256_srai_epi32::<6>(x), _mm256_srai_epi32::<6>(y));
    let in_order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    _mm256_permutevar8x32_epi32(pack_and_clip(narrow(a, b), narrow(c, d)), in_order)
}

#[inline]
#[target_feature(enable = "avx2")]
fn pack_and_clip(low: __m256i, high: __m256i) -> __m256i {
    _mm256_max_epi8(_mm256_packs_epi16(low, high), _mm256_setzero_si256())
}

#[inline]
fn biases(layer: &Hidden) -> Sums {
    // SAFETY: both types are 128 bytes of plain integers.
    unsafe { transmute(layer.biases) }
}

#[inline]
fn fours(bytes: __m256i) -> [i32; 8] {
    // SAFETY: both types are 32 bytes of plain integers.
    unsafe { transmute(bytes) }
}
