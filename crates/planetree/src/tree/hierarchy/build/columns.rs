//! The builder's working memory: boxes as one column for each bound, and passes over them.

use fearless_simd::{f32x16, prelude::*};

use crate::Vector;
use crate::tree::hierarchy::{Bounds, ENTRY, Lanes, Node, WIDTH, lane_numbers};

/// Boxes handled at once: as many as fit a register. No result depends on it.
const fn block<S: Simd>() -> usize {
    S::f32s::LEN
}

/// Passes read and write whole blocks, so they may run this far past the end of a span.
const PADDING: usize = WIDTH;

/// Some consecutive boxes.
#[derive(Clone, Copy)]
pub struct Span {
    pub start: usize,
    pub len: usize,
}

/// A stack of spans. Only the top one is worked on, so whatever lies past its end is free.
#[derive(Default)]
pub struct Columns {
    numbers: Vec<f32>,
    /// The length of a column.
    stride: usize,
    /// How many boxes that is enough to build from.
    capacity: usize,
    len: usize,
}

/// The columns, cut apart. They are equally long, so one bounds check serves them all.
struct Parts<'a> {
    /// What the top span is being sorted by, padded with infinity to whole blocks.
    keys: &'a mut [f32],
    /// The bits of the children, then the minimum and maximum on each axis. 2D leaves two empty.
    boxes: [&'a mut [f32]; 7],
}

const fn box_columns<V: Vector>() -> usize {
    1 + 2 * V::DIM
}

impl Parts<'_> {
    #[inline(always)]
    fn min(&self, axis: usize) -> &[f32] {
        self.boxes[1 + 2 * axis]
    }

    #[inline(always)]
    fn max(&self, axis: usize) -> &[f32] {
        self.boxes[2 + 2 * axis]
    }

    /// Twice the centres of a block.
    #[inline(always)]
    fn centres<S: Simd>(&self, simd: S, axis: usize, at: usize) -> S::f32s {
        load(simd, self.min(axis), at) + load(simd, self.max(axis), at)
    }
}

/// What a pivot does to the keys.
#[derive(Clone, Copy)]
pub struct Tally {
    /// How many are below it.
    pub below: usize,
    /// The greatest of those.
    pub last_below: f32,
    /// The least of the others.
    pub first_above: f32,
}

/// Tallies the blocks of keys that `keys_at` gives.
#[inline(always)]
fn tally<S: Simd>(
    simd: S,
    len: usize,
    pivot: f32,
    mut keys_at: impl FnMut(usize) -> S::f32s,
) -> Tally {
    let infinity = S::f32s::splat(simd, f32::INFINITY);
    let (mut below, mut last, mut first) = (S::i32s::splat(simd, 0), -infinity, infinity);
    for at in blocks::<S>(len) {
        let keys = keys_at(at);
        let is_below = keys.simd_lt(pivot);
        below -= is_below.to_vector();
        last = last.max(is_below.select(keys, -infinity));
        first = first.min(is_below.select(infinity, keys));
    }
    Tally {
        below: below.reduce_sum() as usize,
        last_below: last.reduce_max(),
        first_above: first.reduce_min(),
    }
}

/// The starts of the blocks of `len` boxes.
#[inline(always)]
fn blocks<S: Simd>(len: usize) -> impl Iterator<Item = usize> {
    (0..len.div_ceil(block::<S>())).map(|number| number * block::<S>())
}

#[inline(always)]
fn load<S: Simd>(simd: S, column: &[f32], at: usize) -> S::f32s {
    S::f32s::from_slice(simd, &column[at..at + block::<S>()])
}

/// Writes the chosen values at `at`, and rubbish after them.
#[inline(always)]
fn store_chosen<S: Simd>(column: &mut [f32], at: usize, values: S::f32s, chosen: S::mask32s) {
    values.compress(chosen).store_slice(&mut column[at..at + block::<S>()]);
}

/// The lanes of a block that hold one of `remaining` boxes.
#[inline(always)]
fn within<S: Simd>(simd: S, remaining: usize) -> S::mask32s {
    S::i32s::from_fn(simd, |lane| lane as i32).simd_lt(remaining as i32)
}

/// Writes a block of keys, padded past `len`, and returns it.
#[inline(always)]
fn store_keys<S: Simd>(
    simd: S,
    keys: &mut [f32],
    at: usize,
    len: usize,
    values: S::f32s,
) -> S::f32s {
    let padded = within(simd, len - at).select(values, S::f32s::splat(simd, f32::INFINITY));
    padded.store_slice(&mut keys[at..at + block::<S>()]);
    padded
}

impl Columns {
    pub const fn new() -> Self {
        Self { numbers: Vec::new(), stride: 0, capacity: 0, len: 0 }
    }

