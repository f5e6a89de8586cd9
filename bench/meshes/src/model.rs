//! A scene file as one mesh, and random places in and around it.

use std::path::Path;

use anyhow::{Context, Result};
use fastrand::Rng;
use parry3d::shape::TriMesh;
use planetree::glam::{DQuat, DVec3, Vec3};
use planetree::{Aabb3, Mesh};
use planetree_scene::Scene;

/// The longest side of every model. Bodies are then about a unit across, as the peers expect.
pub const SIZE: f64 = 100.0;

/// Centred, scaled to [`SIZE`], and exact in `f32`.
pub struct Model {
    pub name: String,
    pub vertices: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
    pub size: DVec3,
}

impl Model {
    pub fn read(path: &Path) -> Result<Self> {
        let scene = Scene::read(path)?;
        let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
        for instance in scene.objects().iter().filter_map(|it| it.instance.as_ref()) {
            let (mesh, first) = (&scene.meshes()[instance.mesh], vertices.len() as u32);
            triangles.extend(mesh.triangles.iter().map(|it| it.map(|index| first + index)));
            vertices
                .extend(mesh.vertices.iter().map(|&it| instance.transform.transform_point3(it)));
        }
        let bounds =
            Aabb3::from_points(vertices.iter().copied())?.context("the file has no mesh")?;
        let scale = SIZE / bounds.size().max_element();
        let fitted = |vertex: DVec3| ((vertex - bounds.center()) * scale).as_vec3().to_array();
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self {
            name,
            vertices: vertices.into_iter().map(fitted).collect(),
            triangles,
            size: bounds.size() * scale,
        })
    }

    pub fn ours(&self) -> Mesh {
        let vertices = self.vertices.iter().map(|&it| Vec3::from(it));
        Mesh::surface(vertices, self.triangles.iter().copied()).expect("the reader checks meshes")
    }

    pub fn parry(&self) -> TriMesh {
        let vertices = self.vertices.iter().map(|&it| it.into()).collect();
        TriMesh::new(vertices, self.triangles.clone()).expect("the reader checks meshes")
    }

    pub fn point_in_bounds(&self, rng: &mut Rng) -> DVec3 {
        (DVec3::new(rng.f64(), rng.f64(), rng.f64()) - 0.5) * self.size
    }

    /// Each triangle is as likely as any other.
    pub fn point_on_surface(&self, rng: &mut Rng) -> DVec3 {
        let corners = self.triangles[rng.usize(..self.triangles.len())];
        let [a, b, c] = corners.map(|it| Vec3::from(self.vertices[it as usize]).as_dvec3());
        a.lerp(b.lerp(c, rng.f64()), rng.f64().sqrt())
    }
}

pub fn direction(rng: &mut Rng) -> DVec3 {
    let (height, angle) = (2.0 * rng.f64() - 1.0, std::f64::consts::TAU * rng.f64());
    (DVec3::new(angle.cos(), 0.0, angle.sin()) * (1.0 - height * height).sqrt()).with_y(height)
}

pub fn rotation(rng: &mut Rng) -> DQuat {
    DQuat::from_axis_angle(direction(rng), std::f64::consts::TAU * rng.f64())
}
