//! Query shapes in the `f32` of the nodes. A probe may admit a box that it just misses, but then
//! marks it unsure; it never misses a box that it touches.

use fearless_simd::{f32x16, mask32x16, prelude::*};
use glam::Vec4;

use crate::geometry::{greater, lesser};
use crate::tree::hierarchy::{Bounds, Node};
use crate::{Aabb, Ball, Frustum, HalfSpace, Ray, Sweep, Vector};

/// Covers what underflow could lose.
const TINY: f32 = 1e-20;
/// Covers the rounding of a few operations.
const SLOP: f32 = 4.0 * f32::EPSILON;

/// Lanes that may touch a shape, and lanes where that is in doubt.
pub struct Verdict<S: Simd> {
    pub hit: mask32x16<S>,
    pub unsure: mask32x16<S>,
}

pub trait Probe<V: Vector> {
    fn test<S: Simd>(&self, simd: S, node: &Node<V>) -> Verdict<S>;
}

/// A probe that puts boxes in order.
pub trait Gauge<V: Vector>: Copy {
    /// For each lane, no more than what [`Self::scale`] gives for its distance; infinity for none.
    fn lower_bounds<S: Simd>(&self, simd: S, node: &Node<V>) -> f32x16<S>;
    fn scale(&self, distance: f64) -> f32;
}

/// What a gauge is made from. The walk makes it, so that it can stay in registers.
pub trait Aim<V: Vector> {
    fn gauge(&self, limit: f64, origin: V) -> impl Gauge<V>;
}

impl<V: Vector> Aim<V> for Ray<V> {
    #[inline(always)]
    fn gauge(&self, limit: f64, origin: V) -> impl Gauge<V> {
        SweepProbe::new(self.as_sweep(), limit, origin)
    }
}

impl<V: Vector> Aim<V> for Sweep<V> {
    #[inline(always)]
    fn gauge(&self, limit: f64, origin: V) -> impl Gauge<V> {
        SweepProbe::new(*self, limit, origin)
    }
}

impl<V: Vector> Aim<V> for V {
    #[inline(always)]
    fn gauge(&self, _: f64, origin: V) -> impl Gauge<V> {
        PointProbe::new(*self, origin)
    }
}

impl<V: Vector> Aim<V> for Aabb<V> {
    #[inline(always)]
    fn gauge(&self, _: f64, origin: V) -> impl Gauge<V> {
        let (min, max) = padded(*self, origin);
        PointProbe { min, max }
    }
}

/// Rounding keeps order, so only ties are in doubt.
#[derive(Clone, Copy)]
pub struct BoxProbe<V: Vector> {
    bounds: Bounds<V>,
}

impl<V: Vector> BoxProbe<V> {
    #[inline(always)]
    pub fn new(aabb: Aabb<V>, origin: V) -> Self {
        Self { bounds: Bounds::rounded(aabb, origin) }
    }
}

impl<V: Vector> Probe<V> for BoxProbe<V> {
    #[inline(always)]
    fn test<S: Simd>(&self, simd: S, node: &Node<V>) -> Verdict<S> {
        let mut overlap = f32x16::splat(simd, 0.0);
        for axis in 0..V::DIM {
            let along = (node.max(simd, axis) - self.bounds.min[axis])
                .min(f32x16::splat(simd, self.bounds.max[axis]) - node.min(simd, axis));
            overlap = if axis == 0 { along } else { overlap.min(along) };
        }
        Verdict { hit: overlap.simd_ge(0.0), unsure: overlap.simd_le(0.0) }
    }
}

#[inline(always)]
fn narrowed<V: Vector>(vector: V) -> Vec4 {
    Vec4::from_array(std::array::from_fn(
        |axis| if axis < V::DIM { vector[axis] as f32 } else { 1.0 },
    ))
}

/// The corners of `aabb`, pushed out by their own rounding and that of the lanes near them.
#[inline(always)]
fn padded<V: Vector>(aabb: Aabb<V>, origin: V) -> (Vec4, Vec4) {
    let (min, max) = (narrowed(aabb.min() - origin), narrowed(aabb.max() - origin));
    let pad = |corner: Vec4| corner.abs() * (2.0 * f32::EPSILON) + TINY;
    (min - pad(min), max + pad(max))
}

