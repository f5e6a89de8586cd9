//! What the queries need to know about a convex shape.

use super::{ConvexHull, Cuboid, Custom, Lathe, Patch, Segment, Triangle};
use crate::Vector;
use crate::geometry::directions::{axis, split};
use crate::geometry::{greater, lesser};

/// A convex set in its own coordinates. Only `support` is needed; the rest makes queries faster,
/// or gives them more contacts.
pub(crate) trait Convex<V: Vector> {
    /// A point that lies farthest along `direction`, which need not have unit length.
    fn support(&self, direction: V) -> V;

    /// The gap from the surface to `point`, if there is a closed form for it.
    #[inline(always)]
    fn gap(&self, _point: V) -> Option<Gap<V>> {
        None
    }

    /// Where a ray with a unit direction enters, if there is a closed form for it.
    #[inline(always)]
    fn entry(&self, _origin: V, _direction: V) -> Option<Entry<V>> {
        None
    }

    /// Fills an empty `patch` with the face or edge that best faces the unit `direction`.
    #[inline(always)]
    fn patch<const N: usize>(&self, _direction: V, _patch: &mut Patch<V, N>) {}

    /// Visits the normals, in 3D, at which the support point jumps.
    fn creases(&self, _visit: &mut dyn FnMut(Crease<V>)) {}
}

/// A shape with so few faces and edges that it pays to try each as a separating axis.
pub(crate) trait Faceted<V: Vector> {
    /// How many directions of edges there are.
    const EDGES: usize;

    /// The least and greatest of `axis · x` over the shape.
    fn interval(&self, axis: V) -> (f64, f64);
    fn slab_count(&self) -> usize;
    /// A unit face normal and the shape's interval along it, with -∞ for a side that is no face.
    fn slab(&self, index: usize) -> (V, (f64, f64));
    /// The direction of an edge, in 3D.
    fn edge(&self, index: usize) -> V;
    /// Whether a point of a slab's plane, or of an edge's line, is within about `slack` of the shape.
    fn holds(&self, slab: usize, point: V, slack: f64) -> bool;
    /// Every corner.
    fn corners(&self) -> impl Iterator<Item = V> + Clone;

    /// Which slab is farthest from a shape with these corners, and how far, if that is quicker to
    /// find than trying them all.
    #[inline(always)]
    fn widest_slab(&self, _corners: impl Iterator<Item = V> + Clone) -> Option<(usize, f64)> {
        None
    }
}

/// A signed distance, and the unit normal along which it is measured.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gap<V> {
    pub distance: f64,
    pub normal: V,
}

impl<V: Vector> Gap<V> {
    /// The gap that `offset` spans. If it has no length, `normal` gives the direction.
    #[inline(always)]
    pub fn spanning(offset: V, normal: impl FnOnce() -> V) -> Self {
        let (normal, distance) = split(offset).unwrap_or_else(|| (normal(), 0.0));
        Self { distance, normal }
    }
}

/// How a ray meets a solid.
pub(crate) enum Entry<V> {
    Miss,
    /// It starts in the solid or on its boundary.
    Inside,
    Hit(Gap<V>),
}

/// A set of outward normals. Of two shapes that penetrate, the shortest way out is along a crease
/// of one, unless both are curved there.
pub(crate) enum Crease<V> {
    Face(V),
    /// Every normal at right angles to this direction.
    Edge(V),
    /// The normals between those of two faces that share an edge.
    Between(V, V),
    /// The normals `radial` away from the y axis and `axial` along it. The shape reaches `offset`
    /// along each.
    Flank {
        radial: f64,
        axial: f64,
        offset: f64,
    },
}

/// The stretch of a line that is behind each of several planes.
pub(crate) struct Span {
    pub enter: f64,
    pub leave: f64,
}

impl Span {
    pub const ALL: Self = Self { enter: f64::NEG_INFINITY, leave: f64::INFINITY };

    /// Adds two parallel planes, which the line is between from `low / speed` to `high / speed`.
    /// Returns whether it now enters by one of them.
    #[inline(always)]
    pub fn clip_slab(&mut self, low: f64, high: f64, speed: f64) -> bool {
        if speed == 0.0 {
            if low > 0.0 || high < 0.0 {
                self.leave = f64::NEG_INFINITY;
            }
            return false;
        }
        let (a, b) = (low / speed, high / speed);
        let is_last = lesser(a, b) > self.enter;
        self.enter = greater(lesser(a, b), self.enter);
        self.leave = lesser(greater(a, b), self.leave);
        is_last
    }

    /// Whether no part of the stretch is ahead of the line's start.
    #[inline(always)]
    pub fn is_missed(&self) -> bool {
        (greater(self.enter, 0.0) > self.leave) | (self.enter == f64::INFINITY)
    }

    #[inline(always)]
    pub fn entry<V>(&self, normal: impl FnOnce() -> V) -> Entry<V> {
        if self.is_missed() {
            Entry::Miss
        } else if self.enter <= 0.0 {
            Entry::Inside
        } else {
            Entry::Hit(Gap { distance: self.enter, normal: normal() })
        }
    }
}

