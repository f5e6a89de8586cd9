//! The shapes. Each class lists its constructor's arguments in `__match_args__`, and has them as
//! attributes. `repr` and pickling work from those.

mod concave;
mod convex;

use planetree::{Posed, Shape3, ShapeKind};
use pyo3::PyClass;
use pyo3::prelude::*;

pub use concave::{Compound, HeightField, Mesh};
pub use convex::{Capsule, Cone, ConvexHull, Cuboid, Cylinder, Segment, Sphere, Triangle};

use crate::error::{Result, value_error};
use crate::half_space::HalfSpace;
use crate::input::{self, Any};
use crate::output;
use crate::pose::{Pose, or_identity};

/// The base of all shapes. A shape is in its own coordinates, and cannot be changed.
#[pyclass(frozen, subclass, module = "planetree")]
pub struct Shape(
    /// `None` for a half-plane.
    pub Option<Shape3>,
);

impl Shape {
    #[inline]
    pub fn get(&self) -> Result<&Shape3> {
        self.0.as_ref().ok_or_else(|| value_error("the half-space is 2D, but must be 3D"))
    }

    #[inline]
    pub fn at(&self, pose: Option<&Pose>) -> Result<Posed<'_, planetree::glam::DVec3>> {
        Ok(self.get()?.at(or_identity(pose)))
    }

    /// The start of an instance of the subclass `T`.
    fn with<T: PyClass<BaseType = Self>>(shape: impl Into<Shape3>, own: T) -> New<T> {
        Ok(PyClassInitializer::from(Self(Some(shape.into()))).add_subclass(own))
    }

    /// An instance of the class that suits `shape`.
    pub fn wrap<'py>(py: Python<'py>, shape: &Shape3) -> Result<Any<'py>> {
        fn instance<'py, T: PyClass<BaseType = Shape>>(
            py: Python<'py>,
            shape: &Shape3,
            own: T,
        ) -> Result<Any<'py>> {
            Ok(Bound::new(py, Shape::with(shape.clone(), own)?)?.into_any())
        }
        match shape.kind() {
            ShapeKind::HalfSpace(solid) => Ok(Bound::new(py, HalfSpace::of(solid))?.into_any()),
            ShapeKind::Ball { radius } => instance(py, shape, Sphere { radius }),
            ShapeKind::Capsule { ends, radius: 0.0 } => instance(py, shape, Segment(ends)),
            ShapeKind::Capsule { ends, radius } => {
                instance(py, shape, Capsule { radius, half_height: ends[1].y })
            }
            ShapeKind::Cuboid { half_extents } => instance(py, shape, Cuboid(half_extents)),
            ShapeKind::Cylinder { radius, half_height } => {
                instance(py, shape, Cylinder { radius, half_height })
            }
            ShapeKind::Cone { radius, half_height } => {
                instance(py, shape, Cone { radius, half_height })
            }
            ShapeKind::Triangle(corners) => instance(py, shape, Triangle(corners)),
            ShapeKind::ConvexHull(hull) => instance(py, shape, ConvexHull(hull.clone())),
            ShapeKind::Mesh(mesh) => instance(py, shape, Mesh(mesh.clone())),
            ShapeKind::HeightField(field) => instance(py, shape, HeightField(field.clone())),
            ShapeKind::Compound(compound) => instance(py, shape, Compound::of(py, compound)?),
            _ => Err(value_error("this kind of shape has no Python class")),
        }
    }
}

type New<T> = Result<PyClassInitializer<T>>;

#[pymethods]
impl Shape {
    /// The smallest box around the shape at `pose`, mins then maxes; `None` for a half-space.
    #[pyo3(signature = (pose=None))]
    fn bounds<'py>(&self, py: Python<'py>, pose: Option<&Pose>) -> Result<Option<Any<'py>>> {
        let Some(shape) = &self.0 else { return Ok(None) };
        let corners = shape.at(or_identity(pose)).aabb()?.map(|it| [it.min(), it.max()]);
        Ok(corners.map(|it| output::numbers(py, it.map(|it| it.to_array()).as_flattened())))
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> Result<output::Reduced<'py>> {
        output::reduced_to_attributes(slf)
    }

    fn __repr__<'py>(slf: &Bound<'py, Self>) -> PyResult<Any<'py>> {
        input::convert(slf.py(), "describe", (slf,))
    }
}
