//! Meshes to test with.

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use fastrand::Rng;
use planetree::glam::DVec3;
use planetree::{FacetMesh, HeightField, Mesh, Shape, Shape3};

use crate::reference::Space;

/// Vertices and facets. In 2D a facet's third index is unused.
#[derive(Clone, Default)]
pub struct Soup {
    pub vertices: Vec<DVec3>,
    pub facets: Vec<[u32; 3]>,
}

impl Soup {
    /// With vertices of its own.
    pub fn push(&mut self, corners: [DVec3; 3]) {
        self.facets.push([0, 1, 2].map(|nth| self.vertices.len() as u32 + nth));
        self.vertices.extend(corners);
    }

    /// A parallelogram that faces along `u × v`, cut into `cuts` by `cuts` cells.
    pub fn push_quad(&mut self, corner: DVec3, u: DVec3, v: DVec3, cuts: u32) {
        let at = |i: u32, j: u32| corner + (u * f64::from(i) + v * f64::from(j)) / f64::from(cuts);
        for (i, j) in (0..cuts).flat_map(|i| (0..cuts).map(move |j| (i, j))) {
            self.push([at(i, j), at(i + 1, j), at(i + 1, j + 1)]);
            self.push([at(i, j), at(i + 1, j + 1), at(i, j + 1)]);
        }
    }

    /// The outside of some unit cubes, each given by its lowest corner.
    pub fn voxels(cells: &[[i32; 3]], cuts: u32) -> Self {
        let (mut soup, filled) = (Self::default(), BTreeSet::from_iter(cells));
        for (cell, axis) in cells.iter().flat_map(|cell| (0..3).map(move |axis| (cell, axis))) {
            let [w, u, v] = [0, 1, 2].map(|step| DVec3::AXES[(axis + step) % 3]);
            let corner = DVec3::from_array(cell.map(f64::from));
            let is_bare =
                |step: DVec3| !filled.contains(&(corner + step).to_array().map(|it| it as i32));
            if is_bare(w) {
                soup.push_quad(corner + w, u, v, cuts);
            }
            if is_bare(-w) {
                soup.push_quad(corner, v, u, cuts);
            }
        }
        soup
    }

    /// From the origin to (1, 1, 1).
    pub fn cube(cuts: u32) -> Self {
        Self::voxels(&[[0; 3]], cuts)
    }

    /// The square from -4 to 4 in the plane y = 0.
    pub fn floor(cuts: u32) -> Self {
        let mut soup = Self::default();
        soup.push_quad(DVec3::new(-4.0, 0.0, -4.0), DVec3::Z * 8.0, DVec3::X * 8.0, cuts);
        soup
    }

    /// A closed shape about the origin, `radius` from it in each direction. Its seam and poles are
    /// repeated, and meet only to within rounding.
    pub fn blob<V: Space>(steps: u32, radius: impl Fn(DVec3) -> f64) -> Self {
        let at = |i: u32, j: u32| {
            let (round, down) = (TAU * f64::from(i), 0.5 * TAU * f64::from(j));
            let ((y, x), (across, z)) =
                ((round / f64::from(steps)).sin_cos(), (down / f64::from(steps)).sin_cos());
            let way = if V::DIM == 2 {
                DVec3::new(x, y, 0.0)
            } else {
                DVec3::new(x * across, y * across, z)
            };
            way * radius(way)
        };
        let mut soup = Self::default();
        for i in 0..steps {
            if V::DIM == 2 {
                soup.push([at(i, 0), at(i + 1, 0), at(i + 1, 0)]);
            }
            for j in 0..if V::DIM == 3 { steps } else { 0 } {
                soup.push([at(i, j), at(i, j + 1), at(i + 1, j + 1)]);
                soup.push([at(i, j), at(i + 1, j + 1), at(i + 1, j)]);
            }
        }
        soup
    }

