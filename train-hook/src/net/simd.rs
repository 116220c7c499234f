//! Compiling a kernel once for each instruction set.

/// Defines a function whose body, plain Rust over fixed-size arrays, is compiled for AVX-512, for
/// AVX2 and for any CPU, and which runs the best of these that the CPU has.
///
/// The body sees `FUSED`, whether `mul_add` is one instruction, and `ROWS`, how many lines of 32
/// floats it can keep in registers.
macro_rules! kernel {
    ($(#[$meta:meta])* $vis:vis fn $name:ident($($argument:ident: $type:ty),* $(,)?) $body:block) => {
        $(#[$meta])*
        #[allow(unsafe_code)]
        $vis fn $name($($argument: $type),*) {
            #[inline(always)]
            fn body<const FUSED: bool, const ROWS: usize>($($argument: $type),*) $body

            #[cfg(target_arch = "x86_64")]
            {
                #[target_feature(enable = "avx512f,avx512bw")]
                fn avx512($($argument: $type),*) {
                    body::<true, 8>($($argument),*)
                }

                #[target_feature(enable = "avx2,fma")]
                fn avx2($($argument: $type),*) {
                    body::<true, 2>($($argument),*)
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
            body::<{ cfg!(target_arch = "aarch64") }, 2>($($argument),*)
        }
    };
}

pub(super) use kernel;
