//! Weights and sums as the instruction sets want them.

use crate::{Layer, Shape};

/// The places of the set bits of each byte, one to a byte.
#[cfg(any(target_arch = "x86_64", target_feature = "simd128"))]
pub(super) static SET_BITS: [u64; 256] = {
    let mut table = [0; 256];
    let mut byte = 1_usize;
    while byte < 256 {
        table[byte] = table[byte & (byte - 1)] << 8 | byte.trailing_zeros() as u64;
        byte += 1;
    }
    table
};

/// A feature's weights, or a view's sums.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(in crate::nnue) struct Row(pub(in crate::nnue) [i16; Shape::WIDTH]);

impl Row {
    pub(in crate::nnue) const ZERO: Self = Self([0; Shape::WIDTH]);
}

/// The weights from four adjacent inputs to each output. Most inputs are zero, and four zeros in
/// a row let a whole block be skipped.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Block(pub(super) [[i8; 4]; Shape::HIDDEN]);

/// The weights from two adjacent inputs to each output, at 16 bits.
#[cfg(target_feature = "simd128")]
#[derive(Clone, Copy)]
pub(super) struct Pair(pub(super) [std::arch::wasm32::v128; 8]);

#[cfg(target_feature = "simd128")]
impl Pair {
    fn new(layer: &Layer, first: usize) -> Self {
        let inputs = layer.weights.len() / Shape::HIDDEN;
        let weights = std::array::from_fn(|n| layer.weights[n / 2 * inputs + first + n % 2]);
        // SAFETY: both types are 128 bytes of plain integers.
        Self(unsafe { std::mem::transmute::<[i16; 64], [std::arch::wasm32::v128; 8]>(weights) })
    }
}

#[derive(Clone)]
pub(super) struct Hidden {
    pub(super) blocks: Vec<Block>,
    pub(super) biases: [i32; Shape::HIDDEN],
    /// Whether no two neighbouring weights add up to more than 129 either way, as in most nets.
    /// Twice their products with any inputs then fit in 16 bits.
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    pub(super) is_mild: bool,
    #[cfg(target_feature = "simd128")]
    pub(super) pairs: Vec<Pair>,
}

impl Hidden {
    fn new(layer: &Layer) -> Self {
        let inputs = layer.weights.len() / Shape::HIDDEN;
        let weight = |output: usize, input: usize| layer.weights[output * inputs + input] as i8;
        let block = |first| {
            Block(std::array::from_fn(|output| std::array::from_fn(|n| weight(output, first + n))))
        };
        Self {
            blocks: (0..inputs).step_by(4).map(block).collect(),
            biases: std::array::from_fn(|output| layer.biases[output]),
            is_mild: layer.weights.as_chunks().0.iter().all(|[a, b]| (a + b).abs() <= 129),
            #[cfg(target_feature = "simd128")]
            pairs: (0..inputs).step_by(2).map(|first| Pair::new(layer, first)).collect(),
        }
    }
}

/// Dense layers with 8-bit weights.
#[derive(Clone)]
pub(in crate::nnue) struct Narrow {
    pub(super) first: Hidden,
    pub(super) later: Vec<Hidden>,
    pub(super) output: [i8; Shape::HIDDEN],
    pub(super) output_bias: i32,
}

impl Narrow {
    /// `None` if a weight is too wide.
    pub(in crate::nnue) fn new(dense: &[Layer]) -> Option<Self> {
        let [first, later @ .., output] = dense else { return None };
        let mut weights = dense.iter().flat_map(|layer| &layer.weights);
        weights.all(|&weight| i8::try_from(weight).is_ok()).then(|| Self {
            first: Hidden::new(first),
            later: later.iter().map(Hidden::new).collect(),
            output: std::array::from_fn(|n| output.weights[n] as i8),
            output_bias: output.biases[0],
        })
    }
}
