//! Putting boxes in order of height, to find the lowest point of a mesh.

use fearless_simd::{f32x16, prelude::*};

use crate::Vector;
use crate::tree::hierarchy::Node;
use crate::tree::walk::{Aim, Gauge};

/// Its distances are heights along the unit vector `up`, above a point that no box is below.
pub struct Slope<V> {
    pub up: V,
    pub floor: V,
}

#[derive(Clone, Copy)]
struct SlopeGauge<V: Vector> {
    up: V::Array<f32>,
    floor: V::Array<f32>,
}

impl<V: Vector> Aim<V> for Slope<V> {
    #[inline(always)]
    fn gauge(&self, _: f64, origin: V) -> impl Gauge<V> {
        let narrowed = |vector: V| V::array(|axis| vector[axis] as f32);
        SlopeGauge::<V> { up: narrowed(self.up), floor: narrowed(self.floor - origin) }
    }
}

impl<V: Vector> Gauge<V> for SlopeGauge<V> {
    #[inline(always)]
    fn lower_bounds<S: Simd>(&self, simd: S, node: &Node<V>) -> f32x16<S> {
        let mut height = f32x16::splat(simd, 0.0);
        for axis in 0..V::DIM {
            let (up, floor) = (self.up[axis], self.floor[axis]);
            let side = node.side(simd, up < 0.0, axis);
            let error = (side.abs() + floor.abs()) * (8.0 * f32::EPSILON * up.abs());
            height += (side - floor) * up - error;
        }
        let is_used = node.min(simd, 0).simd_lt(f32::INFINITY);
        is_used.select(height.max(0.0), f32x16::splat(simd, f32::INFINITY))
    }

    #[inline(always)]
    fn scale(&self, height: f64) -> f32 {
        height as f32
    }
}
