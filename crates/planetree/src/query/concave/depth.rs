//! The point of one mesh that is deepest in another, by branch and bound.
//!
//! The distance to any one facet is convex, so over a cell of the first mesh it is greatest at a
//! corner, and that bounds the depth of the whole cell. Cells whose bound is too high are cut where
//! another facet takes over as the nearest.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::meshes::{MeshPair, Seen, deeper};
use crate::geometry::directions::greatest;
use crate::query::Separation;
use crate::shape::{Facet, Span};
use crate::{Aabb, FacetMesh, Ray, Vector};

/// After this many cuts, a cell must promise 1% more than the best depth to be cut further.
const EXACT_CUTS: usize = 256;
/// The most cuts, beyond a few for each facet. Only a surface that is crumpled at the scale of the
/// tolerance gets there.
const MOST_CUTS: usize = 4096;

/// The deepest point of either mesh in the other, where that is solid.
pub fn between_solids<V: Vector>(pair: &MeshPair<'_, V>) -> Option<Separation<V>> {
    let mut found: Option<Separation<V>> = None;
    for inner in [1, 0].into_iter().filter(|inner| pair.sides[1 - inner].mesh.is_solid()) {
        let mut search = Search::new(pair, inner, true);
        search.depth = found.map_or(0.0, |it| -it.distance);
        search.cover_surface(f64::INFINITY);
        if pair.sides[inner].mesh.is_solid() {
            search.probe_inside();
        }
        found = deeper(found, search.result());
    }
    found
}

/// How far side `inner` reaches into or out of a closed surface, whichever is less.
pub fn through_closed<V: Vector>(pair: &MeshPair<'_, V>, inner: usize) -> Option<Separation<V>> {
    let (own, outer) = (&pair.sides[inner], pair.sides[1 - inner].mesh);
    // The side that its middle is on is likely the greater, and need only be shown to be so.
    let is_mostly_inside = outer.encloses(own.point(own.mesh.center()));
    let [mut first, mut second] =
        [!is_mostly_inside, is_mostly_inside].map(|it| Search::new(pair, inner, it));
    first.cover_surface(f64::INFINITY);
    first.found?;
    second.cover_surface(first.depth);
    if second.depth < first.depth { second.result() } else { first.result() }
}

/// Works in the frame of the outer mesh.
struct Search<'a, V: Vector> {
    pair: &'a MeshPair<'a, V>,
    side: usize,
    inner: &'a Seen<'a, V>,
    outer: &'a FacetMesh<V>,
    /// Whether depth counts inside the outer mesh, or outside.
    is_inward: bool,
    depth: f64,
    /// The deepest point, and the normal of the inner mesh there.
    found: Option<(V, V)>,
    waiting: BinaryHeap<Cell<V>>,
    /// The facet that was last the nearest. It often bounds the next cell well enough.
    hint: Facet<V>,
    cuts: usize,
}

/// A piece of a facet of the inner mesh.
struct Cell<V> {
    /// None of its points is deeper.
    bound: f64,
    piece: Facet<V>,
    /// Values at its corners of a function that is zero where it should be cut.
    cut: [f64; 3],
}

impl<'a, V: Vector> Search<'a, V> {
    fn new(pair: &'a MeshPair<'a, V>, side: usize, is_inward: bool) -> Self {
        let (inner, outer) = (&pair.sides[side], pair.sides[1 - side].mesh);
        let (waiting, hint) = (BinaryHeap::new(), outer.facet(0));
        Self {
            pair,
            side,
            inner,
            outer,
            is_inward,
            depth: 0.0,
            found: None,
            waiting,
            hint,
            cuts: 0,
        }
    }

    /// A cell whose bound is no more than this is done with.
    fn threshold(&self) -> f64 {
        self.depth * if self.cuts < EXACT_CUTS { 1.0 } else { 1.01 } + self.pair.tolerance
    }

    fn counts(&self, point: V) -> bool {
        self.outer.encloses(point) == self.is_inward
    }

