//! Scenes from files.

use std::path::Path;
use std::process::Stdio;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use harness::cell::Stage;
use harness::geometry::Bounds;
use harness::probes::NEIGHBORS;
use harness::scene::{BoxFile, Scene};

/// The boxes of a box list, or a box for each triangle of a mesh file.
pub fn read(path: &Path) -> Result<Stage> {
    let output = crate::builds::cargo()
        .args(["run", "--quiet", "--release", "--package", "reader", "--"])
        .arg(std::path::absolute(path)?)
        .stderr(Stdio::inherit())
        .output()
        .context("cannot start cargo")?;
    ensure!(output.status.success(), "cannot read {}", path.display());
    let (dimension, corners): (usize, Vec<[[f32; 3]; 2]>) = serde_json::from_slice(&output.stdout)?;
    let boxes: Vec<_> = corners.into_iter().map(|[min, max]| Bounds { min, max }).collect();
    let size = boxes.len();
    ensure!(size >= NEIGHBORS, "{} has {size} boxes; timing needs {NEIGHBORS}", path.display());
    let stem = path.file_stem().with_context(|| format!("{} has no name", path.display()))?;
    // Spaces and commas mean something in a filter, and bars in a table.
    let name = stem.to_string_lossy().replace([' ', ',', '|'], "_");
    Ok(Stage { dimension, size, scene: Scene::File(Rc::new(BoxFile { name, dimension, boxes })) })
}