    /// Empties the columns, and makes room to build from `capacity` boxes.
    pub fn reset<V: Vector>(&mut self, capacity: usize) {
        // Each span on the stack is at most half as long as the one below it. An odd number of
        // cache lines keeps the columns from competing for the same sets.
        let room = 2 * capacity + PADDING * (capacity.max(1).ilog2() as usize + 3);
        (self.stride, self.capacity, self.len) = (room.next_multiple_of(32) + 16, capacity, 0);
        let total = self.stride * (1 + box_columns::<V>());
        if self.numbers.len() < total {
            self.numbers = vec![0.0; total];
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    fn parts<V: Vector>(&mut self) -> Parts<'_> {
        let stride = self.stride;
        let (keys, mut rest) = self.numbers.split_at_mut(stride);
        let mut next = |column| {
            let len = if column < box_columns::<V>() { stride } else { 0 };
            let (column, others) = std::mem::take(&mut rest).split_at_mut(len);
            rest = others;
            column
        };
        Parts { keys, boxes: [next(0), next(1), next(2), next(3), next(4), next(5), next(6)] }
    }

    pub fn get<V: Vector>(&self, position: usize) -> (u32, Bounds<V>) {
        let number = |column| self.numbers[(1 + column) * self.stride + position];
        let (min, max) =
            (V::array(|axis| number(1 + 2 * axis)), V::array(|axis| number(2 + 2 * axis)));
        (number(0).to_bits() & !ENTRY, Bounds { min, max })
    }

    #[inline(always)]
    pub fn set<V: Vector>(&mut self, position: usize, entry: u32, bounds: Bounds<V>) {
        let (stride, numbers) = (self.stride, &mut self.numbers[self.stride + position..]);
        numbers[0] = f32::from_bits(entry | ENTRY);
        for axis in 0..V::DIM {
            numbers[(1 + 2 * axis) * stride] = bounds.min[axis];
            numbers[(2 + 2 * axis) * stride] = bounds.max[axis];
        }
    }

    #[inline(always)]
    pub fn push<V: Vector>(&mut self, entry: u32, bounds: Bounds<V>) {
        if self.len == self.capacity {
            *self = self.copy_of::<V>(Span { start: 0, len: self.len }, self.len * 2 + 64);
        }
        self.set(self.len, entry, bounds);
        self.len += 1;
    }

    /// New columns that hold a copy of `span`.
    #[cold]
    pub fn copy_of<V: Vector>(&mut self, span: Span, capacity: usize) -> Self {
        let mut copy = Self::new();
        copy.reset::<V>(capacity);
        let pairs = copy.parts::<V>().boxes.into_iter().zip(self.parts::<V>().boxes);
        for (to, from) in pairs.take(box_columns::<V>()) {
            to[..span.len].copy_from_slice(&from[span.start..][..span.len]);
        }
        copy.len = span.len;
        copy
    }

    /// There must be room for them.
    #[inline(always)]
    pub fn push_lanes<S: Simd, V: Vector>(&mut self, simd: S, node: &Node<V>, lanes: Lanes) {
        let start = self.len;
        let mut parts = self.parts::<V>();
        let children = node.children.map(f32::from_bits);
        for at in blocks::<S>(WIDTH) {
            let chosen = S::mask32s::from_bitmask(simd, u64::from(lanes.0 >> at));
            let to = start + Lanes(lanes.0 & Lanes::first(at).0).len();
            for (index, column) in parts.boxes[..box_columns::<V>()].iter_mut().enumerate() {
                let row = match index {
                    0 => &children,
                    _ => &node.sides[(index - 1) % 2][(index - 1) / 2],
                };
                store_chosen::<S>(column, to, load(simd, row, at), chosen);
            }
        }
        self.len += lanes.len();
    }

    /// Makes `node` a leaf that holds the boxes of `span`.
    #[inline(always)]
    pub fn write_leaf<S: Simd, V: Vector>(&mut self, simd: S, span: Span, node: &mut Node<V>) {
        let (parts, used) = (self.parts::<V>(), Lanes::first(span.len).mask(simd));
        let (range, infinity) =
            (span.start..span.start + WIDTH, f32x16::splat(simd, f32::INFINITY));
        node.children = f32x16::from_slice(simd, &parts.boxes[0][range.clone()]).to_bits().into();
        for axis in 0..V::DIM {
            let min = f32x16::from_slice(simd, &parts.min(axis)[range.clone()]);
            let max = f32x16::from_slice(simd, &parts.max(axis)[range.clone()]);
            node.sides[0][axis] = used.select(min, infinity).into();
            node.sides[1][axis] = used.select(max, -infinity).into();
        }
    }

    /// The box around twice the centres.
    #[inline(always)]
    pub fn centres<S: Simd, V: Vector>(&mut self, simd: S, span: Span) -> Bounds<V> {
        let parts = self.parts::<V>();
        let last = (span.len - 1) / block::<S>() * block::<S>();
        let (live, infinity) = (within(simd, span.len - last), S::f32s::splat(simd, f32::INFINITY));
        let (mut low, mut high) = ([infinity; 3], [-infinity; 3]);
        for axis in 0..V::DIM {
            let centres = parts.centres(simd, axis, span.start + last);
            (low[axis], high[axis]) =
                (live.select(centres, infinity), live.select(centres, -infinity));
        }
        for at in blocks::<S>(last) {
            for axis in 0..V::DIM {
                let centres = parts.centres(simd, axis, span.start + at);
                (low[axis], high[axis]) = (low[axis].min(centres), high[axis].max(centres));
            }
        }
        let mut centres = Bounds::<V>::empty();
        for axis in 0..V::DIM {
            (centres.min[axis], centres.max[axis]) =
                (low[axis].reduce_min(), high[axis].reduce_max());
        }
        centres
    }

    /// Makes twice the centre on `axis` the key, and tallies it.
    #[inline(always)]
    pub fn key_by_centre<S: Simd>(
        &mut self,
        simd: S,
        span: Span,
        axis: usize,
        pivot: f32,
    ) -> Tally {
        let (keys, boxes) = self.numbers.split_at_mut(self.stride);
        let (min, max) = boxes[(1 + 2 * axis) * self.stride + span.start..].split_at(self.stride);
        tally(
            simd,
            span.len,
            pivot,
            #[inline(always)]
            |at| store_keys(simd, keys, at, span.len, load(simd, min, at) + load(simd, max, at)),
        )
    }

    /// Makes the longest side the key, and returns its mean and its maximum.
    #[inline(always)]
    pub fn key_by_size<S: Simd, V: Vector>(&mut self, simd: S, span: Span) -> (f32, f32) {
        // Whole rows on every machine, as the rounding of a sum depends on its order.
        let (parts, zero) = (self.parts::<V>(), f32x16::splat(simd, 0.0));
        let (mut sum, mut most) = (zero, zero);
        for at in (0..span.len).step_by(WIDTH) {
            let (row, mut size) = (span.start + at..span.start + at + WIDTH, zero);
            for axis in 0..V::DIM {
                let min = f32x16::from_slice(simd, &parts.min(axis)[row.clone()]);
                size = size.max(f32x16::from_slice(simd, &parts.max(axis)[row.clone()]) - min);
            }
            let live = lane_numbers(simd).simd_lt((span.len - at) as u32);
            live.select(size, zero + f32::INFINITY).store_slice(&mut parts.keys[at..at + WIDTH]);
            let size = live.select(size, zero);
            (sum, most) = (sum + size, most.max(size));
        }
        (sum.reduce_sum() / span.len as f32, most.reduce_max())
    }

    #[inline(always)]
    pub fn keys(&self, len: usize) -> &[f32] {
        &self.numbers[..len]
    }

    #[inline(always)]
    pub fn tally<S: Simd>(&self, simd: S, len: usize, pivot: f32) -> Tally {
        tally(
            simd,
            len,
            pivot,
            #[inline(always)]
            |at| load(simd, &self.numbers, at),
        )
    }

    /// The key that `rank` others come before.
    #[cold]
    pub fn key_at_rank(&mut self, len: usize, rank: usize) -> f32 {
        let spare = len.next_multiple_of(WIDTH);
        self.numbers.copy_within(..len, spare);
        *self.numbers[spare..][..len].select_nth_unstable_by(rank, f32::total_cmp).1
    }

    /// Puts the first `count` keys that equal `pivot` below it.
    #[inline(always)]
    pub fn lower_ties<S: Simd>(&mut self, simd: S, len: usize, pivot: f32, mut count: usize) {
        for at in blocks::<S>(len) {
            let mut ties = load(simd, &self.numbers, at).simd_eq(pivot).to_bitmask();
            while ties != 0 && count > 0 {
                self.numbers[at + ties.trailing_zeros() as usize] = f32::NEG_INFINITY;
                (ties, count) = (ties & (ties - 1), count - 1);
            }
        }
    }

    /// Separates the `below` boxes whose key is below `pivot` from the others, keeping their order.
    /// The fewer become the new top span. Returns the span below the pivot and the span above it.
    #[inline(always)]
    pub fn partition<S: Simd, V: Vector>(
        &mut self,
        simd: S,
        span: Span,
        pivot: f32,
        below: usize,
    ) -> [Span; 2] {
        let lower_moves = below * 2 < span.len;
        let flip = S::mask32s::splat(simd, lower_moves);
        let top = span.start + span.len + PADDING;
        let (mut kept, mut moved) = (span.start, top);
        let Parts { keys, mut boxes } = self.parts::<V>();
        for at in blocks::<S>(span.len) {
            let live = within(simd, span.len - at);
            let stays = (load(simd, keys, at).simd_lt(pivot) ^ flip) & live;
            let leaves = live ^ stays;
            for column in &mut boxes[..box_columns::<V>()] {
                let values = load(simd, column, span.start + at);
                store_chosen::<S>(column, kept, values, stays);
                store_chosen::<S>(column, moved, values, leaves);
            }
            kept += stays.to_bitmask().count_ones() as usize;
            moved += leaves.to_bitmask().count_ones() as usize;
        }
        let kept = Span { start: span.start, len: kept - span.start };
        let moved = Span { start: top, len: moved - top };
        if lower_moves { [moved, kept] } else { [kept, moved] }
    }
}