    /// Searches the facets of the inner mesh, or stops once it is `enough` deep.
    fn cover_surface(&mut self, enough: f64) {
        self.inner.mesh.tree().prune(
            self,
            |it, aabb| it.depth < enough && it.may_be_deeper(it.inner.aabb(aabb)),
            |it, index| it.examine(it.inner.facet(index), f64::INFINITY),
        );
        let most = MOST_CUTS + 16 * self.waiting.len();
        while let Some(cell) = self.waiting.pop()
            && cell.bound > self.threshold()
            && self.depth < enough
            && self.cuts < most
        {
            self.cuts += 1;
            let Some((pieces, _)) = cell.piece.cut(cell.cut, self.slack()) else { continue };
            pieces.into_iter().flatten().for_each(|piece| self.examine(piece, cell.bound));
        }
    }

    /// A cut must leave more than this on each side.
    fn slack(&self) -> f64 {
        0.25 * self.pair.tolerance
    }

    fn may_be_deeper(&self, aabb: Aabb<V>) -> bool {
        if self.is_inward && !aabb.overlaps(self.outer.tree().bounds) {
            return false;
        }
        let room = self.threshold() - 0.5 * aabb.size().length();
        let is_on_one_side = self.outer.tree().find_in(aabb, Some).is_none();
        (!is_on_one_side || self.counts(aabb.center()))
            && (room <= 0.0 || self.outer.nearest_facet(aabb.center(), room).is_none())
    }

    /// Notes the depth of a point that counts, and gives it with the nearest facet.
    fn sample(&mut self, point: V, normal: V) -> (f64, Facet<V>) {
        let limit = self.hint.squared_distance(point).sqrt();
        let (depth, nearest) = match self.outer.nearest_facet(point, limit) {
            Some((index, depth)) => (depth, self.outer.facet(index)),
            None => (limit, self.hint),
        };
        if depth > self.depth * (1.0 + 1e-9) {
            (self.depth, self.found) = (depth, Some((point, normal)));
        }
        self.hint = nearest;
        (depth, nearest)
    }

    /// Settles a piece, or queues it to be cut.
    fn examine(&mut self, piece: Facet<V>, bound: f64) {
        let distances = |facet: &Facet<V>| piece.0.map(|it| facet.squared_distance(it).sqrt());
        let farthest = |facet: &Facet<V>| greatest(distances(facet).into_iter());
        let mut bound = bound.min(farthest(&self.hint).1);
        if bound <= self.threshold()
            || (self.is_inward && !piece.aabb().overlaps(self.outer.tree().bounds))
        {
            return;
        }
        let (middle, normal) = (piece.centroid(), piece.area_vector());
        let sampled = self.counts(middle).then(|| self.sample(middle, normal));
        let Some((_, nearest)) = sampled.filter(|it| it.0 > self.slack()) else {
            // The middle has no depth, so neither has the rest, unless the surface cuts the piece.
            if let Some((crossing, cut)) = self.crossing(&piece) {
                bound = bound.min(farthest(&crossing).1);
                self.waiting.push(Cell { bound, piece, cut });
            }
            return;
        };
        let (worst, reach) = farthest(&nearest);
        if reach.min(bound) <= self.threshold() {
            return;
        }
        let corner = piece.0[worst];
        let cut = if self.counts(corner) {
            let (_, rival) = self.sample(corner, normal);
            bound = bound.min(farthest(&rival).1);
            let (near, other) = (distances(&nearest), distances(&rival));
            self.past_rim(&nearest, &piece, corner).unwrap_or([0, 1, 2].map(|i| near[i] - other[i]))
        } else {
            self.crossing(&piece).map_or([0.0; 3], |(_, cut)| cut)
        };
        let cut = if piece.cut(cut, self.slack()).is_some() { cut } else { halving(&piece) };
        self.waiting.push(Cell { bound: bound.min(reach), piece, cut });
    }

