//! Scenes from files.

use std::array::from_fn;
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use harness::cell::Stage;
use harness::geometry::Bounds;
use harness::probes::NEIGHBORS;
use harness::scene::{BoxFile, Scene};
use planetree::{Aabb, Aabb3, Vector};
use planetree_scene::Boxes;

/// Rounded to `f32`, which is all that the peers take.
fn narrowed<V: Vector>(aabb: &Aabb<V>) -> Bounds<3> {
    let corner = |point: V| from_fn(|axis| if axis < V::DIM { point[axis] as f32 } else { 0.0 });
    Bounds { min: corner(aabb.min()), max: corner(aabb.max()) }
}

/// The boxes of a box list, or a box for each triangle of a mesh file.
pub fn read(path: &Path) -> Result<Stage> {
    let scene = planetree_scene::Scene::read(path)?;
    let mut boxes = Vec::new();
    for corners in scene.triangles() {
        boxes.extend(Aabb3::from_points(corners)?.as_ref().map(narrowed));
    }
    if boxes.is_empty() {
        boxes = match scene.boxes() {
            Boxes::D2(list) => list.iter().map(narrowed).collect(),
            Boxes::D3(list) => list.iter().map(narrowed).collect(),
        };
    }
    let (dimension, size) = (scene.boxes().dimensions(), boxes.len());
    ensure!(size >= NEIGHBORS, "{} has {size} boxes; timing needs {NEIGHBORS}", path.display());
    let stem = path.file_stem().with_context(|| format!("{} has no name", path.display()))?;
    // Spaces and commas mean something in a filter, and bars in a table.
    let name = stem.to_string_lossy().replace([' ', ',', '|'], "_");
    Ok(Stage { dimension, size, scene: Scene::File(Rc::new(BoxFile { name, dimension, boxes })) })
}
