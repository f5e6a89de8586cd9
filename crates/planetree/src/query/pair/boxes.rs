//! The 15 separating axes of two cuboids, three at a time.

use fearless_simd::{f64x4, prelude::*};

use super::Pair;
use super::axes::{Axis, Source};
use crate::Vector;
use crate::geometry::directions::{NEGLIGIBLE, axis, cross, unit};
use crate::shape::Gap;
use crate::shape::quad::{at_baseline, greatest_tag, tagged};

/// A tag's upper two bits are the axis of `a`, and its lower two that of `b`. This means neither.
const NONE: usize = 3;

impl<V: Vector> Pair<'_, V> {
    /// The best axis for these half extents, in 3D, unless its gap is more than `limit`.
    #[inline(always)]
    pub(super) fn between_boxes(&self, a: V, b: V, limit: f64) -> Option<Axis<V>> {
        let tag = at_baseline!(simd => self.best_tag(simd, a, b, limit))?;
        let (u, v) = (axis::<V>(tag >> 2), self.rotation.column((tag & 3) % V::DIM));
        let (normal, source) = match (tag >> 2, tag & 3) {
            (i, NONE) => (u, Source::FaceOfA(i)),
            (NONE, j) => (v, Source::FaceOfB(j)),
            _ => (unit(cross(u, v)), Source::Edges(u, v)),
        };
        // The quick sums only choose the axis. They are too rough where edges are nearly parallel.
        let reach = |half: V, along: V| V::from_fn(|i| along[i].abs()).dot(half);
        let offset = normal.dot(self.translation);
        let distance =
            offset.abs() - reach(a, normal) - reach(b, self.rotation.transpose_times(normal));
        let gap = Gap { distance, normal: normal * 1_f64.copysign(offset) };
        (distance <= limit).then_some(Axis { gap, source })
    }

    #[inline(always)]
    fn best_tag<S: Simd>(&self, simd: S, a: V, b: V, limit: f64) -> Option<usize> {
        let (t, bias) = (self.translation, self.rounding() + 1e-100);
        let column = |j: usize| self.rotation.column(j);
        let row = |i: usize| V::from_fn(|j| column(j)[i]);
        let tags = |first: u64, step: u64| [first, first + step, first + 2 * step, first];

        let mut of_a = lanes(simd, t, 0).abs() - lanes(simd, a, 0);
        let (mut of_b, mut offset) = (-lanes(simd, b, 0), f64x4::splat(simd, 0.0));
        for i in 0..3 {
            of_a -= lanes(simd, column(i), 0).abs() * b[i];
            of_b -= lanes(simd, row(i), 0).abs() * a[i];
            offset += lanes(simd, row(i), 0) * t[i];
        }
        of_b += offset.abs();
        if of_a.max(of_b).simd_gt(limit).any_true() {
            return None;
        }
        let mut best = tagged(of_a, tags(3, 4), 15).max(tagged(of_b - bias, tags(12, 1), 15));
        for i in 0..3 {
            let (j, k) = ((i + 1) % 3, (i + 2) % 3);
            let (next, last) = (lanes(simd, row(j), 0), lanes(simd, row(k), 0));
            let reach_a = last.abs() * a[j] + next.abs() * a[k];
            let reach_b = lanes(simd, row(i), 2).abs() * lanes(simd, b, 1)
                + lanes(simd, row(i), 1).abs() * lanes(simd, b, 2);
            let gap = (next * t[k] - last * t[j]).abs() - reach_a - reach_b - 0.25 * bias;
            let length = (next * next + last * last + NEGLIGIBLE).sqrt();
            best = best.max(tagged(gap / length - 2.0 * bias, tags(4 * i as u64, 1), 15));
        }
        Some(greatest_tag(best, 15))
    }
}

/// The three components, starting from `first`. The fourth lane repeats the first.
#[inline(always)]
fn lanes<S: Simd, V: Vector>(simd: S, vector: V, first: usize) -> f64x4<S> {
    let at = |step: usize| vector[(first + step) % V::DIM];
    f64x4::simd_from(simd, [at(0), at(1), at(2), at(0)])
}
