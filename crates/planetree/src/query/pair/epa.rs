//! The expanding polytope algorithm: the depth of two cores that penetrate, in 3D.
//!
//! A polytope grows inside the set of all offsets between the cores. Its nearest face bounds the
//! depth from below, and the support point beyond that face from above.

use super::simplex::{Simplex, Vertex, blend};
use super::{Closest, Pair};
use crate::Vector;
use crate::geometry::directions::{axis, cross, greatest, perpendicular, split, unit};
use crate::shape::Gap;

/// A set of vertices fits a `u64`.
const VERTICES: usize = 64;
const FACES: usize = 2 * VERTICES;

struct Polytope<V> {
    vertices: [Vertex<V>; VERTICES],
    vertex_count: usize,
    /// Each face's inward unit normal and, negative, its distance: the gap that it would mean.
    gaps: [Gap<V>; FACES],
    /// Clockwise from outside.
    corners: [[u8; 3]; FACES],
    face_count: usize,
    /// For each vertex, the ends of its edges that are open. Empty between steps.
    open_edges: [u64; VERTICES],
}

impl<V: Vector> Pair<'_, V> {
    /// The error is the best gap found, if it could not be shown to be the best of all.
    pub(super) fn epa(&self, simplex: &mut Simplex<V>) -> Result<Closest<V>, Gap<V>> {
        if let Some(touching) = self.fill(simplex) {
            return Ok(touching);
        }
        let (tolerance, rounding) = (self.tolerance(), self.rounding());
        let up = axis::<V>(1);
        let mut best = Gap { distance: f64::NEG_INFINITY, normal: up };
        let mut polytope = Polytope::EMPTY;
        let mut is_sound = polytope.start(&simplex.vertices());
        while is_sound {
            let face = polytope.nearest_face();
            let Gap { distance: bound, normal } = polytope.gaps[face];
            let vertex = self.support(normal);
            let gap = Gap { distance: vertex.offset.dot(normal), normal };
            if bound - gap.distance <= tolerance {
                let on_a = polytope.on_a(polytope.gaps[face], tolerance);
                return Ok(on_a.map_or_else(|| self.located(gap), |on_a| Closest { gap, on_a }));
            }
            if gap.distance > best.distance {
                best = gap;
            }
            is_sound = polytope.expand(vertex, rounding);
        }
        Err(best)
    }

    /// Grows a simplex that reaches the origin into a tetrahedron. If there is no room on some
    /// side, the cores only touch.
    fn fill(&self, simplex: &mut Simplex<V>) -> Option<Closest<V>> {
        if simplex.is_full() {
            return None;
        }
        let on_a = simplex.on_a();
        while !simplex.is_full() {
            let (corners, first) = (simplex.vertices(), simplex.vertices()[0].offset);
            let normal = match &corners[..simplex.len()] {
                [_, b] => perpendicular(b.offset - first),
                [_, b, c] => unit(cross(b.offset - first, c.offset - first)),
                _ => unit(self.heading()),
            };
            // Look on the origin's side.
            let normal = normal * 1_f64.copysign(normal.dot(first));
            let vertex = self.support(normal);
            if (first - vertex.offset).dot(normal) <= self.tolerance() {
                let gap = Gap { distance: vertex.offset.dot(normal), normal };
                return Some(Closest { gap, on_a });
            }
            simplex.push(vertex);
        }
        None
    }
}

impl<V: Vector> Polytope<V> {
    const EMPTY: Self = Self {
        vertices: [Vertex { offset: V::ZERO, on_a: V::ZERO }; VERTICES],
        vertex_count: 0,
        gaps: [Gap { distance: 0.0, normal: V::ZERO }; FACES],
        corners: [[0; 3]; FACES],
        face_count: 0,
        open_edges: [0; VERTICES],
    };

