use crate::Vector;
use crate::geometry::Matrix;
use crate::geometry::directions::greatest;

/// The part of a core that may lie flat against another: nothing, an edge, a polygon or a disc.
pub(crate) struct Patch<V, const N: usize> {
    corners: [V; N],
    /// A number for each corner that is the same in every patch of the core.
    pub names: [u32; N],
    len: usize,
    /// Of a polygon or disc: the unit normal about which the corners run anticlockwise.
    pub normal: V,
    /// Of a disc: its centre. The corners are then points of its rim.
    pub center: Option<V>,
    /// Of a disc, its radius. Of an edge along a curved surface, the radius of that surface.
    pub radius: f64,
}

impl<V: Vector, const N: usize> Patch<V, N> {
    #[inline(always)]
    pub fn new() -> Self {
        let corners = [V::ZERO; N];
        Self { corners, names: [0; N], len: 0, normal: V::ZERO, center: None, radius: 0.0 }
    }

    /// Adds a corner, if there is room.
    #[inline(always)]
    pub fn push(&mut self, corner: V, name: u32) {
        if self.len < N {
            (self.corners[self.len], self.names[self.len]) = (corner, name);
            self.len += 1;
        }
    }

    #[inline(always)]
    pub fn corners(&self) -> &[V] {
        &self.corners[..self.len.min(N)]
    }

    /// The corner after corner `index`.
    #[inline(always)]
    pub fn next(&self, index: usize) -> usize {
        if index + 1 < self.len { index + 1 } else { 0 }
    }

    #[inline(always)]
    pub fn transform(&mut self, rotation: &Matrix<V>, translation: V) {
        // For a few corners, a loop of fixed length is quicker.
        for corner in &mut self.corners[..if N <= 4 { N } else { self.len.min(N) }] {
            *corner = rotation.times(*corner) + translation;
        }
        if V::DIM == 3 {
            self.normal = rotation.times(self.normal);
            self.center = self.center.map(|center| rotation.times(center) + translation);
        }
    }

    /// Cuts a polygon down to the edge that leads along `direction`.
    pub fn keep_leading_edge(&mut self, direction: V) {
        let (top, _) = greatest(self.corners().iter().map(|corner| corner.dot(direction)));
        let steepness = |other: usize| {
            let edge = self.corners[top] - self.corners[other];
            edge.dot(direction) / edge.length()
        };
        let (before, after) = ((top + self.len - 1) % self.len, self.next(top));
        let ends = if steepness(before) < steepness(after) { [before, top] } else { [top, after] };
        let ends = ends.map(|index| (self.corners[index], self.names[index]));
        self.len = 0;
        for (corner, name) in ends {
            self.push(corner, name);
        }
    }
}
