use super::convex::interval_of;
use super::{Convex, Crease, Entry, Faceted, Gap, Patch, Point};
use crate::Vector;
use crate::geometry::directions::{
    NEGLIGIBLE, across, axis, clamp, cross_dot, perp, perpendicular, split, unit,
};
use crate::geometry::{greater, lesser};

/// A straight line between two points: the core of a capsule.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Segment<V> {
    pub ends: [V; 2],
    /// Of unit length, even if the ends coincide.
    pub direction: V,
    pub length: f64,
}

impl<V: Vector> Segment<V> {
    #[inline]
    pub fn new(start: V, end: V) -> Self {
        let (direction, length) = split(end - start).unwrap_or((axis(1), 0.0));
        Self { ends: [start, end], direction, length }
    }

    #[inline(always)]
    pub fn gap_to(&self, point: V) -> Gap<V> {
        let offset = point - self.ends[0];
        let along = offset.dot(self.direction);
        // The second pass keeps the normal square to the line when the point is nearly on it.
        let aside = across(offset - self.direction * along, self.direction);
        let beyond = along - clamp(along, 0.0, self.length);
        let gap = Gap::spanning(aside + self.direction * beyond, || perpendicular(self.direction));
        if gap.distance > 1e-14 * self.length {
            return gap;
        }
        Gap { normal: perpendicular(self.direction), ..gap }
    }

    /// Where a ray enters the capsule of `radius` about the segment.
    #[inline(always)]
    pub fn grown_entry(&self, radius: f64, origin: V, direction: V) -> Entry<V> {
        let offset = origin - self.ends[0];
        if V::DIM == 2 {
            // Most rays pass with both ends clear on one side.
            let [a, b] = self.ends.map(|end| perp(direction).dot(end - origin));
            if (lesser(a, b) > radius) | (greater(a, b) < -radius) {
                return Entry::Miss;
            }
            // With no radius, the rest cross between the ends.
            if radius == 0.0
                && a * b < 0.0
                && let along = self.length * (a / (a - b))
                && let distance = along * self.direction.dot(direction) - offset.dot(direction)
                && distance > 1e-12 * self.length
            {
                let normal = perp(self.direction) * 1_f64.copysign(b);
                return Entry::Hit(Gap { distance, normal });
            }
        }
        let (aside, drift) = (across(offset, self.direction), across(direction, self.direction));
        let mut along = offset.dot(self.direction);
        let excess = aside.dot(aside) - radius * radius;
        let rounding = 1e-30 * offset.dot(offset);
        if excess > rounding {
            // The ray starts outside the endless tube about the line.
            let closing = -aside.dot(drift);
            let skew = if V::DIM == 2 { 0.0 } else { cross_dot(aside, drift, aside, drift) };
            let discriminant = radius * radius * drift.dot(drift) - skew;
            if (closing <= NEGLIGIBLE) | (discriminant < 0.0) {
                return Entry::Miss;
            }
            let distance = match V::DIM {
                2 => {
                    let side = perp(self.direction);
                    (side.dot(offset).abs() - radius) / side.dot(direction).abs()
                }
                _ => excess / (closing + discriminant.sqrt()),
            };
            along += distance * direction.dot(self.direction);
            if (0.0..=self.length).contains(&along) {
                let normal = if V::DIM == 2 {
                    perp(self.direction) * 1_f64.copysign(perp(self.direction).dot(offset))
                } else {
                    let is_thick = radius * radius > 1e6 * rounding;
                    unit(if is_thick { aside + drift * distance } else { aside })
                };
                return Entry::Hit(Gap { distance: greater(distance, 0.0), normal });
            }
        } else if (0.0..=self.length).contains(&along) {
            return Entry::Inside;
        }
        let end = usize::from(along > 0.0);
        match Point::grown_entry(radius, origin - self.ends[end], direction) {
            // Rounding can put the hit on the half of the ball that is within the tube.
            Entry::Hit(gap) if gap.normal.dot(self.direction) * [1.0, -1.0][end] > 1e-9 => {
                let sideways = across(gap.normal, self.direction);
                let normal = Gap::spanning(sideways, || perpendicular(self.direction)).normal;
                Entry::Hit(Gap { normal, ..gap })
            }
            entry => entry,
        }
    }
}

impl<V: Vector> Convex<V> for Segment<V> {
    #[inline(always)]
    fn support(&self, direction: V) -> V {
        self.ends[usize::from(direction.dot(self.direction) > 0.0)]
    }

    #[inline(always)]
    fn gap(&self, point: V) -> Option<Gap<V>> {
        Some(self.gap_to(point))
    }

    #[inline(always)]
    fn patch<const N: usize>(&self, _: V, patch: &mut Patch<V, N>) {
        patch.push(self.ends[0], 0);
        if self.length > 0.0 {
            patch.push(self.ends[1], 1);
        }
    }

    fn creases(&self, visit: &mut dyn FnMut(Crease<V>)) {
        visit(Crease::Edge(self.direction));
    }
}

impl<V: Vector> Faceted<V> for Segment<V> {
    const EDGES: usize = 1;

    #[inline(always)]
    fn interval(&self, axis: V) -> (f64, f64) {
        interval_of(&self.ends, axis)
    }

    #[inline(always)]
    fn slab_count(&self) -> usize {
        usize::from(V::DIM == 2)
    }

    #[inline(always)]
    fn slab(&self, _: usize) -> (V, (f64, f64)) {
        let side = perp(self.direction);
        (side, (side.dot(self.ends[0]), side.dot(self.ends[0])))
    }

    #[inline(always)]
    fn edge(&self, _: usize) -> V {
        self.direction
    }

    #[inline(always)]
    fn holds(&self, _: usize, point: V, slack: f64) -> bool {
        let along = (point - self.ends[0]).dot(self.direction);
        (along >= -slack) & (along <= self.length + slack)
    }

    #[inline(always)]
    fn corners(&self) -> impl Iterator<Item = V> + Clone {
        self.ends.iter().copied()
    }
}
