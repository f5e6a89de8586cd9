//! Separating axes, for cores with few faces and edges.
//!
//! The best axis is the exact answer if the cores penetrate. If they are apart it is a lower bound,
//! and exact if two points are found that are no farther apart.

use super::Pair;
use super::segments::crossing;
use crate::Vector;
use crate::geometry::directions::{cross, unit};
use crate::shape::{Convex, Core, Faceted, Gap, Span};

/// The cost grows with the square of the sides, so larger polygons are searched instead.
const MOST_SIDES: usize = 16;

#[derive(Clone, Copy)]
pub struct Axis<V> {
    pub gap: Gap<V>,
    pub source: Source<V>,
}

#[derive(Clone, Copy)]
pub enum Source<V> {
    FaceOfA,
    FaceOfB,
    Edges(V, V),
}

pub enum Verdict<V> {
    /// The shapes are too far apart to matter.
    Beyond,
    Axis(Axis<V>),
    /// These cores have no short list of axes.
    Unknown,
}

/// Is shown each axis, with the least and greatest offset from `a` to `b` along it. Only those
/// from faces have unit length. Returns whether to go on.
trait Visitor<V> {
    fn visit(&mut self, axis: V, low: f64, high: f64, source: Source<V>) -> bool;
}

struct Widest<V> {
    best: Axis<V>,
    limit: f64,
    /// A later axis must win by this much, so that rounding does not choose between equals.
    bias: f64,
}

impl<V: Vector> Visitor<V> for Widest<V> {
    #[inline(always)]
    fn visit(&mut self, axis: V, low: f64, high: f64, source: Source<V>) -> bool {
        let scale = if matches!(source, Source::Edges(..)) { 1.0 / axis.length() } else { 1.0 };
        let distance = crate::geometry::greater(low, -high) * scale;
        if distance > self.best.gap.distance + self.bias {
            let normal = axis * scale.copysign(low + high);
            self.best = Axis { gap: Gap { distance, normal }, source };
            return distance <= self.limit;
        }
        true
    }
}

struct Swept<V> {
    direction: V,
    span: Span,
    last: (V, Source<V>),
}

impl<V: Vector> Visitor<V> for Swept<V> {
    #[inline(always)]
    fn visit(&mut self, axis: V, low: f64, high: f64, source: Source<V>) -> bool {
        if self.span.clip_slab(low, high, axis.dot(self.direction)) {
            self.last = (axis, source);
        }
        self.span.enter <= self.span.leave
    }
}