/// A ray or moving box. Its distances are times.
#[derive(Clone, Copy)]
pub struct SweepProbe<V: Vector> {
    backward: V::Array<bool>,
    /// The faces that lead, and those that trail.
    faces: [Vec4; 2],
    /// One over the speed: a little less for entering, a little more for leaving.
    slowness: [Vec4; 2],
    limit: f32,
}

impl<V: Vector> SweepProbe<V> {
    #[inline(always)]
    pub fn new(sweep: Sweep<V>, limit: f64, origin: V) -> Self {
        let (min, max) = padded(sweep.start(), origin);
        // Finite, so that no product is NaN, yet so large that `TINY` takes longer than any ray.
        let slowness =
            narrowed(sweep.displacement()).recip().clamp(Vec4::splat(-1e37), Vec4::splat(1e37));
        let backward = slowness.cmplt(Vec4::ZERO);
        Self {
            backward: V::array(|axis| sweep.displacement()[axis].is_sign_negative()),
            faces: [Vec4::select(backward, min, max), Vec4::select(backward, max, min)],
            slowness: [slowness * (1.0 - 2.0 * SLOP), slowness * (1.0 + 2.0 * SLOP)],
            limit: lesser(limit as f32, f32::MAX),
        }
    }

    /// When each lane is entered, and whether that is before it is left.
    #[inline(always)]
    fn times<S: Simd>(&self, simd: S, node: &Node<V>) -> (f32x16<S>, mask32x16<S>) {
        let (mut enter, mut leave) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, self.limit));
        for axis in 0..V::DIM {
            let near = node.side(simd, self.backward[axis], axis) - self.faces[0][axis];
            let far = node.side(simd, !self.backward[axis], axis) - self.faces[1][axis];
            enter = enter.max(near * self.slowness[0][axis]);
            leave = leave.min(far * self.slowness[1][axis]);
        }
        (enter, enter.simd_le(leave))
    }
}

impl<V: Vector> Probe<V> for SweepProbe<V> {
    #[inline(always)]
    fn test<S: Simd>(&self, simd: S, node: &Node<V>) -> Verdict<S> {
        Verdict { hit: self.times(simd, node).1, unsure: mask32x16::splat(simd, true) }
    }
}

impl<V: Vector> Gauge<V> for SweepProbe<V> {
    #[inline(always)]
    fn lower_bounds<S: Simd>(&self, simd: S, node: &Node<V>) -> f32x16<S> {
        let (enter, hit) = self.times(simd, node);
        hit.select(enter, f32x16::splat(simd, f32::INFINITY))
    }

    #[inline(always)]
    fn scale(&self, time: f64) -> f32 {
        time as f32
    }
}

/// Its distances are squared.
#[derive(Clone, Copy)]
pub struct PointProbe {
    min: Vec4,
    max: Vec4,
}

impl PointProbe {
    #[inline(always)]
    pub fn new<V: Vector>(point: V, origin: V) -> Self {
        let (min, max) = padded(Aabb::from_ordered(point, point), origin);
        Self { min, max }
    }
}

impl<V: Vector> Gauge<V> for PointProbe {
    #[inline(always)]
    fn lower_bounds<S: Simd>(&self, simd: S, node: &Node<V>) -> f32x16<S> {
        let mut sum = f32x16::splat(simd, 0.0);
        for axis in 0..V::DIM {
            let gap = (node.min(simd, axis) - self.max[axis])
                .max(f32x16::splat(simd, self.min[axis]) - node.max(simd, axis))
                .max(0.0);
            sum = if axis == 0 { gap * gap } else { sum + gap * gap };
        }
        sum
    }

    #[inline(always)]
    fn scale(&self, distance: f64) -> f32 {
        lesser((distance * distance) as f32 * (1.0 + 4.0 * SLOP), f32::MAX)
    }
}