/// The origin: the core of a ball.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Point;

impl Point {
    /// Where a ray enters the ball of `radius` about the origin.
    #[inline(always)]
    pub fn grown_entry<V: Vector>(radius: f64, origin: V, direction: V) -> Entry<V> {
        // Measuring from the ray's closest point keeps a distant origin from costing precision.
        let ahead = -origin.dot(direction);
        let closest = origin + direction * ahead;
        let squared = radius * radius - closest.dot(closest);
        if origin.dot(origin) <= radius * radius {
            return Entry::Inside;
        }
        if (squared < 0.0) | (ahead < 0.0) {
            return Entry::Miss;
        }
        let half_chord = squared.sqrt();
        let normal = match radius > ahead * 1e-3 {
            true => (closest - direction * half_chord) * (1.0 / radius),
            false => Gap::spanning(closest - direction * half_chord, || -direction).normal,
        };
        Entry::Hit(Gap { distance: greater(ahead - half_chord, 0.0), normal })
    }
}

impl<V: Vector> Convex<V> for Point {
    #[inline(always)]
    fn support(&self, _: V) -> V {
        V::ZERO
    }

    #[inline(always)]
    fn gap(&self, point: V) -> Option<Gap<V>> {
        Some(Gap::spanning(point, || axis(1)))
    }
}

/// Every convex set. A query on two of them works in the frame of the one that is listed first.
#[derive(Clone, Debug)]
#[repr(u8)]
pub(crate) enum Core<V: Vector> {
    Point(Point),
    Cuboid(Cuboid<V>),
    Hull(ConvexHull<V>),
    Lathe(Lathe),
    Custom(Custom<V>),
    Triangle(Triangle<V>),
    Segment(Segment<V>),
}

impl<V: Vector> Core<V> {
    /// The place in the list.
    #[inline(always)]
    pub fn rank(&self) -> u8 {
        match self {
            Self::Point(_) => 0,
            Self::Cuboid(_) => 1,
            Self::Hull(_) => 2,
            Self::Lathe(_) => 3,
            Self::Custom(_) => 4,
            Self::Triangle(_) => 5,
            Self::Segment(_) => 6,
        }
    }

    /// Whether it may have infinitely many support points, so that a search never ends by itself.
    #[inline(always)]
    pub fn is_curved(&self) -> bool {
        matches!(self, Self::Lathe(_) | Self::Custom(_))
    }

    /// Whether a point of one of its slabs' planes, or of an edge's line, is on the core itself.
    #[inline(always)]
    pub fn holds(&self, slab: usize, point: V, slack: f64) -> bool {
        match self {
            Self::Cuboid(it) => it.holds(slab, point, slack),
            Self::Segment(it) => it.holds(slab, point, slack),
            Self::Hull(it) if V::DIM == 2 => it.holds(slab, point, slack),
            Self::Triangle(it) if V::DIM == 3 => it.holds(slab, point, slack),
            _ => false,
        }
    }

    /// Whether a patch of it may have more than four corners.
    #[inline(always)]
    pub fn has_large_faces(&self) -> bool {
        match self {
            Self::Hull(hull) => hull.most_corners() > 4,
            other => matches!(other, Self::Custom(_)),
        }
    }
}

macro_rules! dispatch {
    ($core:expr, $it:ident => $call:expr) => {
        match $core {
            Core::Point($it) => $call,
            Core::Cuboid($it) => $call,
            Core::Hull($it) => $call,
            Core::Custom($it) => $call,
            Core::Segment($it) => $call,
            Core::Lathe($it) if V::DIM == 3 => $call,
            Core::Triangle($it) if V::DIM == 3 => $call,
            Core::Lathe(_) | Core::Triangle(_) => unreachable!("only `Shape3` makes these"),
        }
    };
}

impl<V: Vector> Convex<V> for Core<V> {
    #[inline(always)]
    fn support(&self, direction: V) -> V {
        dispatch!(self, it => it.support(direction))
    }

    #[inline(always)]
    fn gap(&self, point: V) -> Option<Gap<V>> {
        dispatch!(self, it => it.gap(point))
    }

    #[inline(always)]
    fn entry(&self, origin: V, direction: V) -> Option<Entry<V>> {
        dispatch!(self, it => it.entry(origin, direction))
    }

    #[inline(always)]
    fn patch<const N: usize>(&self, direction: V, patch: &mut Patch<V, N>) {
        dispatch!(self, it => it.patch(direction, patch));
    }

    fn creases(&self, visit: &mut dyn FnMut(Crease<V>)) {
        dispatch!(self, it => it.creases(visit));
    }
}

/// The least and greatest of `axis · x` over `points`.
#[inline(always)]
pub(super) fn interval_of<V: Vector>(points: &[V], axis: V) -> (f64, f64) {
    // Two minima compile without branches, where a minimum and a maximum do not.
    let first = points[0].dot(axis);
    let (mut low, mut minus_high) = (first, -first);
    for point in &points[1..] {
        (low, minus_high) = (lesser(point.dot(axis), low), lesser(-point.dot(axis), minus_high));
    }
    (low, -minus_high)
}
