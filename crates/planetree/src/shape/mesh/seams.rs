//! Decides whether a mesh is closed: whether each edge is run along as often one way as the other.

use std::collections::{BTreeMap, HashMap};
use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::{Data, Facet};
use crate::Vector;
use crate::tree::parts::PartTree;

/// Gaps up to this share of the mesh's size are taken for the rounding of an export in `f32`.
const WIDEST_SEAM: f64 = 1e-6;

#[derive(Default)]
pub struct Seams {
    /// A vertex on the rim of a hole, if there is one.
    pub open_at: Option<u32>,
    /// Vertices that must move a little to close the mesh, each with the one to move onto.
    pub moves: Vec<(u32, u32)>,
}

impl Seams {
    /// Also gives, for each vertex, the one that stands for all in its place.
    pub(super) fn find<V: Vector>(mesh: &Data<V>) -> (Self, Vec<u32>) {
        let width = WIDEST_SEAM * mesh.frame.size().max_abs();
        let mut welded = weld(&mesh.vertices);
        let mut rim = Rim::find(mesh, &welded);
        let mut moves = Vec::new();
        if let Some(apart) = &rim {
            let leaders = apart.cluster(width);
            for (vertex, place) in (0..).zip(&mut welded) {
                if leaders[*place as usize] != *place {
                    *place = leaders[*place as usize];
                    moves.push((vertex, *place));
                }
            }
        }
        if !moves.is_empty() {
            rim = Rim::find(mesh, &welded);
        }
        let open_at = rim.and_then(|rim| rim.hole(&welded, width));
        (Self { open_at, moves }, welded)
    }
}

/// For each vertex, the first that is equal to it.
fn weld<V: Vector>(vertices: &[V]) -> Vec<u32> {
    let mut first = HashMap::with_hasher(FixedState::default());
    let key = |vertex: V| [0, 1, 2].map(|axis| (vertex[axis % V::DIM] + 0.0).to_bits());
    (0..).zip(vertices).map(|(index, &it)| *first.entry(key(it)).or_insert(index)).collect()
}

/// The vertices at which the edges that arrive are not those that leave.
struct Rim<'a, V: Vector> {
    mesh: &'a Data<V>,
    /// In rising order.
    vertices: Vec<u32>,
    tree: PartTree<V>,
}

impl<'a, V: Vector> Rim<'a, V> {
    /// `None` if there are none. Sums of hashes tell without a table of the edges.
    fn find(mesh: &'a Data<V>, welded: &[u32]) -> Option<Self> {
        let mut sums = vec![0_u64; welded.len()];
        let hash =
            |vertex: u32| if V::DIM == 2 { 1 } else { FixedState::default().hash_one(vertex) };
        for (from, to) in edges(mesh, welded) {
            sums[from as usize] = sums[from as usize].wrapping_add(hash(to));
            sums[to as usize] = sums[to as usize].wrapping_sub(hash(from));
        }
        let vertices: Vec<u32> = (0..).zip(sums).filter(|it| it.1 != 0).map(|it| it.0).collect();
        let corners = |nth: u32| [mesh.vertices[vertices[nth as usize] as usize]; 3];
        let tree = (!vertices.is_empty()).then(|| PartTree::new(vertices.len(), corners))?;
        Some(Self { mesh, vertices, tree })
    }

    fn at(&self, vertex: u32) -> V {
        self.mesh.vertices[vertex as usize]
    }

    /// Visits those within `width` of the line between two vertices.
    fn for_each_along(&self, ends: [u32; 2], width: f64, mut visit: impl FnMut(u32)) {
        let line = Facet([ends[0], ends[1], ends[1]].map(|it| self.at(it)));
        self.tree.for_each_in(line.aabb().padded(width), |part| {
            let vertex = self.vertices[part.index as usize];
            if line.squared_distance(self.at(vertex)) <= width * width {
                visit(vertex);
            }
        });
    }

    /// For each vertex of the mesh, itself or an earlier one of the rim that is within `width`.
    fn cluster(&self, width: f64) -> Vec<u32> {
        let mut leaders: Vec<u32> = (0..self.mesh.vertices.len() as u32).collect();
        for &leader in &self.vertices {
            if leaders[leader as usize] == leader {
                self.for_each_along([leader; 2], width, |vertex| {
                    if vertex > leader && leaders[vertex as usize] == vertex {
                        leaders[vertex as usize] = leader;
                    }
                });
            }
        }
        leaders
    }

    /// An end of an edge that nothing cancels, even when edges are cut at the vertices on them.
    fn hole(&self, welded: &[u32], width: f64) -> Option<u32> {
        if V::DIM == 2 {
            return self.vertices.first().copied();
        }
        let mut is_on_rim = vec![false; welded.len()];
        self.vertices.iter().for_each(|&vertex| is_on_rim[vertex as usize] = true);
        let (mut whole, mut pieces) = (Balance::default(), Balance::default());
        edges(self.mesh, welded)
            .filter(|&(from, to)| is_on_rim[from as usize] && is_on_rim[to as usize])
            .for_each(|(from, to)| whole.add(from, to, 1));
        let mut stops = Vec::new();
        for ((from, to), count) in whole.open() {
            let along =
                |vertex: u32| (self.at(vertex) - self.at(from)).dot(self.at(to) - self.at(from));
            stops.clear();
            self.for_each_along([from, to], width, |vertex| stops.push(vertex));
            stops.retain(|&it| along(it) > 0.0 && along(it) < along(to));
            stops.extend([from, to]);
            stops.sort_by(|&a, &b| along(a).total_cmp(&along(b)).then(a.cmp(&b)));
            stops.windows(2).for_each(|ends| pieces.add(ends[0], ends[1], count));
        }
        pieces.open().next().map(|((from, _), _)| from)
    }
}

/// The directed edges of triangles, or the segments.
fn edges<V: Vector>(mesh: &Data<V>, welded: &[u32]) -> impl Iterator<Item = (u32, u32)> {
    mesh.facets.iter().flat_map(move |facet| {
        let corner = move |nth: usize| welded[facet[nth % V::DIM] as usize];
        (0..2 * V::DIM - 3).map(move |nth| (corner(nth), corner(nth + 1)))
    })
}

/// How many more times each edge is run along from its lower vertex than toward it.
#[derive(Default)]
struct Balance(BTreeMap<(u32, u32), i32>);

impl Balance {
    fn add(&mut self, from: u32, to: u32, count: i32) {
        *self.0.entry((from.min(to), from.max(to))).or_default() += count * to.cmp(&from) as i32;
    }

    fn open(self) -> impl Iterator<Item = ((u32, u32), i32)> {
        self.0.into_iter().filter(|&(_, count)| count != 0)
    }
}