#[derive(Clone, Copy)]
pub struct BallProbe {
    center: PointProbe,
    /// Squared distances up to this may be hits.
    reach: f32,
    /// Squared distances from this on are in doubt.
    doubt: f32,
}

impl BallProbe {
    #[inline(always)]
    pub fn new<V: Vector>(ball: Ball<V>, origin: V) -> Self {
        let center = PointProbe::new(ball.center(), origin);
        let padding = (center.max - center.min).to_array()[..V::DIM].iter().sum::<f32>();
        let sure = greater(ball.radius() as f32 * (1.0 - 4.0 * SLOP) - 2.0 * padding, 0.0);
        Self { center, reach: Gauge::<V>::scale(&center, ball.radius()), doubt: sure * sure }
    }
}

impl<V: Vector> Probe<V> for BallProbe {
    #[inline(always)]
    fn test<S: Simd>(&self, simd: S, node: &Node<V>) -> Verdict<S> {
        let squares = self.center.lower_bounds(simd, node);
        Verdict { hit: squares.simd_le(self.reach), unsure: squares.simd_ge(self.doubt) }
    }
}

#[derive(Clone, Copy)]
pub struct HalfSpaceProbe<V: Vector> {
    normal: V::Array<f32>,
    /// Whether the deepest corner of a box is its upper one on each axis.
    upper: V::Array<bool>,
    offset: f32,
    /// The part of the rounding error that is the same for all boxes.
    error: f32,
}

impl<V: Vector> HalfSpaceProbe<V> {
    #[inline(always)]
    pub fn new(half_space: HalfSpace<V>, origin: V) -> Self {
        let normal = half_space.normal();
        // Beyond 1e16 a plane is past all boxes, and where exactly makes no difference.
        let offset = (half_space.offset() - normal.dot(origin)).clamp(-1e16, 1e16) as f32;
        let error_in_f64 = (origin.max_abs() * 16.0 * f64::EPSILON) as f32;
        Self {
            normal: V::array(|axis| normal[axis] as f32),
            upper: V::array(|axis| normal[axis] < 0.0),
            offset,
            error: offset.abs() * SLOP + error_in_f64 + TINY,
        }
    }
}

impl<V: Vector> Probe<V> for HalfSpaceProbe<V> {
    #[inline(always)]
    fn test<S: Simd>(&self, simd: S, node: &Node<V>) -> Verdict<S> {
        let (mut depth, mut magnitude) =
            (f32x16::splat(simd, self.offset), f32x16::splat(simd, 0.0));
        for axis in 0..V::DIM {
            let term = node.side(simd, self.upper[axis], axis) * self.normal[axis];
            depth -= term;
            magnitude = if axis == 0 { term.abs() } else { magnitude + term.abs() };
        }
        let error = magnitude * SLOP + self.error;
        // For an unused lane the sum is NaN, which is no hit.
        Verdict { hit: (depth + error).simd_ge(0.0), unsure: depth.simd_le(error) }
    }
}

#[derive(Clone, Copy)]
pub struct FrustumProbe<V: Vector> {
    sides: [Option<HalfSpaceProbe<V>>; 6],
}

impl<V: Vector> FrustumProbe<V> {
    #[inline(always)]
    pub fn new(frustum: &Frustum<V>, origin: V) -> Self {
        let side = |index| Some(HalfSpaceProbe::new(*frustum.half_spaces().get(index)?, origin));
        Self { sides: std::array::from_fn(side) }
    }
}

impl<V: Vector> Probe<V> for FrustumProbe<V> {
    #[inline(always)]
    fn test<S: Simd>(&self, simd: S, node: &Node<V>) -> Verdict<S> {
        let used = node.min(simd, 0).simd_lt(f32::INFINITY);
        let mut all = Verdict { hit: used, unsure: mask32x16::splat(simd, false) };
        for side in self.sides.iter().flatten() {
            let verdict = side.test(simd, node);
            all = Verdict { hit: all.hit & verdict.hit, unsure: all.unsure | verdict.unsure };
        }
        all
    }
}
