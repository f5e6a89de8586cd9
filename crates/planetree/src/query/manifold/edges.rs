//! Contacts between two edges, which is all that 2D needs.

use std::hint::select_unpredictable;

use super::{Contact, ContactId};
use crate::Vector;
use crate::geometry::directions::{across, clamp, cross, perp, split};
use crate::geometry::{greater, lesser};
use crate::shape::Patch;

/// The ends of the stretch that two edges share, seen along the normal: for each, a contact on
/// the first edge, and how far the second is to one side of it.
///
/// An end within `range` of a corner of the second edge takes that corner's name.
#[inline(always)]
pub fn shared_stretch<V: Vector, const N: usize>(
    a: &Patch<V, N>,
    b: &Patch<V, N>,
    normal: V,
    range: f64,
) -> Option<[(Contact<V>, f64); 2]> {
    let (&[a0, a1], &[b0, b1]) = (a.corners(), b.corners()) else { return None };
    let tangent = if V::DIM == 2 { perp(normal) } else { split(across(a1 - a0, normal))?.0 };
    // Places along the tangent, with the first edge running from 0 to `length`.
    let length = (a1 - a0).dot(tangent);
    let (tangent, length) = (tangent * 1_f64.copysign(length), length.abs());
    let (start, end) = ((b0 - a0).dot(tangent), (b1 - a0).dot(tangent));
    let (low, high) = (greater(lesser(start, end), 0.0), lesser(greater(start, end), length));
    if low >= high {
        return None;
    }
    Some([low, high].map(
        #[inline(always)]
        |at| {
            let (s, t) = (at / length, clamp((at - start) / (end - start), 0.0, 1.0));
            let point = a0 + (a1 - a0) * s;
            let offset = b0 + (b1 - b0) * t - point;
            let nearer = |patch: &Patch<V, N>, share: f64| {
                select_unpredictable(share > 0.5, patch.names[1], patch.names[0])
            };
            let is_on_b = lesser((at - start).abs(), (at - end).abs()) <= range;
            let id = select_unpredictable(
                is_on_b,
                ContactId::corner_of_b(nearer(b, t)),
                ContactId::corner_of_a(nearer(a, s)),
            );
            let aside = if V::DIM == 2 { 0.0 } else { offset.dot(cross(tangent, normal)).abs() };
            (Contact { point, distance: offset.dot(normal), id }, aside)
        },
    ))
}
