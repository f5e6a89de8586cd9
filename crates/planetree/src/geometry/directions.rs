//! Products and unit vectors for code that serves both 2D and 3D.

use super::{greater, lesser};
use crate::Vector;

/// Squared lengths below this count as zero, so that products of them cannot underflow.
pub const NEGLIGIBLE: f64 = 1e-140;

/// The unit vector along an axis.
#[inline(always)]
pub fn axis<V: Vector>(index: usize) -> V {
    V::from_fn(|i| if i == index { 1.0 } else { 0.0 })
}

/// The cross product. For 3D only.
#[inline(always)]
pub fn cross<V: Vector>(a: V, b: V) -> V {
    debug_assert_eq!(V::DIM, 3);
    V::from_fn(|i| {
        let (j, k) = ((i + 1) % V::DIM, (i + 2) % V::DIM);
        a[j] * b[k] - a[k] * b[j]
    })
}

/// A quarter turn anticlockwise. For 2D only.
#[inline(always)]
pub fn perp<V: Vector>(vector: V) -> V {
    debug_assert_eq!(V::DIM, 2);
    V::from_fn(|i| if i == 0 { -vector[1] } else { vector[0] })
}

/// The dot product of `a × b` and `c × d`. Unlike its expansion, it is accurate at small angles.
#[inline(always)]
pub fn cross_dot<V: Vector>(a: V, b: V, c: V, d: V) -> f64 {
    match V::DIM {
        2 => perp(a).dot(b) * perp(c).dot(d),
        _ => cross(a, b).dot(cross(c, d)),
    }
}

/// The direction and length of `vector`, unless it has next to none.
#[inline(always)]
pub fn split<V: Vector>(vector: V) -> Option<(V, f64)> {
    let squared = vector.dot(vector);
    (squared > NEGLIGIBLE).then(|| {
        let length = squared.sqrt();
        (vector / length, length)
    })
}

/// The direction of `vector`, or +y if it has none.
#[inline(always)]
pub fn unit<V: Vector>(vector: V) -> V {
    split(vector).map_or(axis(1), |(direction, _)| direction)
}

/// Some unit vector at right angles to `vector`.
#[inline]
pub fn perpendicular<V: Vector>(vector: V) -> V {
    match V::DIM {
        2 => unit(perp(vector)),
        _ => unit(cross(vector, axis(if vector[0].abs() > vector[2].abs() { 2 } else { 0 }))),
    }
}

/// What is left of `vector` without its part along the unit vector `direction`.
#[inline(always)]
pub fn across<V: Vector>(vector: V, direction: V) -> V {
    vector - direction * vector.dot(direction)
}

/// The axis with the greatest value; the first of equals.
#[inline(always)]
pub fn greatest_axis<V: Vector>(vector: V) -> usize {
    greatest((0..V::DIM).map(|i| vector[i])).0
}

/// The position and value of the greatest number; the first of equals.
#[inline(always)]
pub fn greatest(values: impl Iterator<Item = f64>) -> (usize, f64) {
    values.enumerate().fold((0, f64::NEG_INFINITY), |(at, most), (index, value)| {
        (std::hint::select_unpredictable(value > most, index, at), greater(value, most))
    })
}

/// `value` brought into a range. NaN becomes `low`.
#[inline(always)]
pub fn clamp(value: f64, low: f64, high: f64) -> f64 {
    lesser(greater(value, low), high)
}
