//! Separating axes, for cores with few faces and edges.
//!
//! The best axis is the exact answer if the cores penetrate. If they are apart it is a lower bound,
//! and exact if two points are found that are no farther apart.

use std::hint::select_unpredictable;

use super::Pair;
use super::segments::crossing;
use crate::Vector;
use crate::geometry::directions::{NEGLIGIBLE, cross, unit};
use crate::geometry::greater;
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
    /// With the index of its slab.
    FaceOfA(usize),
    FaceOfB(usize),
    Edges(V, V),
}

pub enum Verdict<V> {
    /// The shapes are too far apart to matter.
    Beyond,
    Axis(Axis<V>),
    /// These cores have no short list of axes.
    Unknown,
}

/// An axis and its sign in one word, so that the best is kept without a branch.
#[derive(Clone, Copy)]
struct Label(u32);

impl Label {
    const NONE: usize = 0xff;

    /// A slab of one core and `NONE`, or an edge of each.
    #[inline(always)]
    fn new(of_a: usize, of_b: usize) -> Self {
        Self((of_a as u32) << 9 | (of_b as u32) << 1)
    }

    #[inline(always)]
    fn keep_if(&mut self, is_better: bool, label: Self, sign: f64) {
        self.0 = select_unpredictable(is_better, label.0 | u32::from(sign < 0.0), self.0);
    }

    #[inline(always)]
    fn parts(self) -> (usize, usize, f64) {
        (self.0 as usize >> 9, self.0 as usize >> 1 & 0xff, [1.0, -1.0][self.0 as usize & 1])
    }
}

trait Visitor<V> {
    /// Whether it has no use for any but the widest gap, nor for the axis of that.
    const WANTS_WIDEST: bool;

    /// Takes an axis, its squared length unless that is 1, and the least and greatest offset from
    /// `a` to `b` along it. Returns whether to go on.
    fn visit(&mut self, axis: V, squared: Option<f64>, offsets: (f64, f64), label: Label) -> bool;
    /// The chosen axis and its distance.
    fn choice(&self) -> (Label, f64);
}

struct Widest {
    label: Label,
    distance: f64,
    limit: f64,
    /// A later axis must win by this much, so that rounding does not choose between equals.
    bias: f64,
}

impl<V: Vector> Visitor<V> for Widest {
    const WANTS_WIDEST: bool = true;

    #[inline(always)]
    fn visit(&mut self, _: V, squared: Option<f64>, (low, high): (f64, f64), label: Label) -> bool {
        let distance = greater(low, -high) / squared.map_or(1.0, f64::sqrt);
        self.label.keep_if(distance > self.distance + self.bias, label, low + high);
        self.distance = greater(distance, self.distance);
        distance <= self.limit
    }

    #[inline(always)]
    fn choice(&self) -> (Label, f64) {
        (self.label, self.distance)
    }
}

struct Swept<V> {
    label: Label,
    direction: V,
    span: Span,
}

impl<V: Vector> Visitor<V> for Swept<V> {
    const WANTS_WIDEST: bool = false;

    #[inline(always)]
    fn visit(&mut self, axis: V, _: Option<f64>, (low, high): (f64, f64), label: Label) -> bool {
        let speed = axis.dot(self.direction);
        self.label.keep_if(self.span.clip_slab(low, high, speed), label, speed);
        self.span.enter <= self.span.leave
    }

