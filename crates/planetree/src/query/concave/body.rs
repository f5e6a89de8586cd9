//! A convex shape against a mesh. Normals run from the mesh to the body.

use super::sweep::Mover;
use super::{Best, rounding, with_shape};
use crate::geometry::directions::{axis, split};
use crate::geometry::{Matrix, greater};
use crate::query::manifold::Pool;
use crate::query::pair::Pair;
use crate::query::route::{Body, ROUNDING, accuracy};
use crate::query::separation::within;
use crate::query::{Posed, Separation, ShapeHit};
use crate::shape::{Convex, Facet, Solid};
use crate::tree::parts::STOP;
use crate::{Aabb, FacetMesh, Ray, Sweep, Vector};

pub struct BodyOnMesh<'a, V: Vector> {
    mesh: &'a FacetMesh<V>,
    guest: &'a Posed<'a, V>,
    body: Body<'a, V>,
    rotation: Matrix<V>,
    aabb: Aabb<V>,
    /// A point well inside the body.
    center: V,
}

impl<'a, V: Vector> BodyOnMesh<'a, V> {
    #[inline]
    pub fn new(mesh: &'a FacetMesh<V>, guest: &'a Posed<'a, V>, body: Body<'a, V>) -> Self {
        let (rotation, position) = (body.pose.matrix(), body.position());
        let (mut min, mut max, mut sum) = (position, position, V::ZERO);
        for i in 0..if body.is_ball() { 0 } else { V::DIM } {
            let way = rotation.transpose_times(axis(i));
            let (low, high) = (body.solid.core.support(-way), body.solid.core.support(way));
            (min[i], max[i]) = (min[i] + way.dot(low), max[i] + way.dot(high));
            sum += low + high;
        }
        let aabb = Aabb::from_ordered(min, max).padded(body.solid.radius + rounding(guest));
        let center = position + rotation.times(sum * (0.5 / V::DIM as f64));
        Self { mesh, guest, body, rotation, aabb, center }
    }

    /// The point of the body that is lowest along the unit vector `up`.
    #[inline(always)]
    fn lowest(&self, up: V) -> V {
        let core = self.body.solid.core.support(self.rotation.transpose_times(-up));
        self.body.position() + self.rotation.times(core) - up * self.body.solid.radius
    }

    fn is_buried(&self) -> bool {
        self.mesh.is_solid() && self.mesh.encloses(self.center)
    }

    fn tolerance(&self, size: f64, reach: f64) -> f64 {
        accuracy(self.body.solid.size, size) + ROUNDING * (self.aabb.reach() + reach)
    }

    /// Whether the facet's plane shows it to be more than `limit` from the body.
    #[inline(always)]
    fn is_clear_of(&self, facet: &Facet<V>, limit: f64) -> bool {
        facet.normal().is_some_and(|normal| {
            let up = normal * 1_f64.copysign((self.center - facet.0[0]).dot(normal));
            let error = ROUNDING * (self.aabb.reach() + facet.aabb().reach());
            facet.heights(up, self.lowest(up)).1 < -limit - error
        })
    }

    pub fn overlaps(&self) -> bool {
        let meets = |index| {
            let facet = self.mesh.facet(index);
            let meets =
                !self.is_clear_of(&facet, 0.0) && with_shape(&facet, |it| it.overlaps(*self.guest));
            meets.then_some(())
        };
        self.mesh.tree().find_in(self.aabb, meets).is_some() || self.is_buried()
    }

    pub fn separation(&self, limit: f64) -> Option<Separation<V>> {
        let frame = self.mesh.frame();
        let touching = self.tolerance(frame.size().max_abs(), frame.reach());
        if self.is_buried() {
            return self.contacts(touching).deepest();
        }
        let mut best = Best::within(limit);
        self.mesh.tree().nearest_first(&self.aabb, limit, |index| {
            let facet = self.mesh.facet(index);
            if self.is_clear_of(&facet, best.value) {
                return best.value;
            }
            let it = with_shape(&facet, |facet| within(facet, self.guest, best.value));
            let limit = best.offer(index, it.map(|it| (it.distance, it)));
            if best.found.is_some() && limit <= touching { STOP } else { limit }
        });
        let (_, nearest) = best.found?;
        // Only at a distance is the nearest facet's normal sure to be the mesh's.
        let deepest = (nearest.distance <= touching).then(|| self.contacts(touching).deepest());
        deepest.flatten().or(Some(nearest))
    }