    /// Returns whether the tetrahedron has four proper faces.
    #[inline(always)]
    fn start(&mut self, tetrahedron: &[Vertex<V>]) -> bool {
        self.vertices[..4].copy_from_slice(tetrahedron);
        self.vertex_count = 4;
        let [a, b, c] = [1, 2, 3].map(|index| self.at(index) - self.at(0));
        if cross(a, b).dot(c) < 0.0 {
            self.vertices.swap(0, 1);
        }
        [[0, 1, 2], [1, 0, 3], [2, 1, 3], [0, 2, 3]].into_iter().all(|face| self.add_face(face))
    }

    #[inline(always)]
    fn at(&self, vertex: u8) -> V {
        self.vertices[usize::from(vertex) % VERTICES].offset
    }

    #[inline(always)]
    fn add_face(&mut self, corners: [u8; 3]) -> bool {
        let [a, b, c] = corners.map(|corner| self.at(corner));
        let Some((normal, _)) = split(cross(b - a, c - a)) else { return false };
        self.gaps[self.face_count % FACES] = Gap { distance: normal.dot(a), normal };
        self.corners[self.face_count % FACES] = corners;
        self.face_count += 1;
        true
    }

    #[inline(always)]
    fn nearest_face(&self) -> usize {
        greatest(self.gaps[..self.face_count].iter().map(|gap| gap.distance)).0
    }

    /// Replaces the faces that `vertex` sees with a cone from it. Fails if there is no room, or if
    /// rounding has made what it sees anything but one piece.
    #[inline(always)]
    fn expand(&mut self, vertex: Vertex<V>, rounding: f64) -> bool {
        if self.vertex_count == VERTICES {
            return false;
        }
        let apex = self.vertex_count as u8;
        self.vertices[self.vertex_count] = vertex;
        self.vertex_count += 1;

        let (mut seen, mut seen_count) = ([0_u8; FACES], 0);
        for (face, gap) in self.gaps[..self.face_count].iter().enumerate() {
            seen[seen_count % FACES] = face as u8;
            seen_count += usize::from(gap.distance - gap.normal.dot(vertex.offset) > rounding);
        }
        let (mut touched, mut count) = (0_u64, 0);
        for &face in seen[..seen_count].iter().rev() {
            let face = usize::from(face) % FACES;
            let [a, b, c] = self.corners[face].map(|corner| usize::from(corner) % VERTICES);
            for (from, to) in [(a, b), (b, c), (c, a)] {
                // An edge between two seen faces comes once each way, and cancels.
                let is_shared = self.open_edges[to] >> from & 1;
                self.open_edges[to] &= !(1 << from);
                self.open_edges[from] |= (is_shared ^ 1) << to;
                touched |= 1 << from;
            }
            self.face_count -= 1;
            self.gaps[face] = self.gaps[self.face_count % FACES];
            self.corners[face] = self.corners[self.face_count % FACES];
        }
        while touched != 0 {
            let from = touched.trailing_zeros() as usize;
            touched &= touched - 1;
            let ends = std::mem::take(&mut self.open_edges[from]);
            if ends == 0 {
                continue;
            }
            count += 1;
            let corners = [from as u8, ends.trailing_zeros() as u8, apex];
            if !ends.is_power_of_two() || count > seen_count + 2 || !self.add_face(corners) {
                return false;
            }
        }
        count >= 3
    }

    /// The point of the first core under the face that holds the origin's projection. That may be
    /// any of several in one plane.
    fn on_a(&self, nearest: Gap<V>, tolerance: f64) -> Option<V> {
        let is_same = |gap: &Gap<V>| {
            (gap.normal * gap.distance - nearest.normal * nearest.distance).max_abs()
                <= 0.5 * tolerance
                && gap.normal.dot(nearest.normal) > 1.0 - 1e-14
        };
        let faces = self.gaps.iter().zip(&self.corners).take(self.face_count);
        faces
            .filter(|(gap, _)| is_same(gap))
            .map(|(_, corners)| blend(corners.map(|corner| self.vertices[usize::from(corner)])))
            .find_map(|(on_a, is_within)| is_within.then_some(on_a))
    }
}
