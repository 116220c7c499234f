//! Plain Rust, for any CPU.

use super::isa::{Block, GROUP, Halves, Isa, Kernel, LANES, Small};

struct Portable;

#[inline(never)]
pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<Portable>()
}

impl Isa for Portable {
    type Sums = [i32; LANES];

    #[inline(always)]
    fn add_products<const N: usize>(mut sums: Self::Sums, terms: [(u32, &Block); N]) -> Self::Sums {
        for (word, block) in terms {
            let inputs: [Small; GROUP] = bytemuck::must_cast(word);
            for (sum, weights) in sums.iter_mut().zip(block.0) {
                let products =
                    inputs.iter().zip(weights).map(|(&x, w)| i32::from(x) * i32::from(w));
                *sum = products.fold(*sum, i32::wrapping_add);
            }
        }
        sums
    }

    #[inline(always)]
    fn rectified_dot(sums: Halves, weights: Halves) -> i32 {
        let products =
            sums.into_iter().zip(weights).map(|(x, w)| i32::from(x.max(0)) * i32::from(w));
        products.fold(0, i32::wrapping_add)
    }

    #[inline(always)]
    fn nonzero(words: &[u32; LANES]) -> u16 {
        words.iter().rev().fold(0, |bits, &word| bits << 1 | u16::from(word != 0))
    }
}
