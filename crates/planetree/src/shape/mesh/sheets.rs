//! The connected pieces of a mesh, and which way each faces.

use super::Data;
use super::seams::Seams;
use crate::Vector;

pub struct Sheets {
    pub seams: Seams,
    /// One for each piece.
    pub largest_facets: Vec<u32>,
    /// For each facet of a closed mesh, whether its front is the enclosed side. Empty if none's is.
    inverted: Vec<bool>,
}

impl Sheets {
    pub fn one_closed() -> Self {
        Self { seams: Seams::default(), largest_facets: vec![0], inverted: Vec::new() }
    }

    #[cold]
    pub(super) fn new<V: Vector>(mesh: &Data<V>) -> Self {
        let (seams, welded) = Seams::find(mesh);
        let mut groups = Groups(welded);
        for facet in &mesh.facets {
            (1..V::DIM).for_each(|nth| groups.join(facet[0], facet[nth]));
        }
        let sheet_of: Vec<u32> = mesh.facets.iter().map(|facet| groups.root(facet[0])).collect();
        let mut largest = vec![(-1.0, 0); mesh.vertices.len()];
        for (index, &sheet) in (0..).zip(&sheet_of) {
            let area = mesh.facet(index).area_vector();
            if area.dot(area) > largest[sheet as usize].0 {
                largest[sheet as usize] = (area.dot(area), index);
            }
        }
        let is_inverted = |&(area, index): &(f64, u32)| {
            area > 0.0 && seams.open_at.is_none() && {
                let facet = mesh.facet(index);
                let step = facet.normal().unwrap_or(V::ZERO) * 1e-7 * facet.aabb().size().max_abs();
                mesh.winding(facet.centroid() - step) == 0
                    && mesh.winding(facet.centroid() + step) != 0
            }
        };
        let inverted: Vec<bool> = largest.iter().map(is_inverted).collect();
        let inverted = match inverted.contains(&true) {
            true => sheet_of.iter().map(|&sheet| inverted[sheet as usize]).collect(),
            false => Vec::new(),
        };
        let largest_facets = largest.iter().filter(|it| it.0 >= 0.0).map(|it| it.1).collect();
        Self { seams, largest_facets, inverted }
    }

    #[inline(always)]
    pub fn is_inverted(&self, facet: u32) -> bool {
        self.inverted.get(facet as usize) == Some(&true)
    }
}

/// Disjoint sets of vertices. Each points to itself, or to a lower one of its set.
struct Groups(Vec<u32>);

impl Groups {
    fn root(&mut self, mut vertex: u32) -> u32 {
        while self.0[vertex as usize] != vertex {
            let grandparent = self.0[self.0[vertex as usize] as usize];
            (self.0[vertex as usize], vertex) = (grandparent, grandparent);
        }
        vertex
    }

    fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
    }
}
