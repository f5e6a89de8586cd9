//! The closed form for two capsules.

use super::{Closest, Pair};
use crate::Vector;
use crate::geometry::directions::{NEGLIGIBLE, clamp, cross_dot, split};
use crate::shape::{Core, Gap};

impl<V: Vector> Pair<'_, V> {
    /// Whether both cores are segments, at too wide an angle to bear on each other at two points.
    #[inline(always)]
    pub fn are_skew_segments(&self) -> bool {
        matches!((&self.a.core, &self.b.core), (Core::Segment(a), Core::Segment(b))
                if a.direction.dot(self.rotation.times(b.direction)).abs() < 0.98)
    }

    /// `None` unless both cores are segments, far enough apart for the gap to have a direction.
    #[inline(always)]
    pub(super) fn between_segments(&self) -> Option<Closest<V>> {
        let (Core::Segment(a), Core::Segment(b)) = (&self.a.core, &self.b.core) else {
            return None;
        };
        let (u, v) = (a.direction, self.rotation.times(b.direction));
        let offset = self.point_of_b(b.ends[0]) - a.ends[0];
        // From where the lines pass each other, go to the nearest point of each segment in turn.
        let along_a = clamp(crossing(offset, u, v), 0.0, a.length);
        let along_b = clamp(along_a * u.dot(v) - offset.dot(v), 0.0, b.length);
        let along_a = clamp(along_b * u.dot(v) + offset.dot(u), 0.0, a.length);
        let (normal, distance) = split(offset + v * along_b - u * along_a)?;
        let closest = Closest { gap: Gap { distance, normal }, on_a: a.ends[0] + u * along_a };
        (distance > 1e-5 * (a.length + b.length)).then_some(closest)
    }
}

/// The multiple of `u` that is nearest to the line through `offset` along `v`; 0 if parallel.
#[inline(always)]
pub fn crossing<V: Vector>(offset: V, u: V, v: V) -> f64 {
    cross_dot(offset, v, u, v) / (cross_dot(u, v, u, v) + NEGLIGIBLE * NEGLIGIBLE)
}
