//! From primitives to meshes that hold only the vertices in use.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use gltf::json::accessor::Type;
use gltf::json::mesh::{Mode, Semantic};
use gltf::json::validation::Checked::Valid;
use planetree::Aabb3;

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::document::{Document, item};
use crate::Mesh;

/// What decides a primitive's geometry. Meshes that differ only in materials have equal ones.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Primitive {
    positions: usize,
    indices: Option<usize>,
    topology: Topology,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Topology {
    PointsOrLines,
    Triangles,
    Strip,
    Fan,
}

/// The primitives of a mesh, less those without positions, which the format says to skip.
pub(super) fn primitives(mesh: &gltf::json::Mesh) -> Result<Vec<Primitive>, String> {
    let primitives = mesh.primitives.iter().filter_map(|primitive| {
        let positions = primitive.attributes.get(&Valid(Semantic::Positions))?.value();
        let topology = match primitive.mode {
            Valid(Mode::Triangles) => Topology::Triangles,
            Valid(Mode::TriangleStrip) => Topology::Strip,
            Valid(Mode::TriangleFan) => Topology::Fan,
            Valid(_) => Topology::PointsOrLines,
            _ => return Some(Err("a primitive's mode is not one of 0 to 6".into())),
        };
        Some(Ok(Primitive { positions, indices: primitive.indices.map(|i| i.value()), topology }))
    });
    primitives.collect()
}

impl Primitive {
    /// How many corners the file says it has, before anything is read.
    pub fn claimed_corners(&self, document: &Document) -> u64 {
        let accessor = document.accessors.get(self.indices.unwrap_or(self.positions));
        let per_element =
            if matches!(self.topology, Topology::Strip | Topology::Fan) { 3 } else { 1 };
        accessor.map_or(0, |accessor| accessor.count.0.saturating_mul(per_element))
    }
}

const UNUSED: u32 = u32::MAX;

pub(super) struct MeshReader<'a> {
    document: &'a Document,
    buffers: &'a Buffers<'a>,
    /// By index and number of components. Opening a sparse accessor takes time.
    accessors: HashMap<(usize, usize), Rc<Accessor<'a>>>,
    /// For each element of the positions being read, its vertex in the mesh, or `UNUSED`.
    vertex_of: Vec<u32>,
}

impl<'a> MeshReader<'a> {
    pub fn new(document: &'a Document, buffers: &'a Buffers) -> Self {
        Self { document, buffers, accessors: HashMap::new(), vertex_of: Vec::new() }
    }

    pub fn read(&mut self, primitives: &[Primitive]) -> Result<Mesh, String> {
        let mut mesh = Mesh::default();
        for primitive in primitives {
            let corners = self.read_corners(primitive, &mut mesh)?;
            match primitive.topology {
                Topology::PointsOrLines => {}
                Topology::Triangles => match corners.as_chunks() {
                    (triangles, []) => mesh.triangles.extend_from_slice(triangles),
                    _ => return Err(format!("{} corners do not make triangles", corners.len())),
                },
                // Every other triangle of a strip is turned over, so that all face one way.
                Topology::Strip => mesh.triangles.extend(
                    (corners.windows(3).enumerate())
                        .map(|(i, c)| [c[0], c[1 + i % 2], c[2 - i % 2]]),
                ),
                Topology::Fan => mesh.push_fan(&corners),
            }
        }
        Ok(mesh)
    }

    /// Adds the vertices that a primitive uses to `mesh`, and returns the one at each corner.
    fn read_corners(&mut self, primitive: &Primitive, mesh: &mut Mesh) -> Result<Vec<u32>, String> {
        let positions = self.open(primitive.positions, Type::Vec3)?;
        let indices = primitive.indices.map(|index| self.open(index, Type::Scalar)).transpose()?;
        self.vertex_of.resize(self.vertex_of.len().max(positions.count), UNUSED);
        let corner_count = indices.as_ref().unwrap_or(&positions).count;
        let (mut corners, mut used) = (Vec::with_capacity(corner_count), Vec::new());
        for corner in 0..corner_count {
            let element = indices.as_ref().map_or(corner, |indices| indices.index(corner));
            if element >= positions.count {
                return Err(format!("index {element} is past its {} vertices", positions.count));
            }
            if self.vertex_of[element] == UNUSED {
                let position = positions.position(element);
                Aabb3::from_point(position)
                    .map_err(|error| format!("vertex {element}: {error}"))?;
                self.vertex_of[element] = mesh.vertices.len() as u32;
                mesh.vertices.push(position);
                used.push(element);
            }
            corners.push(self.vertex_of[element]);
        }
        used.into_iter().for_each(|element| self.vertex_of[element] = UNUSED);
        Ok(corners)
    }

    fn open(&mut self, index: usize, kind: Type) -> Result<Rc<Accessor<'a>>, String> {
        Ok(Rc::clone(match self.accessors.entry((index, kind.multiplicity())) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let source = item(&self.document.accessors, "accessor", index)?;
                let accessor = Accessor::new(source, kind, self.buffers);
                entry.insert(accessor.map_err(|cause| format!("accessor {index}: {cause}"))?.into())
            }
        }))
    }
}
