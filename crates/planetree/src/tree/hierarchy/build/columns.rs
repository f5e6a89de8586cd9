//! The builder's working memory: boxes as one column for each bound, and passes over them.

use fearless_simd::{f32x8, f32x16, i32x8, mask32x8, prelude::*, u32x16};

use crate::Vector;
use crate::tree::hierarchy::{Bounds, ENTRY, Lanes, Node, WIDTH};

/// Boxes handled at once.
const BLOCK: usize = 8;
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
    /// The children, as the bits of an `f32`, then the minimum and maximum on each axis.
    columns: [Vec<f32>; 7],
    /// What the top span is being sorted by, padded with infinity to whole blocks.
    keys: Vec<f32>,
    len: usize,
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

const fn min_column(axis: usize) -> usize {
    1 + 2 * axis
}

const fn max_column(axis: usize) -> usize {
    2 + 2 * axis
}

#[inline(always)]
fn load<S: Simd>(simd: S, column: &[f32], at: usize) -> f32x8<S> {
    f32x8::from_slice(simd, &column[at..at + BLOCK])
}

/// Writes the chosen values at `at`, and rubbish after them.
#[inline(always)]
fn store_chosen<S: Simd>(column: &mut [f32], at: usize, values: f32x8<S>, chosen: mask32x8<S>) {
    values.compress(chosen).store_slice(&mut column[at..at + BLOCK]);
}

/// The lanes of a block that hold one of `remaining` boxes.
#[inline(always)]
fn within<S: Simd>(simd: S, remaining: usize) -> mask32x8<S> {
    i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]).simd_lt(remaining as i32)
}

impl Columns {
    pub const fn new() -> Self {
        Self { columns: [const { Vec::new() }; 7], keys: Vec::new(), len: 0 }
    }

