use planetree::Vector;
use planetree::glam::{DVec2, DVec3};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::error::{Result, value_error};
use crate::input::{self, Any, Rows};
use crate::output;
use crate::pose::Pose;
use crate::shapes::Shape;

/// `HalfSpace(a, b, c, d)` is the infinite solid `ax + by + cz <= d`.
///
/// All four are divided by the length of the normal (a, b, c), which points to the open side.
/// `HalfSpace(a, b, d)` is the half-plane `ax + by <= d`, for a 2D `Tree` or `BroadPhase`.
#[pyclass(frozen, eq, extends = Shape, module = "planetree")]
#[derive(PartialEq)]
pub struct HalfSpace {
    normal: Vec<f64>,
    offset: f64,
}

impl HalfSpace {
    pub fn get<V: Vector>(&self) -> Result<planetree::HalfSpace<V>> {
        let (given, needed) = (self.normal.len(), V::DIM);
        if given != needed {
            return Err(value_error(format!("the half-space is {given}D, but must be {needed}D")));
        }
        Ok(planetree::HalfSpace::new(input::vector::<V>(&self.normal), self.offset)?)
    }

    pub fn of<V: Vector>(solid: planetree::HalfSpace<V>) -> PyClassInitializer<Self> {
        let normal = (0..V::DIM).map(|axis| solid.normal()[axis] + 0.0).collect();
        let own = Self { normal, offset: solid.offset() + 0.0 };
        PyClassInitializer::from(Shape(own.get::<DVec3>().ok().map(Into::into))).add_subclass(own)
    }

    fn checked(normal: &[f64], offset: f64) -> Result<PyClassInitializer<Self>> {
        Ok(match *normal {
            [a, b] => Self::of(planetree::HalfSpace2::new([a, b], offset)?),
            [a, b, c] => Self::of(planetree::HalfSpace3::new([a, b, c], offset)?),
            _ => return Err(value_error("a half-space needs 4 numbers, or 3 in 2D")),
        })
    }

    fn coefficients<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, [&self.normal[..], &[self.offset]].concat())
    }

    fn depths<V: Vector>(&self, points: &Rows<'_>) -> Result<Vec<f64>> {
        let solid = self.get::<V>()?;
        Ok(points.points::<V>()?.into_iter().map(|point| solid.depth(point)).collect())
    }
}

#[pymethods]
impl HalfSpace {
    #[new]
    #[pyo3(signature = (*coefficients))]
    fn new(coefficients: Vec<f64>) -> Result<PyClassInitializer<Self>> {
        let (&offset, normal) = coefficients.split_last().unwrap_or((&0.0, &[]));
        Self::checked(normal, offset)
    }

    /// The unit normal, which points out of the solid.
    #[getter]
    fn normal<'py>(&self, py: Python<'py>) -> Any<'py> {
        output::numbers(py, &self.normal)
    }

    /// How far along the normal the boundary is from the origin.
    #[getter]
    fn offset(&self) -> f64 {
        self.offset
    }

    /// The solid on the other side of the same boundary.
    fn opposite(&self, py: Python<'_>) -> Result<Py<Self>> {
        let opposite = match self.normal.len() {
            2 => Self::of(self.get::<DVec2>()?.opposite()),
            _ => Self::of(self.get::<DVec3>()?.opposite()),
        };
        Ok(Py::new(py, opposite)?)
    }

    /// Takes a local half-space to the world.
    fn transformed(&self, py: Python<'_>, pose: &Pose) -> Result<Py<Self>> {
        Ok(Py::new(py, Self::of(self.get()?.transformed(pose.0)))?)
    }

    /// How far each point is inside; negative on the open side. A single point gives a float.
    fn depth<'py>(&self, points: &Any<'py>) -> Result<Any<'py>> {
        let (py, rows) = (points.py(), Rows::new(points, "points", &[self.normal.len()])?);
        let depths = match rows.width {
            2 => self.depths::<DVec2>(&rows)?,
            _ => self.depths::<DVec3>(&rows)?,
        };
        Ok(match rows.is_single() {
            true => pyo3::types::PyFloat::new(py, depths[0]).into_any(),
            false => output::column(py, depths),
        })
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Result<output::Reduced<'py>> {
        Ok((py.get_type::<Self>().into_any(), self.coefficients(py)?))
    }

    fn __hash__(&self, py: Python<'_>) -> PyResult<isize> {
        self.coefficients(py)?.hash()
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("HalfSpace{}", self.coefficients(py)?))
    }
}
