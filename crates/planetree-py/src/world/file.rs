use std::ffi::CString;
use std::path::{Path, PathBuf};

use planetree::Collider3;
use planetree_scene::{Bodies, Diagnostic, Kind, Scene};
use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;

use super::World;
use super::colliders::Colliders;
use crate::error::{Result, value_error};
use crate::input;
use crate::threads::{self, Shared};

/// Reads a glTF, OBJ or STL file, or a list of boxes, into a `World`, with ids in the file's order.
///
/// A closed mesh that faces outward becomes a solid, and any other a surface. Objects of only
/// points or lines are left out. Whatever is left out or assumed is told in a `UserWarning`.
#[pyfunction]
#[pyo3(signature = (path, *, fixed=false))]
pub fn load(py: Python<'_>, path: PathBuf, fixed: bool) -> Result<World> {
    // For Python's own FileNotFoundError and its kin.
    py.import("os")?.call_method1("stat", (&path,))?;
    let (colliders, warnings) = threads::run_in_pool(py, || read(&path, fixed))??;
    for warning in warnings {
        let text = CString::new(warning.to_string()).map_err(value_error)?;
        PyErr::warn(py, &py.get_type::<PyUserWarning>(), &text, 1)?;
    }
    Ok(World(Shared::new(colliders)))
}

fn read(path: &Path, fixed: bool) -> Result<(Colliders, Vec<Diagnostic>)> {
    let scene = Scene::read(path).map_err(value_error)?;
    let bodies = Bodies::new(&scene, &[], &|_| {}).map_err(value_error)?;
    let (mut entries, mut warnings) = (Vec::new(), scene.warnings().to_vec());
    for (position, object) in scene.objects().iter().enumerate() {
        if bodies.kind(position) == Kind::NoTriangles {
            let cause = format!("object {} has no triangles, and is left out", object.index);
            warnings.push(Diagnostic { file: path.to_owned(), line: None, cause });
            continue;
        }
        let (shape, pose) = bodies.placed(position)?;
        let mut collider = Collider3::moving(shape).at(pose);
        collider.motion = input::motion(fixed);
        entries.push((collider, object.name.clone()));
    }
    let mut colliders = Colliders::default();
    colliders.add(entries)?;
    Ok((colliders, warnings))
}
