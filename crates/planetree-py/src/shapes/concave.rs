use planetree::glam::DVec3;
use planetree::{Aabb2, Compound3, Shape3};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::{New, Shape};
use crate::error::{Result, value_error};
use crate::input::{self, Any, Rows};
use crate::pose::{Pose, or_identity};
use crate::{output, threads};

/// Triangles: (n, 3) vertices, and (m, 3) indices into them.
///
/// It is a surface with two sides. With `solid=True` it is all that the triangles enclose, and
/// must be closed.
#[pyclass(frozen, extends = Shape, module = "planetree")]
pub struct Mesh(pub planetree::Mesh);

#[pymethods]
impl Mesh {
    #[classattr]
    #[pyo3(name = "__match_args__")]
    const ARGUMENTS: (&str, &str, &str) = ("vertices", "triangles", "solid");

    #[new]
    #[pyo3(signature = (vertices, triangles, solid=false))]
    fn new(py: Python<'_>, vertices: &Any<'_>, triangles: &Any<'_>, solid: bool) -> New<Self> {
        let vertices = input::points::<DVec3>(vertices, "vertices")?;
        let count = vertices.len();
        let index = |number: f64| match number as u32 {
            index if f64::from(index) == number && (index as usize) < count => Ok(index),
            _ => Err(format!("{number} is not the index of one of the {count} vertices")),
        };
        let triangle =
            |row: &[f64]| Ok::<_, String>([index(row[0])?, index(row[1])?, index(row[2])?]);
        let triangles = Rows::new(triangles, "triangles", &[3])?.map(triangle)?;
        let mesh = threads::run(py, triangles.len(), || match solid {
            true => planetree::Mesh::solid(vertices, triangles),
            false => planetree::Mesh::surface(vertices, triangles),
        })?;
        Shape::with(mesh.clone(), Self(mesh))
    }

    #[getter]
    fn vertices<'py>(&self, py: Python<'py>) -> Any<'py> {
        output::vectors(py, self.0.vertices())
    }

    #[getter]
    fn triangles<'py>(&self, py: Python<'py>) -> Any<'py> {
        output::rows(py, self.0.facets().iter().map(|corners| corners.map(i64::from)).collect())
    }

    #[getter]
    fn solid(&self) -> bool {
        self.0.is_solid()
    }

    /// Whether it could be made a solid.
    fn is_closed(&self, py: Python<'_>) -> bool {
        threads::run(py, 0, || self.0.is_closed())
    }
}

/// Terrain that is solid below. `heights[j, i]` is y at x = i * spacing[0], z = j * spacing[1].
#[pyclass(frozen, extends = Shape, module = "planetree")]
pub struct HeightField(pub planetree::HeightField);

#[pymethods]
impl HeightField {
    #[classattr]
    #[pyo3(name = "__match_args__")]
    const ARGUMENTS: (&str, &str) = ("heights", "spacing");

    #[new]
    fn new(py: Python<'_>, heights: &Any<'_>, spacing: &Any<'_>) -> New<Self> {
        let rows = Rows::new(heights, "heights", &[])?;
        rows.map(|row| row.iter().try_for_each(|&y| Aabb2::from_point([0.0, y]).map(drop)))?;
        let (heights, spacing) = (rows.numbers(), input::numbers::<2>(spacing, "spacing")?);
        let samples = [rows.width, rows.len];
        let field = planetree::HeightField::new(heights.iter().copied(), samples, spacing)?;
        let shape = threads::run(py, heights.len(), || Shape3::from(field.clone()));
        Shape::with(shape, Self(field))
    }

    #[getter]
    fn heights<'py>(&self, py: Python<'py>) -> Any<'py> {
        let [along_x, along_z] = self.0.samples();
        output::table(py, [along_z, along_x], self.0.heights().to_vec())
    }

    #[getter]
    fn spacing<'py>(&self, py: Python<'py>) -> Any<'py> {
        output::numbers(py, &self.0.spacing().to_array())
    }
}

/// Shapes that move as one, from (shape, pose) pairs. None may be a half-space or a compound.
#[pyclass(frozen, get_all, extends = Shape, module = "planetree")]
pub struct Compound {
    children: Py<PyTuple>,
}

impl Compound {
    pub fn of(py: Python<'_>, compound: &Compound3) -> Result<Self> {
        let child = |(shape, pose): &(Shape3, _)| Ok((Shape::wrap(py, shape)?, Pose(*pose)));
        let children: Vec<_> = compound.children().iter().map(child).collect::<Result<_>>()?;
        Ok(Self { children: PyTuple::new(py, children)?.unbind() })
    }
}

#[pymethods]
impl Compound {
    #[classattr]
    #[pyo3(name = "__match_args__")]
    const ARGUMENTS: (&str,) = ("children",);

    #[new]
    fn new(py: Python<'_>, children: &Any<'_>) -> New<Self> {
        let (mut parts, mut objects) = (Vec::new(), Vec::new());
        for child in children.try_iter()? {
            let pair: Vec<Any<'_>> = child?.extract()?;
            let [shape, pose] = &pair[..] else {
                return Err(value_error(format!("child {} is not (shape, pose)", parts.len())));
            };
            let shape = shape.cast::<Shape>().map_err(PyErr::from)?;
            let pose: Option<Py<Pose>> = pose.extract().map_err(PyErr::from)?;
            let pose = or_identity(pose.as_ref().map(Py::get));
            parts.push((Shape::get(shape.get())?.clone(), pose));
            objects.push((shape.clone(), Pose(pose)));
        }
        let compound = threads::run(py, parts.len(), || Compound3::new(parts))?;
        Shape::with(compound, Self { children: PyTuple::new(py, objects)?.unbind() })
    }
}
