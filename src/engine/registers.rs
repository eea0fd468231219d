//! Compiles a piece of floating-point work for each width of vector, and runs the widest that the processor has.

/// How much the processor can keep in its vector registers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Registers {
    Few,
    /// 32, of eight floats each.
    Many,
}

/// Does `work`, with whatever is inlined into it compiled for wider vectors where the processor has them.
/// Rust never reorders or fuses sums of floats, so the bits are the same either way.
#[inline(always)]
pub(crate) fn with_widest_vectors<T>(work: impl FnOnce(Registers) -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx512vl") {
        #[target_feature(enable = "avx512vl")]
        fn with_avx512<T>(work: impl FnOnce(Registers) -> T) -> T {
            work(Registers::Many)
        }
        // SAFETY: the processor has AVX-512.
        return unsafe { with_avx512(work) };
    }
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<T>(work: impl FnOnce(Registers) -> T) -> T {
            work(Registers::Few)
        }
        // SAFETY: the processor has AVX2.
        return unsafe { with_avx2(work) };
    }
    work(Registers::Few)
}
