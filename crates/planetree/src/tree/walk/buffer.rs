//! A stack of numbers that takes a row's chosen lanes without a branch.

use std::mem::MaybeUninit;

use fearless_simd::{mask32x16, prelude::*, u32x16};

use crate::tree::hierarchy::WIDTH;

/// Starts uninitialised: zeroing it would cost a small query a fifth of its time.
///
/// Invariant: `len <= N`, and `items[..len]` are initialised.
pub struct Buffer<const N: usize> {
    items: [MaybeUninit<u32>; N],
    len: usize,
}

impl<const N: usize> Buffer<N> {
    #[inline(always)]
    pub const fn new() -> Self {
        Self { items: [const { MaybeUninit::uninit() }; N], len: 0 }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    #[expect(unsafe_code)]
    pub fn as_slice(&self) -> &[u32] {
        // SAFETY: the invariant. Each method that raises `len` first writes the items it adds.
        unsafe { std::slice::from_raw_parts(self.items.as_ptr().cast(), self.len) }
    }

    #[inline(always)]
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    #[inline(always)]
    pub fn push(&mut self, item: u32) {
        self.items[self.len].write(item);
        self.len += 1;
    }

    /// Adds the `chosen` of `values`, and returns how many. Needs room for a whole row.
    #[inline(always)]
    pub fn push_chosen<S: Simd>(
        &mut self,
        simd: S,
        values: u32x16<S>,
        chosen: mask32x16<S>,
    ) -> usize {
        let row = &mut self.items[self.len..][..WIDTH];
        let (values, chosen) = (values.split(), simd.split_mask32x16(chosen));
        let mut count = 0;
        for (values, chosen) in [(values.0, chosen.0), (values.1, chosen.1)] {
            row[count..][..8]
                .copy_from_slice(&values.compress(chosen).to_array().map(MaybeUninit::new));
            count += (chosen.to_bitmask() as u8).count_ones() as usize;
        }
        self.len += count;
        count
    }

    /// Adds `value` `count` times, at most a row. Needs room for a whole row.
    #[inline(always)]
    pub fn push_repeated(&mut self, value: u32, count: usize) {
        self.items[self.len..][..WIDTH].fill(MaybeUninit::new(value));
        self.len += count.min(WIDTH);
    }
}
