use super::{Convex, Crease, Entry, Faceted, Gap, Patch, Span};
use crate::Vector;
use crate::geometry::directions::{axis, clamp, greatest, greatest_axis, split};
use crate::geometry::on_all_axes;

/// A box about the origin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cuboid<V> {
    pub half: V,
}

impl<V: Vector> Cuboid<V> {
    #[inline(always)]
    pub fn is_flat(&self) -> bool {
        (0..V::DIM).any(|i| self.half[i] == 0.0)
    }
}

impl<V: Vector> Convex<V> for Cuboid<V> {
    #[inline(always)]
    fn support(&self, direction: V) -> V {
        V::from_fn(|i| self.half[i].copysign(direction[i]))
    }

    #[inline(always)]
    fn gap(&self, point: V) -> Option<Gap<V>> {
        let outside = V::from_fn(|i| point[i] - clamp(point[i], -self.half[i], self.half[i]));
        let (normal, distance) = split(outside).unwrap_or_else(|| {
            let (face, distance) = greatest((0..V::DIM).map(|i| point[i].abs() - self.half[i]));
            (axis::<V>(face) * 1_f64.copysign(point[face]), distance)
        });
        Some(Gap { distance, normal })
    }

    #[inline(always)]
    fn entry(&self, origin: V, direction: V) -> Option<Entry<V>> {
        let (mut span, mut face) = (Span::ALL, 0);
        for i in 0..V::DIM {
            let (low, high) = (-self.half[i] - origin[i], self.half[i] - origin[i]);
            face =
                std::hint::select_unpredictable(span.clip_slab(low, high, direction[i]), i, face);
        }
        Some(span.entry(|| axis::<V>(face) * -1_f64.copysign(direction[face])))
    }

    #[inline(always)]
    fn patch<const N: usize>(&self, direction: V, patch: &mut Patch<V, N>) {
        if V::DIM == 2 {
            // The leading corner, and the next along the side that is squarer to the direction.
            let (lead, is_level) =
                (self.support(direction), direction[1].abs() > direction[0].abs());
            let flip = [1.0, -1.0][usize::from(is_level)];
            let name = u32::from(direction[0].is_sign_positive())
                | u32::from(direction[1].is_sign_positive()) << 1;
            patch.push(lead, name);
            patch
                .push(V::from_fn(|i| lead[i] * [flip, -flip][i]), name ^ (2 - u32::from(is_level)));
            return;
        }
        let face = greatest_axis(V::from_fn(|i| direction[i].abs()));
        let (u, v) = ((face + 1) % V::DIM, (face + 2) % V::DIM);
        let reach = |i: usize| axis::<V>(i) * self.half[i];
        let middle = reach(face) * 1_f64.copysign(direction[face]);
        // A corner's name has a bit for each axis on which it is at the top.
        let name = u32::from(direction[face].is_sign_positive()) << face;

        patch.normal = axis(face);
        patch.push(middle - reach(u) - reach(v), name);
        patch.push(middle + reach(u) - reach(v), name | 1 << u);
        patch.push(middle + reach(u) + reach(v), name | 1 << u | 1 << v);
        patch.push(middle - reach(u) + reach(v), name | 1 << v);
        if self.half[u] == 0.0 || self.half[v] == 0.0 {
            let (low, high) = (patch.corners()[0], patch.corners()[2]);
            *patch = Patch::new();
            patch.push(low, name);
            patch.push(high, name | 1 << u | 1 << v);
        }
    }

    fn creases(&self, visit: &mut dyn FnMut(Crease<V>)) {
        (0..3).map(axis).map(Crease::Edge).for_each(visit);
    }
}

impl<V: Vector> Faceted<V> for Cuboid<V> {
    const EDGES: usize = 3;

    #[inline(always)]
    fn interval(&self, axis: V) -> (f64, f64) {
        let reach = V::from_fn(|i| axis[i].abs()).dot(self.half);
        (-reach, reach)
    }

    #[inline(always)]
    fn slab_count(&self) -> usize {
        V::DIM
    }

    #[inline(always)]
    fn slab(&self, index: usize) -> (V, (f64, f64)) {
        (axis(index), (-self.half[index], self.half[index]))
    }

    #[inline(always)]
    fn edge(&self, index: usize) -> V {
        axis(index)
    }

    #[inline(always)]
    fn holds(&self, _: usize, point: V, slack: f64) -> bool {
        on_all_axes::<V>(|i| point[i].abs() <= self.half[i] + slack)
    }

    #[inline(always)]
    fn corners(&self) -> impl Iterator<Item = V> + Clone {
        (0..1 << V::DIM).map(|bits| V::from_fn(|i| self.half[i] * [-1.0, 1.0][bits >> i & 1]))
    }
}
