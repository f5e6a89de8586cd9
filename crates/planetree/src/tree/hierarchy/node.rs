//! One node: sixteen boxes side by side, and what can be asked of all of them at once.

use fearless_simd::{f32x16, mask32x16, prelude::*, u32x16};

use super::bounds::{Bounds, area};
use crate::Vector;

/// The most children of a node.
pub const WIDTH: usize = 16;
/// The fewest children of a node other than the root.
pub const MIN_CHILDREN: usize = 4;

/// One number for each child.
pub type Row = [f32; WIDTH];

/// Marks a child as an entry; the bits below [`UNSURE`](crate::tree::walk::UNSURE) are its index.
pub const ENTRY: u32 = 1 << 31;

/// A set of a node's lanes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lanes(pub u16);

impl Lanes {
    pub const ALL: Self = Self(u16::MAX);

    /// Lanes `0..count`.
    #[inline(always)]
    pub fn first(count: usize) -> Self {
        Self(((1_u32 << count) - 1) as u16)
    }

    #[inline(always)]
    pub fn of<S: Simd>(mask: mask32x16<S>) -> Self {
        Self(mask.to_bitmask() as u16)
    }

    #[inline(always)]
    pub fn mask<S: Simd>(self, simd: S) -> mask32x16<S> {
        mask32x16::from_bitmask(simd, self.0.into())
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline(always)]
    pub fn without_lane(self, lane: usize) -> Self {
        Self(self.0 & !(1 << lane))
    }
}

impl Iterator for Lanes {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let lane = (self.0 != 0).then_some(self.0.trailing_zeros() as usize % WIDTH)?;
        self.0 &= self.0 - 1;
        Some(lane)
    }
}

/// A lane of a node, in one number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place(pub u32);

impl Place {
    /// The place of the root, and of an entry that is not in the tree.
    pub const NONE: Self = Self(u32::MAX);

    #[inline(always)]
    pub fn new(node: u32, lane: usize) -> Self {
        Self(node * WIDTH as u32 + lane as u32)
    }

    #[inline(always)]
    pub fn node(self) -> u32 {
        self.0 / WIDTH as u32
    }

    #[inline(always)]
    pub fn lane(self) -> usize {
        self.0 as usize % WIDTH
    }
}

/// All that a query reads. An unused lane holds [`Bounds::empty`].
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Node<V: Vector> {
    /// The minima, then the maxima.
    pub sides: [V::Array<Row>; 2],
    pub children: [u32; WIDTH],
}

