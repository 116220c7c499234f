//! The few vector primitives of inference, once for each instruction set.
//!
//! All sums are of integers and wrap, so their order does not matter and every path agrees.

#![allow(unsafe_code)]

mod isa;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(target_feature = "simd128")]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::fmt;
use std::str::FromStr;

pub(super) use self::isa::{Block, GROUP, LANES, Small};
pub(crate) use self::isa::{Isa, Kernel};

/// An instruction set that this CPU has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Simd(Path);

/// Invariant: a `Simd` holds only a path that [`Simd::available`] found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Path {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "aarch64")]
    Neon,
    #[cfg(target_feature = "simd128")]
    Simd128,
}

impl Simd {
    /// Every path that this CPU can run, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [
            Some(Path::Portable),
            #[cfg(target_arch = "x86_64")]
            x86::has_avx2().then_some(Path::Avx2),
            #[cfg(target_arch = "x86_64")]
            x86::has_avx512().then_some(Path::Avx512),
            #[cfg(target_arch = "aarch64")]
            Some(Path::Neon),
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

    /// Runs `kernel`, compiled for this instruction set.
    #[inline]
    pub(crate) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self.0 {
            Path::Portable => portable::run(kernel),
            #[cfg(target_arch = "x86_64")]
            // SAFETY: the CPU has these features, by the invariant of `Path`.
            Path::Avx2 => unsafe { x86::run_avx2(kernel) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: likewise.
            Path::Avx512 => unsafe { x86::run_avx512(kernel) },
            #[cfg(target_arch = "aarch64")]
            Path::Neon => kernel.run::<neon::Neon>(),
            #[cfg(target_feature = "simd128")]
            Path::Simd128 => kernel.run::<wasm::Simd128>(),
        }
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