    /// A blob with dents and bumps, from 0.6 to 1.4 in radius.
    pub fn lumpy<V: Space>(rng: &mut Rng) -> Self {
        let waves = [(); 2].map(|()| crate::reference::direction::<V>(rng) * 6.0);
        let steps = rng.u32(4..9) * if V::DIM == 2 { 4 } else { 1 };
        Self::blob::<V>(steps, |way| {
            1.0 + 0.2 * (way.dot(waves[0]).sin() + way.dot(waves[1]).cos())
        })
    }

    pub fn mapped(mut self, map: impl Fn(DVec3) -> DVec3) -> Self {
        self.vertices.iter_mut().for_each(|vertex| *vertex = map(*vertex));
        self
    }

    pub fn mesh<V: Space>(&self) -> FacetMesh<V> {
        let facets = self.facets.iter().map(|facet| V::array(|nth| facet[nth]));
        FacetMesh::surface(self.vertices.iter().map(|&it| V::lower(it)), facets).unwrap()
    }

    pub fn shape<V: Space>(&self, is_solid: bool) -> Shape<V> {
        let mesh = self.mesh::<V>();
        if is_solid { mesh.to_solid().unwrap() } else { mesh }.into()
    }

    pub fn solid(&self) -> Shape3 {
        self.shape(true)
    }

    pub fn surface(&self) -> Shape3 {
        self.shape(false)
    }

    pub fn try_solid(&self) -> Result<Mesh, planetree::Error> {
        Mesh::solid(self.vertices.clone(), self.facets.clone())
    }

    pub fn corners(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.facets.iter().map(|facet| facet.map(|it| self.vertices[it as usize]))
    }

    /// Each facet as a convex shape.
    pub fn parts<V: Space>(&self) -> Vec<Shape<V>> {
        self.corners().map(V::facet).collect()
    }

    /// By the angle that the facets fill, seen from `point`.
    pub fn encloses<V: Space>(&self, point: DVec3) -> bool {
        let angle = |corners: [DVec3; 3]| {
            let [a, b, c] = corners.map(|corner| (corner - point).normalize());
            match V::DIM {
                2 => a.cross(b).z.atan2(a.dot(b)),
                _ => a.cross(b).dot(c).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a)),
            }
        };
        self.corners().map(angle).sum::<f64>().abs() > 0.5 * TAU
    }
}

/// Floors whose top is y = 0 from -4 to 4, each with the place of its origin.
pub fn floors() -> Vec<(Shape3, [f64; 3])> {
    let slab = |cuts| Soup::cube(cuts).mapped(|it| it * DVec3::new(8.0, 1.0, 8.0)).solid();
    let mut unmatched = Soup::default();
    unmatched.push_quad(DVec3::new(-4.0, 0.0, -4.0), DVec3::Z * 8.0, DVec3::X * 4.0, 3);
    unmatched.push_quad(DVec3::new(0.0, 0.0, -4.0), DVec3::X * 4.0, DVec3::Z * 8.0, 7);
    let field = HeightField::new([0.0; 81], [9, 9], [1.0, 1.0]).unwrap();
    vec![
        (Soup::floor(8).surface(), [0.0; 3]),
        (Soup::floor(48).surface(), [0.0; 3]),
        (unmatched.surface(), [0.0; 3]),
        (slab(1), [-4.0, -1.0, -4.0]),
        (slab(16), [-4.0, -1.0, -4.0]),
        (field.into(), [-4.0, 0.0, -4.0]),
    ]
}

/// The convex bodies, a mesh and a compound, each reaching 0.5 below its origin.
pub fn guests() -> Vec<Shape3> {
    let [ball, capsule, ..] = crate::support::bodies();
    let beside = |x: f64| planetree::Pose3::from_translation([x, 0.0, 0.0]).unwrap();
    let compound =
        planetree::Compound::new([(ball, beside(-0.3)), (capsule, beside(0.4))]).unwrap();
    let cube = Soup::cube(2).mapped(|it| it - 0.5).solid();
    crate::support::bodies().into_iter().chain([cube, compound.into()]).collect()
}
