//! Four numbers at a time.

use fearless_simd::{f64x4, prelude::*, u64x4};

/// Runs a kernel at the SIMD level that the program is compiled for. These kernels are too short
/// to pay for a choice at run time.
macro_rules! at_baseline {
    ($simd:ident => $kernel:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::baseline(), $simd => $kernel)
    };
}
pub(crate) use at_baseline;

/// Finite values with their lowest `bits` replaced by tags, so that one maximum finds the greatest
/// and says which it is. Values that differ only in those bits count as equal.
#[inline(always)]
pub(crate) fn tagged<S: Simd>(values: f64x4<S>, tags: [u64; 4], bits: u64) -> f64x4<S> {
    let high: u64x4<S> = values.bitcast::<u64x4<S>>() & !bits;
    (high | u64x4::simd_from(values.simd, tags)).bitcast()
}

#[inline(always)]
pub(crate) fn greatest_tag<S: Simd>(tagged: f64x4<S>, bits: u64) -> usize {
    (tagged.reduce_max().to_bits() & bits) as usize
}
