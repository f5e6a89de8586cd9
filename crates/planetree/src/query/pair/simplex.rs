//! The point, edge, triangle or tetrahedron that GJK moves toward the origin.

use crate::Vector;
use crate::geometry::directions::{NEGLIGIBLE, clamp, cross, cross_dot, greatest, perp};
use crate::geometry::greater;

/// The face of a tetrahedron that is opposite to each vertex.
const FACES: [[usize; 3]; 4] = [[1, 2, 3], [2, 0, 3], [0, 1, 3], [1, 0, 2]];

/// The offset from a point of one core to a point of the other.
#[derive(Clone, Copy)]
pub struct Vertex<V> {
    pub offset: V,
    pub on_a: V,
}

pub struct Simplex<V> {
    slots: [Vertex<V>; 4],
    /// Two bits for each slot, those in use first. Reordering these is cheaper than moving vertices.
    order: u8,
    len: usize,
}

/// For each order and each set of vertices to keep, the order that has those first.
static REORDERED: [[u8; 16]; 256] = {
    let mut table = [[0; 16]; 256];
    let mut entry = 0;
    while entry < 256 * 16 {
        let (order, kept) = (entry / 16, entry % 16);
        let (mut step, mut place) = (0, 0);
        while step < 8 {
            if (kept >> (step % 4) & 1) != step / 4 {
                table[order][kept] |= ((order >> (2 * (step % 4)) & 3) << (2 * place)) as u8;
                place += 1;
            }
            step += 1;
        }
        entry += 1;
    }
    table
};

/// A point nearest to the origin, and a bit for each vertex that it depends on.
#[derive(Clone, Copy)]
struct Nearest<V> {
    point: V,
    kept: u32,
}

impl<V: Vector> Simplex<V> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { slots: [Vertex { offset: V::ZERO, on_a: V::ZERO }; 4], order: 0b11_10_01_00, len: 0 }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Only the first `len` are in use.
    #[inline(always)]
    pub fn vertices(&self) -> [Vertex<V>; 4] {
        [0, 1, 2, 3].map(|index| self.slots[self.slot(index)])
    }

    #[inline(always)]
    fn slot(&self, index: usize) -> usize {
        usize::from(self.order) >> (2 * index) & 3
    }

    /// Whether it has a volume. After `reduce`, that means that it holds the origin.
    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.len > V::DIM
    }

    #[inline(always)]
    pub fn push(&mut self, vertex: Vertex<V>) {
        self.slots[self.slot(self.len)] = vertex;
        self.len += 1;
    }

    #[inline(always)]
    pub fn shift(&mut self, by: V) {
        for vertex in &mut self.slots[..=V::DIM] {
            vertex.offset += by;
        }
    }

    /// The point nearest to the origin. Drops the vertices that it does not depend on.
    ///
    /// However short the result, it is square to the edge or face that it lies in.
    #[inline(always)]
    pub fn reduce(&mut self) -> V {
        let nearest = match self.len {
            ..2 => return self.at(0),
            2 => self.on_edge(0, 1),
            3 => self.on_triangle([0, 1, 2]),
            _ if V::DIM == 2 => unreachable!("a full simplex ends the search"),
            _ => self.on_tetrahedron(),
        };
        self.order = REORDERED[usize::from(self.order)][nearest.kept as usize % 16];
        self.len = nearest.kept.count_ones() as usize;
        nearest.point
    }

    /// The point of the first core that belongs to the point nearest to the origin.
    #[inline]
    pub fn on_a(&self) -> V {
        let [a, b, c, d] = self.vertices();
        match self.len {
            ..2 => a.on_a,
            2 => {
                let edge = b.offset - a.offset;
                a.on_a + (b.on_a - a.on_a) * clamp(-a.offset.dot(edge) / edge.dot(edge), 0.0, 1.0)
            }
            3 => blend([a, b, c]).0,
            // The origin is inside only by rounding, so one of the faces all but holds it.
            _ => {
                let distances = FACES.iter().map(|&face| -self.on_triangle(face).point.length());
                blend(FACES[greatest(distances).0].map(|corner| [a, b, c, d][corner])).0
            }
        }
    }

    #[inline(always)]
    fn at(&self, index: usize) -> V {
        self.slots[self.slot(index)].offset
    }

    #[inline(always)]
    fn on_edge(&self, i: usize, j: usize) -> Nearest<V> {
        let (a, b) = (self.at(i), self.at(j));
        let edge = b - a;
        if b.dot(edge) <= NEGLIGIBLE {
            return Nearest { point: b, kept: 1 << j };
        }
        if a.dot(edge) >= 0.0 {
            return Nearest { point: a, kept: 1 << i };
        }
        let square_to_edge = match V::DIM {
            2 => perp(edge) * perp(edge).dot(b),
            _ => cross(cross(edge, b), edge),
        };
        Nearest { point: square_to_edge * (1.0 / edge.dot(edge)), kept: 1 << i | 1 << j }
    }

    #[inline(always)]
    fn on_triangle(&self, [i, j, k]: [usize; 3]) -> Nearest<V> {
        let (a, b, c) = (self.at(i), self.at(j), self.at(k));
        let [u, v, w] = areas(a, b, c);
        if (u > 0.0) & (v > 0.0) & (w > 0.0) {
            let kept = 1 << i | 1 << j | 1 << k;
            if V::DIM == 2 {
                return Nearest { point: V::ZERO, kept };
            }
            let normal = cross(a - c, b - c);
            return Nearest { point: normal * (normal.dot(c) / normal.dot(normal)), kept };
        }
        let outside = u32::from(u <= 0.0) | u32::from(v <= 0.0) << 1 | u32::from(w <= 0.0) << 2;
        nearest_of(
            outside,
            2,
            #[inline(always)]
            |side| self.on_edge([j, i, i, i][side], [k, k, j, j][side]),
        )
    }

    #[inline(always)]
    fn on_tetrahedron(&self) -> Nearest<V> {
        let d = self.at(3);
        let [a, b, c] = [0, 1, 2].map(|index| self.at(index) - d);
        let volumes = [cross(b, c), cross(c, a), cross(a, b)].map(|normal| -normal.dot(d));
        let (base, whole) = (cross(b - a, c - a).dot(self.at(0)), cross(b, c).dot(a));
        let is_outside = |volume: f64| u32::from(volume * whole <= 0.0);
        let outside =
            (0..3).fold(is_outside(base) << 3, |bits, i| bits | is_outside(volumes[i]) << i);
        if outside == 0 {
            return Nearest { point: V::ZERO, kept: 0b1111 };
        }
        nearest_of(
            outside,
            3,
            #[inline(always)]
            |face| self.on_triangle(FACES[face]),
        )
    }
}

