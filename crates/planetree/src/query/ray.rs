use super::pair::Pair;
use super::route::{Body, Wall};
use super::{Posed, concave};
use crate::shape::{Convex, Core, Entry, Form, Gap, Point, Solid};
use crate::{Ray, RayHit, Vector};

impl<V: Vector> Posed<'_, V> {
    /// Where `ray` enters the solid, up to `max_distance`.
    ///
    /// A ray that starts in the solid or on its surface hits at 0, with `started_inside` set and
    /// the normal of the nearest surface.
    #[inline]
    pub fn cast_ray(self, ray: Ray<V>, max_distance: f64) -> Option<RayHit<V>> {
        let (origin, direction) = (ray.origin(), ray.direction());
        let entry = match &self.shape.0 {
            Form::Bounded(solid) => {
                Body { solid, pose: &self.pose }.entry(origin, direction, max_distance)
            }
            Form::HalfSpace(local) => {
                let wall = Wall::new(local, &self.pose);
                let (height, speed) = (wall.height(origin), -wall.normal.dot(direction));
                if height <= 0.0 {
                    Entry::Inside
                } else if speed > 0.0 && height / speed < f64::INFINITY {
                    Entry::Hit(Gap { distance: height / speed, normal: wall.normal })
                } else {
                    Entry::Miss
                }
            }
            Form::Mesh(_) | Form::Compound(_) => {
                return concave::cast_ray(&self, ray, max_distance);
            }
        };
        let hit = match entry {
            Entry::Miss => return None,
            Entry::Hit(Gap { distance, normal }) => RayHit::entering(distance, normal),
            Entry::Inside => RayHit::inside(self.projection(origin).normal),
        };
        (hit.distance <= max_distance).then_some(hit)
    }
}

impl<V: Vector> Body<'_, V> {
    #[inline(always)]
    fn entry(self, origin: V, direction: V, max_distance: f64) -> Entry<V> {
        let (offset, radius) = (origin - self.position(), self.solid.radius);
        if self.is_ball() {
            return Point::grown_entry(radius, offset, direction);
        }
        let rotation = self.pose.matrix();
        let [origin, direction] = [offset, direction].map(|it| rotation.transpose_times(it));
        let entry = match &self.solid.core {
            Core::Segment(segment) => Some(segment.grown_entry(radius, origin, direction)),
            core => core.entry(origin, direction),
        };
        match entry.unwrap_or_else(|| self.searched_entry(origin, direction, max_distance)) {
            Entry::Hit(gap) => Entry::Hit(Gap { normal: rotation.times(gap.normal), ..gap }),
            other => other,
        }
    }

    #[inline(never)]
    fn searched_entry(self, origin: V, direction: V, max_distance: f64) -> Entry<V> {
        let point = Solid::POINT;
        match Pair::with_point(self.solid, &point, origin).cast(-direction, max_distance) {
            None => Entry::Miss,
            Some(impact) if impact.gap.distance > 0.0 => Entry::Hit(impact.gap),
            Some(_) => Entry::Inside,
        }
    }
}
