//! The depth where EPA gives up: when a whole ring of normals is nearly as good as the best, as
//! with anything near the axis of a cylinder.
//!
//! Such a ring is a crease of one of the shapes, and a search along a ring has only one dimension.

use glam::DVec2;

use super::Pair;
use super::ring::{Ring, Wave};
use crate::Vector;
use crate::geometry::directions::{axis, cross, perpendicular, split, unit};
use crate::shape::{Convex, Crease, Gap};

const FULL_TURN: [DVec2; 5] = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y, DVec2::X];

/// The normals `center + x u.x + y u.y` for unit vectors `u`.
struct Circle<V> {
    center: V,
    x: V,
    y: V,
}

impl<V: Vector> Circle<V> {
    fn great(x: V, y: V) -> Self {
        Self { center: V::ZERO, x, y }
    }

    fn at(&self, u: DVec2) -> V {
        self.center + self.x * u.x + self.y * u.y
    }
}

impl<V: Vector> Pair<'_, V> {
    /// The best of all normals, in 2D.
    pub(super) fn best_in_plane(&self) -> Gap<V> {
        let mut best = Gap { distance: f64::NEG_INFINITY, normal: axis(1) };
        self.search_circle(&mut best, &Circle::great(axis(0), axis(1)), &FULL_TURN);
        best
    }

    /// Improves on the gap of cores that are apart.
    #[cold]
    pub(super) fn best_near(&self, gap: Gap<V>) -> Gap<V> {
        let found = if V::DIM == 2 { self.best_in_plane() } else { self.best_on_creases(gap) };
        if found.distance > gap.distance { found } else { gap }
    }

    /// Improves on `best`, in 3D.
    #[cold]
    pub(super) fn best_on_creases(&self, mut best: Gap<V>) -> Gap<V> {
        // What is turned toward the other shape on `b` has normals opposite to the pair's.
        let of_b = |local: V| -self.rotation.times(local);
        self.a.core.creases(&mut |crease| self.search_crease(&mut best, crease, &|it| it, true));
        self.b.core.creases(&mut |crease| self.search_crease(&mut best, crease, &of_b, false));
        if self.is_curved() {
            self.climb(&mut best);
        }
        best
    }

    fn search_crease(
        &self,
        best: &mut Gap<V>,
        crease: Crease<V>,
        turn: &dyn Fn(V) -> V,
        of_a: bool,
    ) {
        match crease {
            Crease::Face(normal) => self.consider(best, turn(normal)),
            Crease::Edge(direction) => {
                let x = perpendicular(direction);
                let circle = Circle::great(turn(x), turn(cross(direction, x)));
                self.search_circle(best, &circle, &FULL_TURN);
            }
            Crease::Between(from, to) => {
                let Some(y) = square(to - from, from) else { return };
                let end = unit(DVec2::new(to.dot(from), to.dot(y)));
                let stops = [DVec2::X, if end.x < 0.0 { DVec2::Y } else { end }, end];
                self.search_circle(best, &Circle::great(turn(from), turn(y)), &stops);
            }
            Crease::Flank { radial, axial, offset } => {
                let [x, center, y] = [0, 1, 2].map(|i| turn(axis(i)) * [radial, axial][i % 2]);
                // The flank adds the same all round. Leaving it out makes the bound tight.
                let other = |normal: V| match of_a {
                    true => self.support_b(-normal),
                    false => self.translation - self.a.core.support(normal),
                };
                self.search_ring(best, &Circle { center, x, y }, &FULL_TURN, &other, -offset);
            }
        }
    }

    /// Goes to the nearest peak, by searching along the slope and then along the conjugate
    /// direction. On a ridge, that is the ridge.
    fn climb(&self, best: &mut Gap<V>) {
        self.consider(best, unit(self.heading()));
        for _ in 0..32 {
            let (before, normal) = (best.distance, best.normal);

            let Some(slope) = square(self.support(normal).offset, normal) else { return };
            self.search_circle(best, &Circle::great(normal, slope), &FULL_TURN);

            let (ahead, normal) = (cross(cross(normal, slope), best.normal) * 1e-4, best.normal);
            let jump = self.support(normal + ahead).offset - self.support(normal - ahead).offset;
            if let Some(conjugate) = square(cross(jump, normal), normal) {
                self.search_circle(best, &Circle::great(normal, conjugate), &FULL_TURN);
            }
            if best.distance - before <= 1e-3 * self.tolerance() {
                return;
            }
        }
    }

    fn consider(&self, best: &mut Gap<V>, normal: V) {
        let distance = self.support(normal).offset.dot(normal);
        if distance > best.distance {
            *best = Gap { distance, normal };
        }
    }

    fn search_circle(&self, best: &mut Gap<V>, circle: &Circle<V>, stops: &[DVec2]) {
        self.search_ring(best, circle, stops, &|normal| self.support(normal).offset, 0.0);
    }

    /// The gap along a normal is `normal · support(normal) + extra`.
    fn search_ring(
        &self,
        best: &mut Gap<V>,
        circle: &Circle<V>,
        stops: &[DVec2],
        support: &dyn Fn(V) -> V,
        extra: f64,
    ) {
        let wave = &|u: DVec2| {
            let point = support(circle.at(u));
            let swing = DVec2::new(point.dot(circle.x), point.dot(circle.y));
            Wave { swing, level: point.dot(circle.center) + extra }
        };
        let (tolerance, patience) = match self.is_curved() {
            true => (self.rounding() + 1e-3 * self.tolerance(), 5),
            false => (self.tolerance(), 20),
        };
        let mut ring = Ring { wave, tolerance, patience, best: best.distance, found: None };
        ring.search(stops);
        if let Some(u) = ring.found {
            *best = Gap { distance: ring.best, normal: circle.at(u) };
        }
    }
}

/// The direction of the part of `vector` that is square to `normal`. If that part is only rounding,
/// the result is still square.
fn square<V: Vector>(vector: V, normal: V) -> Option<V> {
    split(cross(cross(normal, vector), normal)).map(|(direction, _)| direction)
}
