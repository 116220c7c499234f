//! The arithmetic of inference, once for each instruction set.
//!
//! All sums are of integers and wrap, so their order does not matter and every path agrees.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(target_feature = "simd128")]
mod wasm;

use std::fmt;
use std::str::FromStr;

use super::{Layer, Shape};

/// The places of the set bits of each byte, one to a byte.
#[cfg(any(target_arch = "x86_64", target_feature = "simd128"))]
static SET_BITS: [u64; 256] = {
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
pub(super) struct Row(pub(super) [i16; Shape::WIDTH]);

impl Row {
    pub(super) const ZERO: Self = Self([0; Shape::WIDTH]);
}

/// The weights from four adjacent inputs to each output. Most inputs are zero, and four zeros in
/// a row let a whole block be skipped.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Block([[i8; 4]; Shape::HIDDEN]);

#[derive(Clone)]
struct Hidden {
    blocks: Vec<Block>,
    biases: [i32; Shape::HIDDEN],
    /// Whether no two neighbouring weights add up to more than 129 either way, as in most nets.
    /// Twice their products with any inputs then fit in 16 bits.
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    is_mild: bool,
    #[cfg(target_feature = "simd128")]
    pairs: Vec<wasm::Pair>,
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
            pairs: wasm::pairs(layer),
        }
    }
}

/// Dense layers with 8-bit weights.
#[derive(Clone)]
pub(super) struct Narrow {
    first: Hidden,
    later: Vec<Hidden>,
    output: [i8; Shape::HIDDEN],
    output_bias: i32,
}

impl Narrow {
    /// `None` if a weight is too wide.
    pub(super) fn new(dense: &[Layer]) -> Option<Self> {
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

/// An instruction set that this CPU has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd(Path);

/// Invariant: a `Simd` holds only a path that [`Simd::available`] found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Path {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "aarch64")]
    Neon,
    #[cfg(target_feature = "simd128")]
    Simd128,
}

macro_rules! dispatch {
    ($simd:expr, $kernel:ident($($argument:expr),*)) => {
        match $simd.0 {
            Path::Portable => portable::$kernel($($argument),*),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the CPU has AVX2, by the invariant of `Path`.
            Path::Avx2 => unsafe { avx2::$kernel($($argument),*) },
            #[cfg(target_arch = "aarch64")]
            #[allow(unused_unsafe, reason = "some of its kernels are the portable ones")]
            // SAFETY: the CPU has NEON, by the invariant of `Path`.
            Path::Neon => unsafe { neon::$kernel($($argument),*) },
            #[cfg(target_feature = "simd128")]
            Path::Simd128 => wasm::$kernel($($argument),*),
        }
    };
}

impl Simd {
    /// Every path that this CPU can run, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [
            Some(Path::Portable),
            #[cfg(target_arch = "x86_64")]
            (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt"))
                .then_some(Path::Avx2),
            #[cfg(target_arch = "aarch64")]
            std::arch::is_aarch64_feature_detected!("neon").then_some(Path::Neon),
            #[cfg(target_feature = "simd128")]
            Some(Path::Simd128),
        ]
        .into_iter()
        .flatten()
        .map(Self)
    }

    /// The fastest path that this CPU can run.
    pub fn best() -> Self {
        Self::available().last().expect("the portable path runs anywhere")
    }

    #[inline]
    pub(super) fn sum(self, sums: &mut Row, rows: &[&Row]) {
        dispatch!(self, sum(sums, rows))
    }

    #[inline]
    pub(super) fn replace<const N: usize>(
        self,
        sums: &mut Row,
        before: &Row,
        rows: [(&Row, &Row); N],
    ) {
        dispatch!(self, replace(sums, before, rows))
    }

    #[inline]
    pub(super) fn propagate(self, views: &[&Row], layers: &Narrow) -> i32 {
        dispatch!(self, propagate(views, layers))
    }
}

/// Text that names no code path that this CPU can run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this CPU has no code path {0:?}; try portable or {best}", best = Simd::best())]
pub struct ParseSimdError(String);

impl FromStr for Simd {
    type Err = ParseSimdError;

    fn from_str(text: &str) -> Result<Self, ParseSimdError> {
        let named = Self::available().find(|simd| simd.to_string() == text);
        named.ok_or_else(|| ParseSimdError(text.into()))
    }
}

impl fmt::Display for Simd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{:?}", self.0).to_lowercase())
    }
}
