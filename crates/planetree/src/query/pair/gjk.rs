//! The Gilbert–Johnson–Keerthi search for the distance between two cores, and its form for casts.

use super::simplex::Simplex;
use super::{Closest, Pair};
use crate::Vector;
use crate::geometry::directions::NEGLIGIBLE;
use crate::geometry::{greater, lesser};
use crate::shape::Gap;

/// A bound that only a faulty support function reaches.
const MOST_STEPS: usize = 128;
/// Rounding can hide the progress of one step, so a search outlasts a few that show none.
const MOST_STALLS: usize = 3;

pub enum Outcome<V> {
    /// The shapes are more than the limit apart.
    Beyond,
    Apart(Gap<V>),
    /// The cores touch, to within the tolerance, or penetrate.
    Overlapping,
}

impl<V: Vector> Pair<'_, V> {
    /// Leaves the last simplex in `simplex`, which starts empty.
    #[inline(never)]
    pub(super) fn gjk(
        &self,
        heading: V,
        limit: f64,
        tolerance: f64,
        simplex: &mut Simplex<V>,
    ) -> Outcome<V> {
        let limit = limit + self.radius() + self.rounding();
        let (mut nearest, mut least, mut stalls) = (heading, f64::INFINITY, 0);
        let mut best = Gap { distance: f64::NEG_INFINITY, normal: heading };
        let mut nearest_step = 0;
        for step in 0..MOST_STEPS {
            let (vertex, upper) = (self.support(nearest), greater(nearest.length(), NEGLIGIBLE));
            let normal = nearest * (1.0 / upper);
            let lower = Gap { distance: vertex.offset.dot(normal), normal };
            if lower.distance > greater(limit, 0.0) {
                return Outcome::Beyond;
            }
            if simplex.len() > 0 {
                if upper - lower.distance <= tolerance {
                    return Outcome::Apart(lower);
                }
                if lower.distance > best.distance {
                    best = lower;
                }
                stalls += usize::from(upper >= least);
                nearest_step = if upper < least { step } else { nearest_step };
                least = lesser(upper, least);
                if stalls > MOST_STALLS {
                    break;
                }
            }
            simplex.push(vertex);
            nearest = simplex.reduce();
            if nearest.dot(nearest) <= tolerance * tolerance + NEGLIGIBLE {
                if !simplex.is_full() || best.distance <= tolerance {
                    return Outcome::Overlapping;
                }
                // A plane parts the cores, so the simplex is too flat to tell inside from outside.
                break;
            }
        }
        if best.distance > 0.0 && nearest.length() > least + tolerance {
            self.replay(heading, nearest_step, simplex);
        }
        match best.distance > 0.0 {
            // Between a small curve and a long edge the simplex gets too thin to make progress.
            true if self.is_curved() && least - best.distance > self.tolerance() => {
                Outcome::Apart(self.best_near(best))
            }
            true => Outcome::Apart(Gap { distance: least, ..best }),
            false => Outcome::Overlapping,
        }
    }

    /// Goes back to the simplex of an earlier step, after rounding has led a search astray.
    #[cold]
    fn replay(&self, mut nearest: V, steps: usize, simplex: &mut Simplex<V>) {
        *simplex = Simplex::new();
        for _ in 0..steps {
            simplex.push(self.support(nearest));
            nearest = simplex.reduce();
        }
    }

    /// Van den Bergen's ray cast: whenever a plane parts the shapes, move up to it.
    #[inline(never)]
    pub(super) fn gjk_cast(&self, direction: V, length: f64) -> Option<Closest<V>> {
        let (tolerance, radius) = (self.tolerance(), self.radius());
        let mut simplex = Simplex::new();
        let mut hit = Gap { distance: 0.0, normal: direction };
        let (mut nearest, mut least, mut stalls) = (self.heading(), f64::INFINITY, 0);
        for _ in 0..MOST_STEPS {
            let mut vertex = self.support(nearest);
            vertex.offset -= direction * hit.distance;
            let upper = greater(nearest.length(), NEGLIGIBLE);
            let normal = nearest * (1.0 / upper);
            let (lower, speed) = (vertex.offset.dot(normal), direction.dot(normal));
            let is_new = (simplex.len() == 0) | (upper - lower > tolerance);
            if !is_new & (upper <= radius + tolerance) {
                hit.normal = if speed > 0.0 { normal } else { hit.normal };
                break;
            }
            if (lower > radius) & (upper > NEGLIGIBLE) {
                if (speed <= 0.0) | (lower - radius > speed * (length - hit.distance)) {
                    return None;
                }
                let step = (lower - radius) / speed;
                hit = Gap { distance: lesser(hit.distance + step, length), normal };
                simplex.shift(direction * -step);
                vertex.offset -= direction * step;
                (least, stalls) = (f64::INFINITY, 0);
            }
            if is_new {
                simplex.push(vertex);
            }
            nearest = simplex.reduce();
            let squared = nearest.dot(nearest);
            stalls += usize::from(squared >= least);
            least = lesser(squared, least);
            // With a radius, the normal must settle too: it places the point on the surface.
            let enough = greater(radius - tolerance, tolerance);
            if squared <= enough * enough + NEGLIGIBLE || stalls > MOST_STALLS {
                break;
            }
        }
        Some(Closest { gap: hit, on_a: simplex.on_a() })
    }
}
