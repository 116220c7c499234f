//! What an instruction set has to supply.

use bytemuck::{Pod, Zeroable};

/// A hidden layer's input, from 0 to 127, or its weight. WebAssembly multiplies nothing narrower
/// than 16 bits.
#[cfg(not(target_feature = "simd128"))]
pub(in crate::nnue) type Small = i8;
#[cfg(target_feature = "simd128")]
pub(in crate::nnue) type Small = i16;

/// How many adjacent inputs make a 32-bit *word*. A word of zeros is skipped whole.
pub(in crate::nnue) const GROUP: usize = 4 / size_of::<Small>();

/// How many sums, or words, the primitives take at once.
pub(in crate::nnue) const LANES: usize = 16;

/// The weights from one word of inputs to each of sixteen outputs.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Block(pub(in crate::nnue) [[Small; GROUP]; LANES]);

/// The 16-bit halves of as many words.
pub(crate) type Halves = [i16; 2 * LANES];

/// The primitives that a compiler does not find by itself. It vectorises the rest of a [`Kernel`].
pub(crate) trait Isa {
    /// Sixteen 32-bit sums, in registers.
    type Sums: Pod;

    /// Adds to each sum the dot products of `N` words with that sum's weights. `N` is 1, or 2 if no
    /// two neighbouring weights add up to more than 129 either way, so that 16 bits hold the total.
    fn add_products<const N: usize>(sums: Self::Sums, terms: [(u32, &Block); N]) -> Self::Sums;

    /// The dot product of `weights` with those of `sums` that are positive.
    fn rectified_dot(sums: Halves, weights: Halves) -> i32;

    /// A bit for each word that is not zero.
    fn nonzero(words: &[u32; LANES]) -> u16;
}

/// Work that is compiled once for each instruction set. All that it calls must be inlined.
pub(crate) trait Kernel {
    type Output;

    fn run<I: Isa>(self) -> Self::Output;
}