impl<V: Vector> Node<V> {
    #[inline(always)]
    pub fn empty() -> Self {
        let sides =
            [V::array(|_| [f32::INFINITY; WIDTH]), V::array(|_| [f32::NEG_INFINITY; WIDTH])];
        Self { sides, children: [0; WIDTH] }
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Bounds<V> {
        Bounds {
            min: V::array(|axis| self.sides[0][axis][lane]),
            max: V::array(|axis| self.sides[1][axis][lane]),
        }
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, bounds: Bounds<V>) {
        for axis in 0..V::DIM {
            self.sides[0][axis][lane] = bounds.min[axis];
            self.sides[1][axis][lane] = bounds.max[axis];
        }
    }

    /// The maxima on `axis` if `upper`, else the minima.
    #[inline(always)]
    pub fn side<S: Simd>(&self, simd: S, upper: bool, axis: usize) -> f32x16<S> {
        f32x16::load_array_ref(simd, &self.sides[usize::from(upper)][axis])
    }

    #[inline(always)]
    pub fn min<S: Simd>(&self, simd: S, axis: usize) -> f32x16<S> {
        self.side(simd, false, axis)
    }

    #[inline(always)]
    pub fn max<S: Simd>(&self, simd: S, axis: usize) -> f32x16<S> {
        self.side(simd, true, axis)
    }

    /// A copy with only `lanes` in use.
    #[inline(always)]
    pub fn only<S: Simd>(&self, simd: S, lanes: Lanes) -> Self {
        let (mut node, keep) = (*self, lanes.mask(simd));
        let infinity = f32x16::splat(simd, f32::INFINITY);
        for axis in 0..V::DIM {
            node.sides[0][axis] = keep.select(self.min(simd, axis), infinity).to_array();
            node.sides[1][axis] = keep.select(self.max(simd, axis), -infinity).to_array();
        }
        node
    }

    /// The smallest box around all lanes.
    #[inline(always)]
    pub fn bounds<S: Simd>(&self, simd: S) -> Bounds<V> {
        let mut bounds = Bounds::<V>::empty();
        for axis in 0..V::DIM {
            bounds.min[axis] = self.min(simd, axis).reduce_min();
            bounds.max[axis] = self.max(simd, axis).reduce_max();
        }
        bounds
    }

    /// The lanes that overlap `bounds`, as the bits of the lower half and of the upper half.
    #[inline(always)]
    pub fn overlapping<S: Simd>(&self, simd: S, bounds: Bounds<V>) -> [u32; 2] {
        let mut mask = mask32x16::splat(simd, true);
        for axis in 0..V::DIM {
            mask &= self.min(simd, axis).simd_le(bounds.max[axis])
                & self.max(simd, axis).simd_ge(bounds.min[axis]);
        }
        let (lower, upper) = simd.split_mask32x16(mask);
        [lower.to_bitmask() as u32, upper.to_bitmask() as u32]
    }

    #[inline(always)]
    pub fn areas<S: Simd>(&self, simd: S) -> f32x16<S> {
        area::<V, _>(
            #[inline(always)]
            |axis| self.max(simd, axis) - self.min(simd, axis),
        )
    }

    /// The area of each lane's union with `bounds`.
    #[inline(always)]
    pub fn areas_with<S: Simd>(&self, simd: S, bounds: Bounds<V>) -> f32x16<S> {
        area::<V, _>(
            #[inline(always)]
            |axis| {
                self.max(simd, axis).max(bounds.max[axis])
                    - self.min(simd, axis).min(bounds.min[axis])
            },
        )
    }

    /// What it costs to add `bounds` to each lane, as [`keys`]. Unused lanes come last.
    #[inline(always)]
    pub fn insertion_keys<S: Simd>(&self, simd: S, bounds: Bounds<V>, level: u8) -> u32x16<S> {
        keys(simd, insertion_cost(self.areas(simd), self.areas_with(simd, bounds), level))
    }
}

/// The growth in area, plus a share of the area itself: one more child brings a node's split
/// nearer. Without that share a giant box, which never has to grow, would attract everything.
#[inline(always)]
pub fn insertion_cost<T>(area: T, grown_area: T, level: u8) -> T
where
    T: std::ops::Sub<Output = T> + std::ops::Mul<f32, Output = T>,
{
    grown_area - area * (1.0 - 1.0 / (16_u32 << (4 * level.min(3))) as f32)
}

#[inline(always)]
pub fn lane_numbers<S: Simd>(simd: S) -> u32x16<S> {
    u32x16::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15])
}

/// Distinct integers in the order of the magnitudes, with the lane in their lowest bits: the
/// least key names its lane, and ties go to the lowest lane on every machine.
#[inline(always)]
pub fn keys<S: Simd>(simd: S, magnitudes: f32x16<S>) -> u32x16<S> {
    (magnitudes.to_bits() & 0x7fff_fff0) | lane_numbers(simd)
}

/// The lane of the least of `keys` among `lanes`.
#[inline(always)]
pub fn least<S: Simd>(simd: S, keys: u32x16<S>, lanes: Lanes) -> usize {
    lanes.mask(simd).select(keys, u32x16::splat(simd, u32::MAX)).reduce_min() as usize % WIDTH
}

/// The `count` of `lanes` with the least `keys`.
#[inline(always)]
pub fn lowest<S: Simd>(simd: S, keys: u32x16<S>, lanes: Lanes, count: usize) -> Lanes {
    use fearless_simd::i32x16;
    let keys = lanes.mask(simd).select(keys.cast_signed(), i32x16::splat(simd, i32::MAX));
    let mut ranks = i32x16::splat(simd, 0);
    for key in keys.to_array() {
        ranks -= keys.simd_gt(key).to_vector();
    }
    Lanes::of(ranks.simd_lt(count as i32))
}
