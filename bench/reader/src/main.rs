//! Prints `[dimension, [[min, max], ...]]` for a box list, or for the triangles of a mesh file.
//!
//! It is a program of its own because the file readers depend on planetree: linked into the
//! benchmark, they would double the time of every rebuild.

use std::array::from_fn;

use anyhow::{Context, Result};
use planetree::{Aabb, Aabb3, Vector};
use planetree_scene::{Boxes, Scene};

/// Rounded to `f32`, which is all that the peers take.
fn corners<V: Vector>(aabb: &Aabb<V>) -> [[f32; 3]; 2] {
    let corner = |point: V| from_fn(|axis| if axis < V::DIM { point[axis] as f32 } else { 0.0 });
    [aabb.min(), aabb.max()].map(corner)
}

fn main() -> Result<()> {
    let scene = Scene::read(std::env::args_os().nth(1).context("give the path of a scene file")?)?;
    let mut boxes = Vec::new();
    for triangle in scene.triangles() {
        boxes.extend(Aabb3::from_points(triangle)?.as_ref().map(corners));
    }
    if boxes.is_empty() {
        boxes = match scene.boxes() {
            Boxes::D2(list) => list.iter().map(corners).collect(),
            Boxes::D3(list) => list.iter().map(corners).collect(),
        };
    }
    println!("{}", serde_json::to_string(&(scene.boxes().dimensions(), boxes))?);
    Ok(())
}
