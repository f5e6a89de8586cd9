//! Tells the normals that a mesh has from those that only a facet by itself has.
//!
//! A lone facet has a fan of normals at each edge and corner. The mesh has only those along which
//! no neighbour rises, and that point out of a solid. Neighbours are found by where they are, so
//! seams and T-junctions count as inner edges too.

use crate::geometry::greater;
use crate::query::route::ROUNDING;
use crate::shape::Facet;
use crate::{FacetMesh, Vector};

pub struct NormalTest<V> {
    point: V,
    normal: V,
    /// A facet this near to the point is a neighbour.
    pub reach: f64,
    /// The steepest rise that may be only the error of the normal.
    error: f64,
    /// The greatest cosine with a neighbour's front, and with one's back.
    facing: [f64; 2],
}

impl<V: Vector> NormalTest<V> {
    /// For a unit `normal` at a `point` of `facet`.
    #[inline]
    pub fn new(facet: &Facet<V>, point: V, normal: V) -> Self {
        let aabb = facet.aabb();
        let reach = 1e-6 * aabb.size().max_abs() + ROUNDING * aabb.reach();
        let mut test = Self { point, normal, reach, error: 1e-9, facing: [0.0; 2] };
        if test.rises(facet) {
            let slope = |&it: &V| ((it - point).dot(normal) - reach) / (it - point).length();
            test.error +=
                2.0 * facet.corners().iter().map(slope).fold(0.0, |most, it| greater(it, most));
        }
        test
    }

    #[inline(always)]
    fn rises(&self, facet: &Facet<V>) -> bool {
        facet.corners().iter().fold(false, |rises, &corner| {
            let offset = corner - self.point;
            let rise = offset.dot(self.normal) - self.reach;
            rises | (rise * rise.abs() > self.error * self.error * offset.dot(offset))
        })
    }

    /// Takes note of any facet and its unit normal. Returns whether it is a neighbour that rises.
    #[inline]
    pub fn is_refuted_by(&mut self, facet: &Facet<V>, front: V) -> bool {
        if facet.squared_distance(self.point) > self.reach * self.reach {
            return false;
        }
        let cosine = front.dot(self.normal);
        self.facing = [greater(cosine, self.facing[0]), greater(-cosine, self.facing[1])];
        self.rises(facet)
    }

    /// The verdict, once no neighbour has refuted it.
    #[inline]
    pub fn points_out_of(&self, mesh: &FacetMesh<V>) -> bool {
        !mesh.is_solid() || self.facing[0] >= self.facing[1] - 1e-9
    }
}

impl<V: Vector> FacetMesh<V> {
    /// Whether the whole mesh has `normal` at `point`, a point of `facet`.
    pub(super) fn has_normal(&self, facet: &Facet<V>, point: V, normal: V) -> bool {
        let mut test = NormalTest::new(facet, point, normal);
        let is_refuted = self.tree().any(&self.around(point), test.reach, &mut |part| {
            let neighbour = self.outward(part.index, self.found(part));
            neighbour.normal().is_some_and(|front| test.is_refuted_by(&neighbour, front))
        });
        !is_refuted && test.points_out_of(self)
    }
}
