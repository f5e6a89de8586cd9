//! A point, an oriented box or a facet against sixteen facets at once.
//!
//! The gap between two shapes' shadows on any line is no more than their distance. So rounding can
//! spoil the choice of a line, but never the bound.

use fearless_simd::{f32x16, prelude::*};

use super::Sieve;
use super::leaf::{Leaf, SLOP};
use crate::tree::hierarchy::{Lanes, Node};
use crate::{Aabb, Vector};

/// Sixteen vectors. In 2D the third row is zero.
type Rows<S> = [f32x16<S>; 3];

/// A convex shape, in the `f64` of the tree's frame.
#[derive(Clone, Copy)]
pub struct Oriented<V: Vector> {
    /// Around the shape, but for its radius.
    pub aabb: Aabb<V>,
    pub center: V,
    /// Unit vectors at right angles.
    pub axes: V::Array<V>,
    /// The shape is within `radius` of the box that reaches this far along each axis.
    pub half: V,
    pub radius: f64,
}

/// Its distances are squared, and leave out the radius.
pub struct HullSieve<V: Vector> {
    form: Form<V>,
    min: V::Array<f32>,
    max: V::Array<f32>,
    center: V::Array<f32>,
    radius: f64,
    /// The rounding of the shape's own numbers.
    error: f32,
}

enum Form<V: Vector> {
    Point,
    Box {
        axes: V::Array<V::Array<f32>>,
        half: V::Array<f32>,
    },
    /// The corners from the centre, and a unit normal or zero.
    Facet {
        arms: [V::Array<f32>; 3],
        normal: V::Array<f32>,
    },
}

#[inline(always)]
fn narrowed<V: Vector>(vector: V) -> V::Array<f32> {
    V::array(|axis| vector[axis] as f32)
}

impl<V: Vector> HullSieve<V> {
    #[inline(always)]
    fn new(form: Form<V>, aabb: Aabb<V>, center: V, radius: f64, origin: V) -> Self {
        let (min, max) = (aabb.min() - origin, aabb.max() - origin);
        let pad = |corner: V| V::from_fn(|i| corner[i].abs() * f64::from(SLOP) + 1e-20);
        Self {
            form,
            min: narrowed(min - pad(min)),
            max: narrowed(max + pad(max)),
            center: narrowed(center - origin),
            radius,
            error: 2.0 * SLOP * (min.max_abs() + max.max_abs()) as f32 + 1e-20,
        }
    }

    #[inline(always)]
    pub fn of_point(point: V, origin: V) -> Self {
        Self::new(Form::Point, Aabb::from_ordered(point, point), point, 0.0, origin)
    }

    #[inline(always)]
    pub fn of_box(it: &Oriented<V>, origin: V) -> Self {
        let form = match it.half == V::ZERO {
            true => Form::Point,
            false => {
                Form::Box { axes: V::array(|i| narrowed(it.axes[i])), half: narrowed(it.half) }
            }
        };
        let mut sieve = Self::new(form, it.aabb, it.center, it.radius, origin);
        sieve.error += 2.0 * SLOP * it.half.max_abs() as f32;
        sieve
    }

    #[inline(always)]
    pub fn of_facet(corners: [V; 3], aabb: Aabb<V>, normal: V, radius: f64, origin: V) -> Self {
        let center = (corners[0] + corners[1] + corners[2]) * (1.0 / 3.0);
        let arms = corners.map(|corner| narrowed(corner - center));
        Self::new(Form::Facet { arms, normal: narrowed(normal) }, aabb, center, radius, origin)
    }

    /// The squared distance between each box and the shape's own.
    #[inline(always)]
    fn between_boxes<S: Simd>(&self, simd: S, node: &Node<V>) -> f32x16<S> {
        let mut sum = f32x16::splat(simd, 0.0);
        for axis in 0..V::DIM {
            let before = f32x16::splat(simd, self.min[axis]) - node.max(simd, axis);
            let gap = (node.min(simd, axis) - self.max[axis]).max(before).max(0.0);
            sum += gap * gap;
        }
        sum
    }

    /// The gap between the shadows on a line of the shape and of each facet, whose corners are
    /// `offsets` from the centre. It is in units of the length of `way`.
    #[inline(always)]
    fn gap_along<S: Simd>(&self, simd: S, offsets: &[Rows<S>; 3], way: &Rows<S>) -> f32x16<S> {
        let (a, b, c) = (
            dot::<S, V>(&offsets[0], way),
            dot::<S, V>(&offsets[1], way),
            dot::<S, V>(&offsets[2], way),
        );
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        match &self.form {
            Form::Point => low.max(-high),
            Form::Box { axes, half } => {
                let mut gap = low.max(-high);
                for i in 0..V::DIM {
                    gap -= dot::<S, V>(way, &splat::<S, V>(simd, axes[i])).abs() * half[i];
                }
                gap
            }
            Form::Facet { arms, .. } => {
                let a = dot::<S, V>(way, &splat::<S, V>(simd, arms[0]));
                let b = dot::<S, V>(way, &splat::<S, V>(simd, arms[1]));
                let c = dot::<S, V>(way, &splat::<S, V>(simd, arms[2]));
                (low - a.max(b).max(c)).max(a.min(b).min(c) - high)
            }
        }
    }

    /// The same as a squared distance that is sure not to be too large. `way` has any length.
    #[inline(always)]
    fn bound_along<S: Simd>(
        &self,
        simd: S,
        offsets: &[Rows<S>; 3],
        way: &Rows<S>,
        error: f32,
    ) -> f32x16<S> {
        let length = (dot::<S, V>(way, way) + 1e-30).sqrt();
        let gap = (self.gap_along(simd, offsets, way) / length - error).max(0.0);
        gap * gap
    }
}