    #[inline(always)]
    fn choice(&self) -> (Label, f64) {
        (self.label, self.span.enter)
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
    #[inline(always)]
    pub(super) fn best_axis(&self, limit: f64) -> Verdict<V> {
        let (label, bias) = (Label::new(0, Label::NONE), self.rounding());
        let limit = limit + self.radius() + bias;
        if let (Core::Cuboid(a), Core::Cuboid(b), 3) = (&self.a.core, &self.b.core, V::DIM) {
            return self
                .between_boxes(a.half, b.half, limit)
                .map_or(Verdict::Beyond, Verdict::Axis);
        }
        self.visit_axes(Widest { label, distance: f64::NEG_INFINITY, limit, bias })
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
        self.visit_axes(Swept { label: Label::new(0, Label::NONE), direction, span })
    }

    #[inline(always)]
    fn visit_axes(&self, visitor: impl Visitor<V>) -> Verdict<V> {
        use Core::{Cuboid, Hull, Segment, Triangle};
        let is_small =
            |core: &Core<V>| !matches!(core, Hull(it) if it.vertices().len() > MOST_SIDES);
        if V::DIM == 2 && !(is_small(&self.a.core) && is_small(&self.b.core)) {
            return Verdict::Unknown;
        }
        let axis = match (&self.a.core, &self.b.core) {
            (Cuboid(a), Cuboid(b)) => self.visit_axes_of(a, b, visitor),
            (Cuboid(a), Segment(b)) => self.visit_axes_of(a, b, visitor),
            (Cuboid(a), Triangle(b)) if V::DIM == 3 => self.visit_axes_of(a, b, visitor),
            (Triangle(a), Triangle(b)) if V::DIM == 3 => self.visit_axes_of(a, b, visitor),
            (Triangle(a), Segment(b)) if V::DIM == 3 => self.visit_axes_of(a, b, visitor),
            (Cuboid(a), Hull(b)) if V::DIM == 2 => self.visit_axes_of(a, b, visitor),
            (Hull(a), Hull(b)) if V::DIM == 2 => self.visit_axes_of(a, b, visitor),
            (Hull(a), Segment(b)) if V::DIM == 2 => self.visit_axes_of(a, b, visitor),
            (Segment(a), Segment(b)) if V::DIM == 2 => self.visit_axes_of(a, b, visitor),
            _ => return Verdict::Unknown,
        };
        axis.map_or(Verdict::Beyond, Verdict::Axis)
    }

    #[inline(always)]
    fn visit_axes_of<A: Faceted<V>, B: Faceted<V>, T: Visitor<V>>(
        &self,
        a: &A,
        b: &B,
        mut visitor: T,
    ) -> Option<Axis<V>> {
        let in_a = b.corners().map(|it| self.point_of_b(it));
        if let Some((index, gap)) = if T::WANTS_WIDEST { a.widest_slab(in_a) } else { None } {
            let label = Label::new(index, Label::NONE);
            visitor.visit(V::ZERO, None, (gap, f64::INFINITY), label).then_some(())?;
        } else {
            for index in 0..a.slab_count() {
                let (axis, on_a) = a.slab(index);
                let offsets =
                    self.offsets(axis, on_a, b.interval(self.rotation.transpose_times(axis)));
                visitor.visit(axis, None, offsets, Label::new(index, Label::NONE)).then_some(())?;
            }
        }
        let in_b = a.corners().map(|it| self.seen_from_b(it));
        if let Some((index, gap)) = if T::WANTS_WIDEST { b.widest_slab(in_b) } else { None } {
            let label = Label::new(Label::NONE, index);
            visitor.visit(V::ZERO, None, (f64::NEG_INFINITY, -gap), label).then_some(())?;
        } else {
            for index in 0..b.slab_count() {
                let (local, on_b) = b.slab(index);
                let axis = self.rotation.times(local);
                let offsets = self.offsets(axis, a.interval(axis), on_b);
                visitor.visit(axis, None, offsets, Label::new(Label::NONE, index)).then_some(())?;
            }
        }
        for j in 0..if V::DIM == 3 { B::EDGES } else { 0 } {
            let v = self.rotation.times(b.edge(j));
            for i in 0..A::EDGES {
                let (u, axis) = (a.edge(i), cross(a.edge(i), v));
                if axis.dot(axis) > 1e-24 * u.dot(u) * v.dot(v) + NEGLIGIBLE {
                    let on_b = b.interval(self.rotation.transpose_times(axis));
                    let offsets = self.offsets(axis, a.interval(axis), on_b);
                    visitor
                        .visit(axis, Some(axis.dot(axis)), offsets, Label::new(i, j))
                        .then_some(())?;
                }
            }
        }

        let (label, distance) = visitor.choice();
        let (i, j, sign) = label.parts();
        let (normal, source) = if j == Label::NONE {
            (a.slab(i).0, Source::FaceOfA(i))
        } else if i == Label::NONE || V::DIM == 2 {
            (self.rotation.times(b.slab(j).0), Source::FaceOfB(j))
        } else {
            let (u, v) = (a.edge(i), self.rotation.times(b.edge(j)));
            (unit(cross(u, v)), Source::Edges(u, v))
        };
        Some(Axis { gap: Gap { distance, normal: normal * sign }, source })
    }

    /// The least and greatest offset from `a` to `b`, given the interval of each about its origin.
    #[inline(always)]
    fn offsets(&self, axis: V, a: (f64, f64), b: (f64, f64)) -> (f64, f64) {
        let shift = axis.dot(self.translation);
        (b.0 + shift - a.1, b.1 + shift - a.0)
    }

    /// The point of `a` at which the cores are the axis's gap apart, if it is the obvious one.
    #[inline(always)]
    pub(super) fn witness(&self, axis: &Axis<V>) -> Option<V> {
        let (normal, span) = (axis.gap.normal, axis.gap.normal * axis.gap.distance);
        let slack = self.tolerance();
        let (on_a, is_held) = match axis.source {
            Source::FaceOfA(slab) => {
                let on_a = self.support_b(-normal) - span;
                (on_a, self.a.core.holds(slab, on_a, slack))
            }
            Source::FaceOfB(slab) => {
                let on_a = self.a.core.support(normal);
                (on_a, self.b.core.holds(slab, self.seen_from_b(on_a + span), slack))
            }
            Source::Edges(..) if V::DIM == 2 => return None,
            Source::Edges(u, v) => {
                let corner = self.support(normal);
                let on_a = corner.on_a + u * crossing(corner.offset, u, v);
                let on_b = self.seen_from_b(on_a + span);
                (on_a, self.a.core.holds(0, on_a, slack) & self.b.core.holds(0, on_b, slack))
            }
        };
        is_held.then_some(on_a)
    }
}
