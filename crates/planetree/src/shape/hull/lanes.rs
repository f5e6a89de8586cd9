//! Points or planes stored four abreast, for SIMD.

use std::array::from_fn;

use fearless_simd::{f64x4, prelude::*};

use crate::Vector;
use crate::shape::Span;
use crate::shape::quad::{at_baseline, greatest_tag, tagged};

#[derive(Debug)]
#[repr(align(32))]
struct Block {
    axes: [[f64; 4]; 3],
    offsets: [f64; 4],
    indices: [u64; 4],
}

impl Block {
    #[inline(always)]
    fn dots<S: Simd, V: Vector>(&self, simd: S, vector: V) -> f64x4<S> {
        let flat = f64x4::simd_from(simd, self.axes[0]) * vector[0]
            + f64x4::simd_from(simd, self.axes[1]) * vector[1];
        if V::DIM == 2 { flat } else { flat + f64x4::simd_from(simd, self.axes[2]) * vector[2] }
    }

    #[inline(always)]
    fn offsets<S: Simd>(&self, simd: S) -> f64x4<S> {
        f64x4::simd_from(simd, self.offsets)
    }
}

/// Planes, or points with offsets of zero. The last is repeated to fill its block.
#[derive(Debug)]
pub struct Lanes {
    blocks: Vec<Block>,
    /// Enough low bits to hold any index.
    index_bits: u64,
}

impl Lanes {
    pub fn new<V: Vector>(rows: &[(V, f64)]) -> Self {
        let block = |first: usize| {
            let index = |lane: usize| (first + lane).min(rows.len() - 1);
            let axes = from_fn(|axis| from_fn(|lane| rows[index(lane)].0[axis % V::DIM]));
            let offsets = from_fn(|lane| rows[index(lane)].1);
            Block { axes, offsets, indices: from_fn(|lane| index(lane) as u64) }
        };
        let index_bits = rows.len().next_power_of_two() as u64 - 1;
        Self { blocks: (0..rows.len()).step_by(4).map(block).collect(), index_bits }
    }

    /// The index of the point that is farthest along `direction`.
    #[inline(always)]
    pub fn farthest<V: Vector>(&self, direction: V) -> usize {
        at_baseline!(simd => self.greatest(simd, #[inline(always)] |it| it.dots(simd, direction)))
    }

    /// The index of the plane that the lowest of `points` is highest above, and that height to
    /// within its last few bits.
    #[inline(always)]
    pub fn clearest<V: Vector>(&self, points: impl Iterator<Item = V> + Clone) -> (usize, f64) {
        let best = at_baseline!(simd => {
            let mut best = f64x4::splat(simd, f64::NEG_INFINITY);
            // Two blocks at a time, since each point may cost a transform.
            for two in self.blocks.chunks(2) {
                let two = [&two[0], &two[two.len() - 1]];
                let mut lowest = [f64x4::splat(simd, f64::MAX); 2];
                for point in points.clone() {
                    lowest = [two[0].dots(simd, point).min(lowest[0]), two[1].dots(simd, point).min(lowest[1])];
                }
                for (block, lowest) in two.into_iter().zip(lowest) {
                    // Adding zero hides which of 0.0 and -0.0 this machine takes for the lesser.
                    let heights = lowest - block.offsets(simd) + 0.0;
                    best = tagged(heights, block.indices, self.index_bits).max(best);
                }
            }
            best.reduce_max().to_bits()
        });
        ((best & self.index_bits) as usize, f64::from_bits(best & !self.index_bits))
    }

    /// The least and greatest of the points along `axis`.
    #[inline(always)]
    pub fn interval<V: Vector>(&self, axis: V) -> (f64, f64) {
        at_baseline!(simd => {
            let (mut low, mut high) = (f64x4::splat(simd, f64::MAX), f64x4::splat(simd, f64::MIN));
            for block in &self.blocks {
                let dots = block.dots(simd, axis);
                (low, high) = (dots.min(low), dots.max(high));
            }
            (low.reduce_min() + 0.0, high.reduce_max() + 0.0)
        })
    }

    /// The index of the plane by which a line enters, and the stretch that is behind them all.
    #[inline(always)]
    pub fn clip<V: Vector>(&self, origin: V, direction: V) -> (usize, Span) {
        at_baseline!(simd => {
            let (least, most) = (f64x4::splat(simd, f64::MIN), f64x4::splat(simd, f64::MAX));
            let (mut enter, mut leave) = (least, most);
            let face = self.greatest(simd, #[inline(always)] |block| {
                let height = block.dots(simd, origin) - block.offsets(simd);
                let speed = block.dots(simd, -direction);
                let at = height / speed;
                let entry = speed.simd_gt(0.0).select(at, least).max(least).min(most);
                // A line that is above a plane and does not near it is never behind it.
                let never = (height.simd_gt(0.0) & speed.simd_eq(0.0)).select(least, most);
                (enter, leave) = (entry.max(enter), speed.simd_lt(0.0).select(at, never).min(leave));
                entry
            });
            (face, Span { enter: enter.reduce_max(), leave: leave.reduce_min() })
        })
    }

    #[inline(always)]
    fn greatest<S: Simd>(&self, simd: S, mut values: impl FnMut(&Block) -> f64x4<S>) -> usize {
        let mut best = f64x4::splat(simd, f64::NEG_INFINITY);
        for block in &self.blocks {
            best = tagged(values(block), block.indices, self.index_bits).max(best);
        }
        greatest_tag(best, self.index_bits)
    }
}
