//! The arithmetic of inference, once for each instruction set.
//!
//! All sums are of integers and wrap, so their order does not matter and every path agrees.

#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
mod layout;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(target_feature = "simd128")]
mod wasm;

use std::fmt;
use std::str::FromStr;

pub(super) use self::layout::{Narrow, Row};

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
