//! Casts against the facets of a mesh. What slides along the mesh grazes the edge of each facet
//! that it comes to, so a touch counts only if the move would go on to cut in.

use super::with_shape;
use crate::geometry::directions::split;
use crate::geometry::greater;
use crate::query::cast::cast;
use crate::query::manifold::Pool;
use crate::query::{Posed, Separation, ShapeHit};
use crate::shape::Facet;
use crate::{FacetMesh, Vector};

/// A move at a smaller angle than this to a surface may be only a graze.
const GLANCING: f64 = 1e-3;

pub struct Mover<'a, V: Vector> {
    pub mesh: &'a FacetMesh<V>,
    pub motion: V,
    pub slack: f64,
}

/// A hit on one facet, and whether its normal is one that the whole shapes have.
pub type Touch<V> = (ShapeHit<V>, bool);

impl<V: Vector> Mover<'_, V> {
    /// The hit of shapes that penetrate, or that touch and plainly move inward. `start` is their
    /// separation if they touch, and `separation_at` that after a move.
    ///
    /// Facet by facet this could be missed, since flat things pass through each other at no depth.
    pub fn at_start(
        &self,
        start: Option<Separation<V>>,
        separation_at: impl Fn(V) -> Option<Separation<V>>,
    ) -> Option<ShapeHit<V>> {
        let start = start.filter(|it| it.distance <= self.slack)?.swapped_if(true);
        if start.distance < -self.slack {
            return Some(ShapeHit::at_start(&start, true));
        }
        let (direction, _) = split(self.motion)?;
        let speed = start.normal.dot(direction);
        let sinks = speed > GLANCING
            && separation_at(direction * (4.0 * self.slack / speed))?.distance < -2.0 * self.slack;
        let facet = || self.mesh.project(start.points[1], f64::INFINITY)?.facet;
        sinks.then(|| ShapeHit { facet: facet(), ..ShapeHit::at_start(&start, false) })
    }

    /// The fraction and the touch of a convex `part` on a facet. May be `None` past `limit`.
    ///
    /// `lowest` gives the part's lowest point along a direction. `part_has_normal` tells whether
    /// what it is a part of has a normal at a point, before the move.
    #[inline]
    pub fn against(
        &self,
        facet: &Facet<V>,
        part: &Posed<'_, V>,
        lowest: impl Fn(V) -> V,
        limit: f64,
        part_has_normal: impl Fn(V, V) -> bool,
    ) -> Option<(f64, Touch<V>)> {
        let front = facet.normal();
        if let Some(front) = front
            && [front, -front].into_iter().any(|up| self.stays_above(facet, up, lowest(up), limit))
        {
            return None;
        }
        with_shape(facet, |target| {
            let hit =
                cast(part, self.motion, target, self.slack).filter(|it| it.fraction <= limit)?;
            let hit = ShapeHit { started_penetrating: false, ..hit };
            let travel = self.motion * hit.fraction;
            let is_in_face = front.is_some_and(|it| facet.covers(it, hit.point, 4.0 * self.slack));
            let is_true = (is_in_face || self.mesh.has_normal(facet, hit.point, -hit.normal))
                && part_has_normal(hit.point - travel, hit.normal);
            let is_plain = is_true && hit.normal.dot(self.motion) > GLANCING * self.motion.length();
            let cuts_in = || {
                let met = part.shape.at(part.pose.shifted(travel));
                cast(&met, self.motion - travel * (1.0 - 1e-9), target, self.slack).is_some()
            };
            (is_plain || hit.fraction == 0.0 || cuts_in()).then_some((hit.fraction, (hit, is_true)))
        })
    }

    /// Whether a part stays clear of one side of the facet's plane, or only rests on it.
    #[inline(always)]
    fn stays_above(&self, facet: &Facet<V>, up: V, lowest: V, limit: f64) -> bool {
        let (start, climb) = (-facet.heights(up, lowest).1, self.motion.dot(up));
        if start > self.slack {
            return start + climb * limit > self.slack;
        }
        // As between convex shapes, a short move from contact is carried on to see where it leads.
        let carried = climb * greater(1e3 * self.slack / self.motion.length(), 1.0);
        start >= -self.slack && start + carried >= -2.0 * self.slack
    }

    /// Mends a false normal from the contacts of the whole shapes, given a move and a margin.
    pub fn finish(
        &self,
        index: u32,
        (mut hit, is_true): Touch<V>,
        contacts_at: impl Fn(V, f64) -> Pool<V>,
    ) -> ShapeHit<V> {
        if !is_true {
            let contacts = contacts_at(self.motion * hit.fraction, 2.0 * self.slack);
            let speed = |it: &Separation<V>| -it.normal.dot(self.motion);
            let opposed = contacts.separations().max_by(|a, b| speed(a).total_cmp(&speed(b)));
            hit.normal = opposed.filter(|it| speed(it) > 0.0).map_or(hit.normal, |it| -it.normal);
        }
        ShapeHit { facet: self.mesh.locate(index, hit.point), ..hit }
    }
}
