use super::convex::interval_of;
use super::{Convex, Core, Crease, Entry, Faceted, Gap, Patch, Segment};
use crate::Vector;
use crate::geometry::directions::{across, axis, clamp, cross, greatest, split, unit};
use crate::geometry::{greater, lesser};

/// A triangle in 3D that has some area.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Triangle<V> {
    pub corners: [V; 3],
    pub normal: V,
}

impl<V: Vector> Triangle<V> {
    /// The triangle or, if its area is lost in rounding, its longest edge.
    pub fn or_segment(corners: [V; 3]) -> Core<V> {
        let (base, area_vector) = Self::base_and_area_vector(corners);
        match split(area_vector) {
            Some((normal, area)) if area > 1e-10 * base.length * base.length => {
                Core::Triangle(Self { corners, normal })
            }
            _ => Core::Segment(base),
        }
    }

    /// The longest edge, and the normal times twice the area. Even for a sliver, the normal is
    /// square to that edge.
    pub fn base_and_area_vector(corners: [V; 3]) -> (Segment<V>, V) {
        let edge = |i: usize| corners[(i + 1) % 3] - corners[i % 3];
        let (longest, _) = greatest((0..3).map(|i| edge(i).dot(edge(i))));
        let base = Segment::new(corners[longest], corners[(longest + 1) % 3]);
        (base, cross(edge(longest), across(edge(longest + 1), base.direction)))
    }
}

impl<V: Vector> Convex<V> for Triangle<V> {
    #[inline(always)]
    fn support(&self, direction: V) -> V {
        self.corners[greatest(self.corners.iter().map(|corner| corner.dot(direction))).0]
    }

    #[inline(always)]
    fn gap(&self, point: V) -> Option<Gap<V>> {
        let offsets = self.corners.map(|corner| point - corner);
        let height = offsets[0].dot(self.normal);
        let face = Gap { distance: height.abs(), normal: self.normal * 1_f64.copysign(height) };
        let is_within = |i: usize| cross(self.edge(i), offsets[i]).dot(self.normal) >= 0.0;
        if is_within(0) & is_within(1) & is_within(2) {
            return Some(face);
        }
        let beyond = |i: usize| {
            let along = offsets[i].dot(self.edge(i)) / self.edge(i).dot(self.edge(i));
            (along, along - clamp(along, 0.0, 1.0))
        };
        let places = [beyond(0), beyond(1), beyond(2)];
        let from_edge = |i: usize| offsets[i] - self.edge(i) * (places[i].0 - places[i].1);
        let (i, _) = greatest((0..3).map(|i| -from_edge(i).dot(from_edge(i))));
        // Built from its parts, the normal stays square to the edge however near the point is.
        let (edge, outward) = (self.edge(i), cross(self.edge(i), self.normal));
        let side = offsets[i].dot(outward) / edge.dot(edge);
        let side = if places[i].1 == 0.0 { greater(side, 0.0) } else { side };
        let gap = Gap::spanning(self.normal * height + outward * side + edge * places[i].1, || {
            face.normal
        });
        // So close to a corner, the direction to it is only rounding.
        let is_on_rim = gap.distance <= 1e-12 * edge.max_abs();
        Some(if is_on_rim { face } else { gap })
    }

    #[inline]
    fn entry(&self, origin: V, direction: V) -> Option<Entry<V>> {
        let climb = direction.dot(self.normal);
        let offset = self.corners[0] - origin;
        if climb.abs() < 1e-7 {
            let reach = offset.max_abs() + self.edge(0).max_abs() + self.edge(2).max_abs();
            return (offset.dot(self.normal).abs() > 1e-6 * reach).then_some(Entry::Miss);
        }
        // Seen along the ray. Two triangles get exactly opposite areas for an edge that they
        // share, so no ray passes between them.
        let right = cross(direction, axis(if direction[0].abs() > 0.6 { 2 } else { 0 }));
        let up = cross(direction, right);
        let seen = self.corners.map(|it| ((it - origin).dot(right), (it - origin).dot(up)));
        let area = |i: usize, j: usize| seen[i].0 * seen[j].1 - seen[i].1 * seen[j].0;
        let (a, b, c) = (area(0, 1) * climb, area(1, 2) * climb, area(2, 0) * climb);
        let distance = offset.dot(self.normal) / climb;
        Some(if (a < 0.0) | (b < 0.0) | (c < 0.0) | (distance < 0.0) {
            Entry::Miss
        } else if distance == 0.0 {
            Entry::Inside
        } else {
            Entry::Hit(Gap { distance, normal: self.normal * -1_f64.copysign(climb) })
        })
    }

    #[inline(always)]
    fn patch<const N: usize>(&self, _: V, patch: &mut Patch<V, N>) {
        patch.normal = self.normal;
        for (name, corner) in (0..).zip(self.corners) {
            patch.push(corner, name);
        }
    }

    fn creases(&self, visit: &mut dyn FnMut(Crease<V>)) {
        (0..3).map(|i| Crease::Edge(unit(self.edge(i)))).for_each(visit);
    }
}

impl<V: Vector> Faceted<V> for Triangle<V> {
    const EDGES: usize = 3;

    #[inline(always)]
    fn interval(&self, axis: V) -> (f64, f64) {
        interval_of(&self.corners, axis)
    }

    #[inline(always)]
    fn slab_count(&self) -> usize {
        1
    }

    #[inline(always)]
    fn slab(&self, _: usize) -> (V, (f64, f64)) {
        (self.normal, self.interval(self.normal))
    }

    #[inline(always)]
    fn edge(&self, index: usize) -> V {
        self.corners[(index + 1) % 3] - self.corners[index]
    }

    #[inline(always)]
    fn holds(&self, _: usize, point: V, _: f64) -> bool {
        let area = |i: usize| cross(self.edge(i), point - self.corners[i]).dot(self.normal);
        let (a, b, c) = (area(0), area(1), area(2));
        lesser(a, lesser(b, c)) >= -1e-12 * (a + b + c)
    }

    #[inline(always)]
    fn corners(&self) -> impl Iterator<Item = V> + Clone {
        self.corners.iter().copied()
    }
}
