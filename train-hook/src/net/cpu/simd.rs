//! Compiling a kernel once for each instruction set.

use bytemuck::{Pod, Zeroable};

pub(super) const SIDE: usize = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Line(pub(super) [f32; SIDE]);

impl Line {
    #[inline(always)]
    pub(super) fn add(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(sum, value)| *sum += value);
    }
}

/// Defines a function whose body, plain Rust over fixed-size arrays, is compiled for AVX-512, for
/// AVX2 and for any CPU, and which runs the best of these that the CPU has.
///
/// The body sees that instruction set as the type `Isa`, which is a [`Multiplier`], and `ROWS`, how
/// many lines it can keep in registers.
macro_rules! kernel {
    ($(#[$meta:meta])* $vis:vis fn $name:ident($($argument:ident: $type:ty),* $(,)?) $body:block) => {
        $(#[$meta])*
        #[allow(unsafe_code)]
        $vis fn $name($($argument: $type),*) {
            use $crate::net::cpu::simd;

            #[inline(always)]
            #[allow(clippy::extra_unused_type_parameters)]
            fn body<Isa: simd::Multiplier, const ROWS: usize>($($argument: $type),*) $body

            #[cfg(target_arch = "x86_64")]
            {
                #[target_feature(enable = "avx512f,avx512bw")]
                fn avx512($($argument: $type),*) {
                    body::<simd::x86::Avx512, 8>($($argument),*)
                }

                #[target_feature(enable = "avx2,fma")]
                fn avx2($($argument: $type),*) {
                    body::<simd::x86::Avx2, 2>($($argument),*)
                }

                if is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw") {
                    // SAFETY: the features have just been detected.
                    return unsafe { avx512($($argument),*) };
                }
                if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
                    // SAFETY: the features have just been detected.
                    return unsafe { avx2($($argument),*) };
                }
            }
            body::<simd::Portable, 2>($($argument),*)
        }
    };
}

pub(super) use kernel;

/// Asks for `value` to be brought into the nearest cache, if this kind of CPU can be asked.
#[inline(always)]
#[allow(unsafe_code)]
pub(super) fn prefetch<T>(value: *const T) {
    for _line in (0..size_of::<T>()).step_by(64).map(|at| value.wrapping_byte_add(at)) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 CPU has SSE, and a prefetch of any address is harmless.
        unsafe {
            std::arch::x86_64::_mm_prefetch(_line.cast(), std::arch::x86_64::_MM_HINT_T0);
        }
    }
}

/// The step of a matrix product. It is spelt out for each instruction set, because an optimiser
/// that is left to itself may vectorise the product across the rows, which is ten times as slow.
pub(super) trait Multiplier {
    /// `sum += factor · line`
    fn add_scaled(sum: &mut Line, factor: f32, line: &Line);
}

pub(super) struct Portable;

impl Multiplier for Portable {
    #[inline(always)]
    fn add_scaled(sum: &mut Line, factor: f32, line: &Line) {
        for (sum, &value) in sum.0.iter_mut().zip(&line.0) {
            let is_fused = cfg!(target_arch = "aarch64");
            *sum = if is_fused { factor.mul_add(value, *sum) } else { factor * value + *sum };
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
pub(super) mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::must_cast;

    use super::{Line, Multiplier};

    macro_rules! multiplier {
        ($name:ident, $vectors:ty, $splat:ident, $multiply_add:ident) => {
            pub struct $name;

            impl Multiplier for $name {
                #[inline(always)]
                fn add_scaled(sum: &mut Line, factor: f32, line: &Line) {
                    let mut sums: $vectors = must_cast(*sum);
                    for (sum, values) in sums.iter_mut().zip(must_cast::<_, $vectors>(*line)) {
                        // SAFETY: only `kernel!` names this type, once it has detected the features.
                        *sum = unsafe { $multiply_add($splat(factor), values, *sum) };
                    }
                    *sum = must_cast(sums);
                }
            }
        };
    }

    multiplier!(Avx512, [__m512; 2], _mm512_set1_ps, _mm512_fmadd_ps);
    multiplier!(Avx2, [__m256; 4], _mm256_set1_ps, _mm256_fmadd_ps);
}