    pub fn contacts(&self, margin: f64) -> Pool<V> {
        let (mut pool, mut doubtful) = (Pool::new(), Best::within(margin));
        self.mesh.tree().for_each_in(self.aabb.padded(margin), |index| {
            let rejected = self.add_facet(index, margin, &mut pool);
            doubtful.offer(index, rejected.map(|it| (it.distance, it)));
        });
        if let Some(it) = self.way_out() {
            pool.add_separation(&it, [u32::MAX, 0]);
        }
        // A body that is tangled in the mesh may have no contact that tells of it.
        if let Some((index, it)) = doubtful.found {
            let enough = it.distance
                + 0.5 * it.distance.abs()
                + self.tolerance(self.mesh.frame().size().max_abs(), 0.0);
            if pool.deepest().is_none_or(|deepest| deepest.distance > enough) {
                pool.add_separation(&it, [index, 1]);
            }
        }
        pool
    }

    /// Adds the contacts with one facet. If the facet by itself would part from the body along a
    /// normal that the mesh does not have, returns that separation.
    #[inline]
    fn add_facet(&self, index: u32, margin: f64, pool: &mut Pool<V>) -> Option<Separation<V>> {
        let facet = self.mesh.outward_facet(index);
        let face = facet.normal().map(|normal| self.face(&facet, normal));
        if face.is_some_and(|face| face.height > margin) {
            return None;
        }
        let solid = facet.solid();
        let tolerance = self.tolerance(solid.size, solid.reach);
        let add = |pool: &mut Pool<V>, it: &Separation<V>| {
            let is_wanted = |_, distance| distance >= it.distance - tolerance;
            if self.clip(&solid, it.normal, margin, index, pool, is_wanted)
                > it.distance + tolerance
            {
                pool.add_separation(it, [index, 0]);
            }
        };
        if let Some(face) = face
            && self.bears_squarely(&facet, &face)
        {
            add(pool, &face.separation());
            return None;
        }
        let own = with_shape(&facet, |facet| within(facet, self.guest, margin));
        match (own, face) {
            (Some(own), Some(face)) if face.height >= own.distance - tolerance => {
                add(pool, &Separation::starting_at(own.points[0], face.up, face.height));
            }
            (Some(own), _) if self.mesh.has_normal(&facet, own.points[0], own.normal) => {
                add(pool, &own)
            }
            (_, None) => return own,
            // The face stands in for the edge, at points of the body that have no nearer way out.
            (_, Some(face)) => {
                let gap = own.map_or(f64::INFINITY, |it| it.distance);
                let meets = gap <= tolerance;
                let is_sunk = |point, distance: f64| {
                    self.is_sunk(&facet, point, face.up * distance, meets, tolerance)
                };
                let is_wanted = |point: V, distance: f64| {
                    distance >= gap - tolerance || (meets && is_sunk(point, distance))
                };
                let least =
                    own.map_or(gap, |_| self.clip(&solid, face.up, margin, index, pool, is_wanted));
                // A slanted body may be deepest under a facet that it does not touch.
                if least > face.height + tolerance
                    && face.height < 0.0
                    && facet.covers(face.front, face.lowest, -rounding(self.guest))
                    && facet.aabb().overlaps(self.aabb)
                    && is_sunk(face.separation().points[0], face.height)
                {
                    pool.add_separation(&face.separation(), [index, 0]);
                }
                return own;
            }
        }
        None
    }

    /// A surface turns to the body whichever side its centre is on.
    #[inline(always)]
    fn face(&self, facet: &Facet<V>, front: V) -> Face<V> {
        let is_front = self.mesh.is_solid() || (self.center - facet.0[0]).dot(front) >= 0.0;
        let up = if is_front { front } else { -front };
        let lowest = self.lowest(up);
        Face { front, up, lowest, height: (lowest - facet.0[0]).dot(up) }
    }