impl<V: Vector> Sieve<V> for HullSieve<V> {
    #[inline(always)]
    fn boxes<S: Simd>(&self, simd: S, node: &Node<V>) -> f32x16<S> {
        let (aligned, zero) = (self.between_boxes(simd, node), f32x16::splat(simd, 0.0));
        let (axes, half) = match &self.form {
            Form::Point => return aligned,
            Form::Box { axes, half } => (axes.as_ref(), half.as_ref()),
            Form::Facet { normal, .. } => (std::slice::from_ref(normal), &[0.0][..]),
        };
        let (mut offset, mut extent, mut turned) = ([zero; 3], [zero; 3], zero);
        for axis in 0..V::DIM {
            let (min, max) = (node.min(simd, axis), node.max(simd, axis));
            offset[axis] = (min + max) * 0.5 - self.center[axis];
            extent[axis] = (max - min) * (0.5 + SLOP) + offset[axis].abs() * SLOP;
        }
        for (&axis, &half) in axes.iter().zip(half) {
            let reach = dot::<S, V>(&extent, &splat::<S, V>(simd, V::array(|i| axis[i].abs())));
            let gap = dot::<S, V>(&offset, &splat::<S, V>(simd, axis)).abs()
                - reach
                - (half + self.error);
            turned += gap.max(0.0) * gap.max(0.0);
        }
        // For an unused lane `turned` means nothing, and `aligned` is infinite.
        turned.simd_gt(aligned).select(turned, aligned)
    }

    #[inline(always)]
    fn parts<S: Simd>(&self, simd: S, leaf: &Leaf<V>, limit: f32) -> f32x16<S> {
        let is_over = |bounds: f32x16<S>| Lanes::of(bounds.simd_le(limit)).0 & leaf.used.0 == 0;
        let mut bounds = self.between_boxes(simd, &leaf.boxes(simd));
        if is_over(bounds) {
            return bounds;
        }
        let zero = f32x16::splat(simd, 0.0);
        let (mut offsets, mut edges) = ([[zero; 3]; 3], [[zero; 3]; 3]);
        for corner in 0..3 {
            for axis in 0..V::DIM {
                let own = leaf.row(simd, corner, axis);
                offsets[corner][axis] = own - self.center[axis];
                // At about unit size, products of edges neither overflow nor vanish.
                edges[corner][axis] =
                    (leaf.row(simd, (corner + 1) % 3, axis) - own) * (1.0 / leaf.reach);
            }
        }
        let error = self.error + 2.0 * SLOP * leaf.reach;
        let [u, v, _] = &edges;
        let normal = match V::DIM {
            2 => [u[1], -u[0], zero],
            _ => [u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]],
        };
        bounds = bounds.max(self.bound_along(simd, &offsets, &normal, error));
        let own_axes = match &self.form {
            Form::Point => &[],
            Form::Box { axes, .. } => axes.as_ref(),
            Form::Facet { normal, .. } => std::slice::from_ref(normal),
        };
        let mut turned = zero;
        for &axis in own_axes {
            let gap = (self.gap_along(simd, &offsets, &splat::<S, V>(simd, axis)) - error).max(0.0);
            turned += gap * gap;
        }
        bounds = bounds.max(turned);
        if is_over(bounds) {
            return bounds;
        }
        bounds.max(self.bound_along(
            simd,
            &offsets,
            &toward_rim::<S, V>(&offsets, &edges, leaf.reach),
            error,
        ))
    }

    #[inline(always)]
    fn scale(&self, distance: f64) -> f32 {
        (distance + self.radius).powi(2) as f32 * (1.0 + 4.0 * SLOP)
    }
}

/// The offset to the nearest point of each facet's edges, which are in units of `unit`.
#[inline(always)]
fn toward_rim<S: Simd, V: Vector>(
    offsets: &[Rows<S>; 3],
    edges: &[Rows<S>; 3],
    unit: f32,
) -> Rows<S> {
    let (mut best, mut least) = (offsets[0], dot::<S, V>(&offsets[0], &offsets[0]));
    for (offset, edge) in offsets.iter().zip(edges).take(2 * V::DIM - 3) {
        let along = -dot::<S, V>(offset, edge) / (dot::<S, V>(edge, edge) + 1e-20);
        let along = along.max(0.0).min(unit);
        let rest =
            [offset[0] + edge[0] * along, offset[1] + edge[1] * along, offset[2] + edge[2] * along];
        let is_nearer = dot::<S, V>(&rest, &rest).simd_lt(least);
        least = least.min(dot::<S, V>(&rest, &rest));
        for axis in 0..V::DIM {
            best[axis] = is_nearer.select(rest[axis], best[axis]);
        }
    }
    best
}

#[inline(always)]
fn dot<S: Simd, V: Vector>(a: &Rows<S>, b: &Rows<S>) -> f32x16<S> {
    let flat = a[0] * b[0] + a[1] * b[1];
    if V::DIM == 2 { flat } else { flat + a[2] * b[2] }
}

#[inline(always)]
fn splat<S: Simd, V: Vector>(simd: S, vector: V::Array<f32>) -> Rows<S> {
    let last = if V::DIM == 2 { 0.0 } else { vector[V::DIM - 1] };
    [f32x16::splat(simd, vector[0]), f32x16::splat(simd, vector[1]), f32x16::splat(simd, last)]
}
