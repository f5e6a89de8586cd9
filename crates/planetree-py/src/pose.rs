use planetree::Pose3;
use planetree::glam::{DAffine3, DQuat, DVec3};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use crate::error::{Result, in_row, value_error};
use crate::input::{self, Any, Rows};
use crate::output;

/// A rotation about the origin, then a move to `position`. It cannot be changed.
///
/// `rotation` is a quaternion x, y, z, w of any length but zero, or a SciPy `Rotation`.
/// `a @ b` is `b` first and then `a`. Wherever a pose is taken, `None` is `Pose()`.
#[pyclass(frozen, eq, module = "planetree")]
#[derive(PartialEq)]
pub struct Pose(pub Pose3);

pub fn or_identity(pose: Option<&Pose>) -> Pose3 {
    pose.map_or(Pose3::IDENTITY, |pose| pose.0)
}

/// `rotations` as they are, or the quaternions of a SciPy `Rotation`.
fn quaternions<'py>(rotations: &Any<'py>) -> PyResult<Any<'py>> {
    match rotations.is_instance_of::<PyTuple>() || rotations.is_instance_of::<PyList>() {
        true => Ok(rotations.clone()),
        false => input::convert(rotations.py(), "quaternions", (rotations,)),
    }
}

/// A pose for each row of `positions`. `rotations` may be a single one, for them all.
pub fn poses(positions: &Any<'_>, rotations: Option<&Any<'_>>) -> Result<Vec<Pose3>> {
    let positions = Rows::new(positions, "positions", &[3])?;
    let mut poses = positions.map(|row| Pose3::from_translation(DVec3::from_slice(row)))?;
    if let Some(rotations) = rotations {
        let rotations = Rows::new(&quaternions(rotations)?, "rotations", &[4])?;
        for (row, rotation) in rotations.repeated(positions.len)?.enumerate() {
            poses[row] = Pose3::new(DQuat::from_slice(rotation), poses[row].translation())
                .map_err(|cause| value_error(in_row("rotations", row, cause)))?;
        }
    }
    Ok(poses)
}

#[pymethods]
impl Pose {
    #[classattr]
    #[pyo3(name = "__match_args__")]
    const ARGUMENTS: (&str, &str) = ("position", "rotation");

    #[new]
    #[pyo3(signature = (position=None, rotation=None))]
    fn new(position: Option<&Any<'_>>, rotation: Option<&Any<'_>>) -> Result<Self> {
        let position = position.map_or(Ok(DVec3::ZERO), |it| input::vector3(it, "position"))?;
        Ok(Self(match rotation {
            Some(it) => Pose3::new(input::numbers::<4>(&quaternions(it)?, "rotation")?, position)?,
            None => Pose3::from_translation(position)?,
        }))
    }

    /// The pose of a 4x4, 3x4 or 3x3 matrix that multiplies column vectors, as trimesh's do.
    ///
    /// Refuses one that scales, shears or mirrors.
    #[staticmethod]
    fn from_matrix(matrix: &Any<'_>) -> Result<Self> {
        let columns = input::convert(matrix.py(), "affine_columns", (matrix,))?;
        let map = DAffine3::from_cols_array(&input::numbers(&columns, "matrix")?);
        Ok(Self(Pose3::from_affine(map)?))
    }

    /// Where the local origin is.
    #[getter]
    fn position<'py>(&self, py: Python<'py>) -> Any<'py> {
        output::vector(py, self.0.translation())
    }

    /// The unit quaternion x, y, z, w.
    #[getter]
    fn rotation<'py>(&self, py: Python<'py>) -> Any<'py> {
        output::numbers(py, &self.0.rotation().to_array())
    }

    /// The 4x4 matrix that takes local column vectors to the world.
    #[getter]
    fn matrix<'py>(&self, py: Python<'py>) -> Any<'py> {
        let (rotation, translation) = (self.0.rotation(), self.0.translation());
        let matrix = planetree::glam::DMat4::from_rotation_translation(rotation, translation);
        output::rows(py, matrix.transpose().to_cols_array_2d().to_vec())
    }

    /// The pose that undoes this one.
    fn inverse(&self) -> Result<Self> {
        Ok(Self(self.0.inverse()?))
    }

    /// Takes local points, (n, 3) or (3,), to the world.
    fn transform<'py>(&self, points: &Any<'py>) -> Result<Any<'py>> {
        let (py, rows) = (points.py(), Rows::new(points, "points", &[3])?);
        let mut points = rows.points::<DVec3>()?;
        points.iter_mut().for_each(|point| *point = self.0.transform_point(*point));
        Ok(match rows.is_single() {
            true => output::vector(py, points[0]),
            false => output::vectors(py, &points),
        })
    }

    fn __matmul__(&self, other: &Self) -> Result<Self> {
        Ok(Self(self.0.compose(other.0)?))
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> Result<output::Reduced<'py>> {
        output::reduced_to_attributes(slf)
    }

    fn __hash__(&self, py: Python<'_>) -> PyResult<isize> {
        let numbers =
            [&self.0.translation().to_array()[..], &self.0.rotation().to_array()].concat();
        PyTuple::new(py, numbers)?.hash()
    }

    fn __repr__<'py>(slf: &Bound<'py, Self>) -> PyResult<Any<'py>> {
        input::convert(slf.py(), "describe", (slf,))
    }
}