/// The best of the candidates whose bits are set. At least one is. One that depends on all of its
/// `corners` cannot be beaten.
#[inline(always)]
fn nearest_of<V: Vector>(
    mut bits: u32,
    corners: u32,
    candidate: impl Fn(usize) -> Nearest<V>,
) -> Nearest<V> {
    let (mut best, mut least) = (Nearest { point: V::ZERO, kept: 1 }, f64::INFINITY);
    while bits != 0 {
        let next = candidate(bits.trailing_zeros() as usize % 4);
        if next.kept.count_ones() == corners {
            return next;
        }
        if next.point.dot(next.point) < least {
            (best, least) = (next, next.point.dot(next.point));
        }
        bits &= bits - 1;
    }
    best
}

/// The barycentric weights, to some scale, of the origin's projection on a triangle.
#[inline(always)]
fn areas<V: Vector>(a: V, b: V, c: V) -> [f64; 3] {
    let (u, v) = (a - c, b - c);
    [cross_dot(v, c, u, v), cross_dot(c, u, u, v), cross_dot(a, b - a, u, v)]
}

/// The point of the first core for the origin's projection, and whether that is in the triangle.
#[inline]
pub fn blend<V: Vector>([a, b, c]: [Vertex<V>; 3]) -> (V, bool) {
    let signed = areas(a.offset, b.offset, c.offset);
    let [u, v, w] = signed.map(|area| greater(area, 0.0));
    let sum = greater(u + v + w, f64::MIN_POSITIVE);
    let (mut u, mut v) = (u / sum, v / sum);
    let (to_a, to_b) = (a.offset - c.offset, b.offset - c.offset);
    // In a sliver the weights are rough, and miss along its length. A second pass takes that up.
    if V::DIM == 3 && sum < 1e-8 * (to_a.dot(to_a) + to_b.dot(to_b)).powi(2) {
        let (miss, whole) = (c.offset + to_a * u + to_b * v, cross_dot(to_a, to_b, to_a, to_b));
        u = clamp(u - cross_dot(miss, to_b, to_a, to_b) / whole, 0.0, 1.0);
        v = clamp(v - cross_dot(to_a, miss, to_a, to_b) / whole, 0.0, 1.0 - u);
    }
    let on_a = c.on_a + (a.on_a - c.on_a) * u + (b.on_a - c.on_a) * v;
    (on_a, signed.iter().all(|&area| area >= -1e-12 * sum))
}