    /// Whether the body's lowest point is so far from the rim that no edge can matter.
    #[inline(always)]
    fn bears_squarely(&self, facet: &Facet<V>, face: &Face<V>) -> bool {
        let depth = greater(-face.height, 0.0);
        let rise = (self.center - face.lowest).dot(face.up);
        facet.covers(face.front, face.lowest, depth)
            && (depth == 0.0 || {
                let at_surface = face.lowest + (self.center - face.lowest) * (depth / rise);
                rise >= depth && facet.covers(face.front, at_surface, 0.0)
            })
    }

    /// Whether the body's point at `offset` from a facet's `point` has come there through the
    /// surface, and has no nearer way out. `meets` says that the body touches the facet.
    fn is_sunk(&self, facet: &Facet<V>, point: V, offset: V, meets: bool, tolerance: f64) -> bool {
        // The rim of a facet can be seen even from its wrong side.
        let (sunk, point) = (point + offset, point + (facet.centroid() - point) * 0.01);
        let is_hidden = |target: V| {
            split(target - self.center).is_some_and(|(direction, length)| {
                let ray = Ray::unchecked(self.center, direction);
                self.mesh.first_crossing(ray, greater(length - tolerance, 0.0)).is_some()
            })
        };
        self.mesh.nearest_facet(sunk, greater(offset.length() - tolerance, 0.0)).is_none()
            && (self.mesh.is_solid() || (!is_hidden(point) && (meets || is_hidden(sunk))))
    }

    /// The way out for a body whose centre is in the solid, and how deep the body goes behind that.
    fn way_out(&self) -> Option<Separation<V>> {
        let exit = self.is_buried().then(|| self.mesh.project(self.center, f64::INFINITY))??;
        let back = 2.0 * self.body.solid.size;
        let ray = Ray::unchecked(self.center - exit.normal * back, exit.normal);
        let behind = self.guest.cast_ray(ray, back).map_or(0.0, |hit| back - hit.distance);
        Some(Separation::starting_at(exit.point, exit.normal, exit.distance - behind))
    }

    #[inline(always)]
    fn clip(
        &self,
        facet: &Solid<V>,
        normal: V,
        margin: f64,
        index: u32,
        pool: &mut Pool<V>,
        is_wanted: impl Fn(V, f64) -> bool,
    ) -> f64 {
        if self.body.is_ball() {
            return f64::INFINITY;
        }
        let (rotation, translation) = (self.rotation, self.body.position());
        let pair = Pair { a: facet, b: self.body.solid, rotation, translation };
        pool.add_clipped(&pair, normal, margin, [index, 0], is_wanted)
    }

    pub fn cast(&self, motion: V, slack: f64) -> Option<ShapeHit<V>> {
        let mover = Mover { mesh: self.mesh, motion, slack };
        let placed = |offset: V| self.guest.shape.at(self.guest.pose.shifted(offset));
        let contacts_at = |offset: V, margin: f64| {
            let guest = placed(offset);
            BodyOnMesh::new(self.mesh, &guest, Body { pose: &guest.pose, ..self.body })
                .contacts(margin)
        };
        let separation_at = |offset: V| contacts_at(offset, slack).deepest();
        if let Some(hit) = mover.at_start(self.separation(slack), separation_at) {
            return Some(hit);
        }
        let (sweep, mut best) =
            (Sweep::unchecked(self.aabb.padded(slack), motion), Best::within(1.0));
        self.mesh.tree().nearest_first(&sweep, 1.0, |index| {
            let (facet, limit) = (self.mesh.facet(index), best.value);
            let lowest = |up: V| self.lowest(up);
            best.offer(index, mover.against(&facet, self.guest, lowest, limit, |_, _| true))
        });
        best.found.map(|(index, touch)| mover.finish(index, touch, contacts_at))
    }
}

/// How the body lies over a facet's plane.
#[derive(Clone, Copy)]
struct Face<V> {
    front: V,
    /// The normal of the side that bears.
    up: V,
    lowest: V,
    height: f64,
}

impl<V: Vector> Face<V> {
    #[inline(always)]
    fn separation(&self) -> Separation<V> {
        Separation::starting_at(self.lowest - self.up * self.height, self.up, self.height)
    }
}