impl<V: Vector> Pair<'_, V> {
    /// As `best_axis`, unless a search is likely to be quicker: the core of a capsule seldom
    /// reaches the other core.
    #[inline(always)]
    pub fn best_axis_first(&self, limit: f64) -> Verdict<V> {
        let are_segments = matches!(self.a.core, Core::Segment(_));
        if are_segments || (V::DIM == 3 && self.b.radius > 0.0) {
            return Verdict::Unknown;
        }
        self.best_axis(limit)
    }

    /// The axis along which the cores are farthest apart.
    #[inline]
    pub(super) fn best_axis(&self, limit: f64) -> Verdict<V> {
        let gap = Gap { distance: f64::NEG_INFINITY, normal: V::ZERO };
        let (best, bias) = (Axis { gap, source: Source::FaceOfA }, self.rounding());
        let mut widest = Widest { best, limit: limit + self.radius() + bias, bias };
        match self.visit_axes(&mut widest) {
            None => Verdict::Unknown,
            Some(false) => Verdict::Beyond,
            Some(true) => Verdict::Axis(widest.best),
        }
    }

    /// The last axis to stop separating the shapes as `a` moves. Its distance is how far `a` went.
    #[inline(always)]
    pub(super) fn sweep_axes(&self, direction: V, length: f64) -> Verdict<V> {
        // The axes do not bound round or flat sets.
        let is_thick = match &self.a.core {
            Core::Cuboid(cuboid) => !cuboid.is_flat(),
            other => matches!(other, Core::Hull(_)),
        };
        if !is_thick || self.radius() > 0.0 {
            return Verdict::Unknown;
        }
        let span = Span { enter: 0.0, leave: length };
        let mut swept = Swept { direction, span, last: (direction, Source::FaceOfA) };
        match self.visit_axes(&mut swept) {
            None => Verdict::Unknown,
            Some(false) => Verdict::Beyond,
            Some(true) => {
                let (axis, source) = swept.last;
                let normal = unit(axis) * 1_f64.copysign(axis.dot(direction));
                Verdict::Axis(Axis { gap: Gap { distance: swept.span.enter, normal }, source })
            }
        }
    }

    /// Whether the visitor saw every axis; `None` if there is no short list.
    #[inline(always)]
    fn visit_axes(&self, visitor: &mut impl Visitor<V>) -> Option<bool> {
        use Core::{Cuboid, Hull, Segment, Triangle};
        let is_small =
            |core: &Core<V>| !matches!(core, Hull(it) if it.vertices().len() > MOST_SIDES);
        if V::DIM == 2 && !(is_small(&self.a.core) && is_small(&self.b.core)) {
            return None;
        }
        Some(match (&self.a.core, &self.b.core) {
            (Cuboid(a), Cuboid(b)) => self.visit_axes_of(a, b, visitor),
            (Cuboid(a), Segment(b)) => self.visit_axes_of(a, b, visitor),
            (Cuboid(a), Triangle(b)) if V::DIM == 3 => self.visit_axes_of(a, b, visitor),
            (Triangle(a), Triangle(b)) if V::DIM == 3 => self.visit_axes_of(a, b, visitor),
            (Triangle(a), Segment(b)) if V::DIM == 3 => self.visit_axes_of(a, b, visitor),
            (Cuboid(a), Hull(b)) if V::DIM == 2 => self.visit_axes_of(a, b, visitor),
            (Hull(a), Hull(b)) if V::DIM == 2 => self.visit_axes_of(a, b, visitor),
            (Hull(a), Segment(b)) if V::DIM == 2 => self.visit_axes_of(a, b, visitor),
            (Segment(a), Segment(b)) if V::DIM == 2 => self.visit_axes_of(a, b, visitor),
            _ => return None,
        })
    }

    #[inline(always)]
    fn visit_axes_of(
        &self,
        a: &impl Faceted<V>,
        b: &impl Faceted<V>,
        visitor: &mut impl Visitor<V>,
    ) -> bool {
        let mut visit = |axis: V, on_a: (f64, f64), on_b: (f64, f64), source| {
            let shift = axis.dot(self.translation);
            visitor.visit(axis, on_b.0 + shift - on_a.1, on_b.1 + shift - on_a.0, source)
        };
        let on_b = |axis: V| b.interval(self.rotation.transpose_times(axis));
        for (axis, on_a) in a.slabs() {
            if !visit(axis, on_a, on_b(axis), Source::FaceOfA) {
                return false;
            }
        }
        for (local, on_b) in b.slabs() {
            let axis = self.rotation.times(local);
            if !visit(axis, a.interval(axis), on_b, Source::FaceOfB) {
                return false;
            }
        }
        if V::DIM == 2 {
            return true;
        }
        for v in b.edges().map(|edge| self.rotation.times(edge)) {
            for u in a.edges() {
                let axis = cross(u, v);
                let are_skew = axis.dot(axis) > 1e-24 * u.dot(u) * v.dot(v) + f64::MIN_POSITIVE;
                if are_skew && !visit(axis, a.interval(axis), on_b(axis), Source::Edges(u, v)) {
                    return false;
                }
            }
        }
        true
    }

    /// The point of `a` at which the cores are the axis's gap apart, if it is the obvious one.
    #[inline]
    pub(super) fn witness(&self, axis: &Axis<V>) -> Option<V> {
        let (normal, tolerance) = (axis.gap.normal, self.tolerance());
        let span = normal * axis.gap.distance;
        let holds =
            |core: &Core<V>, point| core.gap(point).is_some_and(|it| it.distance <= tolerance);
        let is_on_a = |point: &V| holds(&self.a.core, *point);
        let faces_b = |point: &V| {
            holds(&self.b.core, self.rotation.transpose_times(*point + span - self.translation))
        };
        match axis.source {
            Source::FaceOfA => Some(self.support_b(-normal) - span).filter(is_on_a),
            Source::FaceOfB => Some(self.a.core.support(normal)).filter(faces_b),
            Source::Edges(..) if V::DIM == 2 => None,
            Source::Edges(u, v) => {
                let corner = self.support(normal);
                Some(corner.on_a + u * crossing(corner.offset, u, v))
                    .filter(is_on_a)
                    .filter(faces_b)
            }
        }
    }
}