    /// Empties the columns, and makes room to build from `capacity` boxes.
    pub fn reset<V: Vector>(&mut self, capacity: usize) {
        // Each span on the stack is at most half as long as the one below it.
        let room = 2 * capacity + PADDING * (capacity.max(1).ilog2() as usize + 3);
        for column in &mut self.columns[..1 + 2 * V::DIM] {
            if column.len() < room {
                *column = vec![0.0; room];
            }
        }
        if self.keys.len() < capacity + PADDING {
            self.keys = vec![0.0; capacity + PADDING];
        }
        self.len = 0;
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn push<V: Vector>(&mut self, entry: u32, bounds: Bounds<V>) {
        self.columns[0][self.len] = f32::from_bits(entry | ENTRY);
        for axis in 0..V::DIM {
            self.columns[min_column(axis)][self.len] = bounds.min[axis];
            self.columns[max_column(axis)][self.len] = bounds.max[axis];
        }
        self.len += 1;
    }

    #[inline(always)]
    pub fn push_lanes<S: Simd, V: Vector>(&mut self, simd: S, node: &Node<V>, lanes: Lanes) {
        let (low, high) = simd.split_mask32x16(lanes.mask(simd));
        let (start, middle) = (self.len, self.len + Lanes(lanes.0 & 0xff).len());
        for (index, column) in self.columns[..1 + 2 * V::DIM].iter_mut().enumerate() {
            let row = match index {
                0 => f32x16::from_bits(u32x16::load_array_ref(simd, &node.children)),
                _ => node.side(simd, index % 2 == 0, (index - 1) / 2),
            };
            store_chosen(column, start, row.split().0, low);
            store_chosen(column, middle, row.split().1, high);
        }
        self.len += lanes.len();
    }

    /// A leaf that holds the boxes of `span`.
    #[inline(always)]
    pub fn leaf<S: Simd, V: Vector>(&self, simd: S, span: Span) -> Node<V> {
        let mut node = Node::<V>::empty();
        let range = span.start..span.start + WIDTH;
        node.children = f32x16::from_slice(simd, &self.columns[0][range.clone()]).to_bits().into();
        for axis in 0..V::DIM {
            node.sides[0][axis].copy_from_slice(&self.columns[min_column(axis)][range.clone()]);
            node.sides[1][axis].copy_from_slice(&self.columns[max_column(axis)][range.clone()]);
        }
        node.only(simd, Lanes::first(span.len))
    }

    /// The box around twice the centres, for a span of a block or more.
    #[inline(always)]
    pub fn centres<S: Simd, V: Vector>(&self, simd: S, span: Span) -> Bounds<V> {
        let mut centres = Bounds::<V>::empty();
        for axis in 0..V::DIM {
            let min = &self.columns[min_column(axis)][span.start..][..span.len];
            let max = &self.columns[max_column(axis)][span.start..][..span.len];
            let last = load(simd, min, span.len - BLOCK) + load(simd, max, span.len - BLOCK);
            let (mut low, mut high) = (last, last);
            for (min, max) in min.as_chunks().0.iter().zip(max.as_chunks().0) {
                let centre = f32x8::load_array_ref(simd, min) + f32x8::load_array_ref(simd, max);
                (low, high) = (low.min(centre), high.max(centre));
            }
            (centres.min[axis], centres.max[axis]) = (low.reduce_min(), high.reduce_max());
        }
        centres
    }

    /// Makes twice the centre on `axis` the key.
    #[inline(always)]
    pub fn key_by_centre<S: Simd>(&mut self, simd: S, span: Span, axis: usize) {
        let padded = span.len.next_multiple_of(BLOCK);
        let min = &self.columns[min_column(axis)][span.start..][..padded];
        let max = &self.columns[max_column(axis)][span.start..][..padded];
        for (block, keys) in self.keys[..padded].as_chunks_mut().0.iter_mut().enumerate() {
            let at = block * BLOCK;
            let centres = load(simd, min, at) + load(simd, max, at);
            let infinity = f32x8::splat(simd, f32::INFINITY);
            within(simd, span.len - at).select(centres, infinity).store_array(keys);
        }
    }

    /// Makes the longest side the key, and returns its mean and its maximum.
    #[inline(always)]
    pub fn key_by_size<S: Simd, V: Vector>(&mut self, simd: S, span: Span) -> (f32, f32) {
        let zero = f32x8::splat(simd, 0.0);
        let (mut sum, mut most) = (zero, zero);
        for at in (0..span.len).step_by(BLOCK) {
            let mut size = zero;
            for axis in 0..V::DIM {
                let min = load(simd, &self.columns[min_column(axis)], span.start + at);
                size = size.max(load(simd, &self.columns[max_column(axis)], span.start + at) - min);
            }
            let live = within(simd, span.len - at);
            (sum, most) = (sum + live.select(size, zero), most.max(live.select(size, zero)));
            let keys = live.select(size, f32x8::splat(simd, f32::INFINITY));
            keys.store_slice(&mut self.keys[at..at + BLOCK]);
        }
        (sum.reduce_sum() / span.len as f32, most.reduce_max())
    }

    #[inline(always)]
    pub fn tally<S: Simd>(&self, simd: S, len: usize, pivot: f32) -> Tally {
        let infinity = f32x8::splat(simd, f32::INFINITY);
        let (mut below, mut last, mut first) = (i32x8::splat(simd, 0), -infinity, infinity);
        for keys in self.keys[..len.next_multiple_of(BLOCK)].as_chunks().0 {
            let keys = f32x8::load_array_ref(simd, keys);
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

    /// The key that `rank` others come before.
    #[cold]
    pub fn key_at_rank(&mut self, span: Span, rank: usize) -> f32 {
        let copy = &mut self.columns[0][span.start + span.len..][..span.len];
        copy.copy_from_slice(&self.keys[..span.len]);
        *copy.select_nth_unstable_by(rank, f32::total_cmp).1
    }

    /// Puts the first `count` keys that equal `pivot` below it.
    pub fn lower_ties(&mut self, len: usize, pivot: f32, mut count: usize) {
        for key in &mut self.keys[..len] {
            let lowered = (*key == pivot) & (count > 0);
            *key = if lowered { f32::NEG_INFINITY } else { *key };
            count -= usize::from(lowered);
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
        let flip = mask32x8::splat(simd, lower_moves);
        let top = span.start + span.len + PADDING;
        let (mut kept, mut moved) = (span.start, top);
        let keys = self.keys[..span.len.next_multiple_of(BLOCK)].as_chunks().0;
        // One length for all columns lets one bounds check serve them all.
        let room = top + span.len / 2 + BLOCK;
        let mut columns =
            self.columns.each_mut().map(|column| column.get_mut(..room).unwrap_or_default());
        for column in &columns[..1 + 2 * V::DIM] {
            assert!(column.len() == room);
        }
        for (block, keys) in keys.iter().enumerate() {
            let live = within(simd, span.len - block * BLOCK);
            let stays = (f32x8::load_array_ref(simd, keys).simd_lt(pivot) ^ flip) & live;
            let leaves = live ^ stays;
            for column in &mut columns[..1 + 2 * V::DIM] {
                let values = load(simd, column, span.start + block * BLOCK);
                store_chosen(column, kept, values, stays);
                store_chosen(column, moved, values, leaves);
            }
            kept += stays.to_bitmask().count_ones() as usize;
            moved += leaves.to_bitmask().count_ones() as usize;
        }
        let kept = Span { start: span.start, len: kept - span.start };
        let moved = Span { start: top, len: moved - top };
        if lower_moves { [moved, kept] } else { [kept, moved] }
    }

    /// New columns that hold a copy of `span`.
    #[cfg(feature = "rayon")]
    pub fn copy_of<V: Vector>(&self, span: Span) -> Self {
        let mut copy = Self::new();
        copy.reset::<V>(span.len);
        for (to, from) in copy.columns.iter_mut().zip(&self.columns).take(1 + 2 * V::DIM) {
            to[..span.len].copy_from_slice(&from[span.start..][..span.len]);
        }
        copy.len = span.len;
        copy
    }
}