    /// The heights of a piece's corners over the side of a facet's prism that `corner` is farthest
    /// outside of, if that cuts the piece.
    fn past_rim(&self, facet: &Facet<V>, piece: &Facet<V>, corner: V) -> Option<[f64; 3]> {
        let normal = facet.normal()?;
        let past = |side: usize, point: V| {
            let (base, outward) = facet.side(normal, side);
            (point - base).dot(outward) / outward.length()
        };
        let (side, most) = greatest((0..V::DIM).map(|side| past(side, corner)));
        let heights = piece.0.map(|it| past(side, it));
        (most > self.slack() && piece.cut(heights, self.slack()).is_some()).then_some(heights)
    }

    /// A facet of the outer mesh that passes through a piece, and the piece's heights over it.
    fn crossing(&self, piece: &Facet<V>) -> Option<(Facet<V>, [f64; 3])> {
        let (slack, across) = (self.slack(), piece.normal_or(V::ZERO));
        let own = piece.heights(across, piece.0[0]);
        let sieve = piece.sieve(0.0, self.outer.tree().origin);
        self.outer.tree().find(&sieve, 2.0 * slack, |part| {
            let facet = self.outer.found(part);
            let (low, high) = facet.heights(across, piece.0[0]);
            let normal =
                (low <= own.1 + slack && high >= own.0 - slack).then(|| facet.normal())??;
            let heights = piece.0.map(|corner| (corner - facet.0[0]).dot(normal));
            let (_, [from, to]) = piece.cut(heights, slack)?;
            let mut span = Span { enter: 0.0, leave: 1.0 };
            for (base, outward) in (0..V::DIM).map(|side| facet.side(normal, side)) {
                let room = (base - from).dot(outward) + slack * outward.length();
                span.clip_slab(f64::NEG_INFINITY, room, (to - from).dot(outward));
            }
            (!span.is_missed()).then_some((facet, heights))
        })
    }

    /// Tries points well inside the inner solid. They matter when the surfaces nearly coincide.
    fn probe_inside(&mut self) {
        let (mesh, bounds) = (self.inner.mesh, self.outer.tree().bounds);
        let behind = |&index: &u32| {
            let facet = mesh.outward_facet(index);
            let inward =
                -facet.normal().filter(|_| self.inner.facet(index).aabb().overlaps(bounds))?;
            let start = facet.centroid() + inward * self.pair.tolerance;
            let length =
                mesh.first_crossing(Ray::unchecked(start, inward), f64::INFINITY)?.distance;
            Some(start + inward * (0.5 * length))
        };
        let probes: Vec<V> =
            [mesh.center()].into_iter().chain(mesh.sheets().iter().filter_map(behind)).collect();
        for own in probes {
            let point = self.inner.point(own);
            if self.counts(point) && mesh.encloses(own) {
                self.sample(point, self.outer.center() - self.inner.point(mesh.center()));
            }
        }
    }

    /// Of equally near ways out, it takes the one that backs the inner mesh out most squarely.
    fn result(&self) -> Option<Separation<V>> {
        let (point, normal) = self.found?;
        let mut way_out: Option<V> = None;
        self.outer.for_each_at(point, self.depth * (1.0 + 1e-9) + 1e-3 * self.slack(), |facet| {
            let way = -facet.gap(point).normal;
            way_out = way_out.filter(|best| best.dot(normal) <= way.dot(normal)).or(Some(way));
        });
        Some(self.pair.oriented(self.side, point, way_out?, self.depth))
    }
}

/// Values that cut a piece across the middle of its longest edge.
fn halving<V: Vector>(piece: &Facet<V>) -> [f64; 3] {
    let (from, length) = greatest((0..3).map(|i| (piece.0[(i + 1) % 3] - piece.0[i]).length()));
    let mut values = [0.0; 3];
    (values[from % V::DIM], values[(from + 1) % V::DIM]) = (length, -length);
    values
}

impl<V> Ord for Cell<V> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.bound.total_cmp(&other.bound)
    }
}

impl<V> PartialOrd for Cell<V> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<V> PartialEq for Cell<V> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<V> Eq for Cell<V> {}
