use planetree::glam::DVec3;
use planetree::{ConvexHull3, Shape3};
use pyo3::prelude::*;

use super::{New, Shape};
use crate::input::{self, Any};
use crate::{output, threads};

/// A solid sphere about the origin.
#[pyclass(frozen, get_all, extends = Shape, module = "planetree")]
pub struct Sphere {
    pub radius: f64,
}

#[pymethods]
impl Sphere {
    #[classattr]
    #[pyo3(name = "__match_args__")]
    const ARGUMENTS: (&str,) = ("radius",);

    #[new]
    fn new(radius: f64) -> New<Self> {
        Shape::with(Shape3::sphere(radius)?, Self { radius })
    }
}

/// A box that reaches `half_extents` to each side of the origin.
#[pyclass(frozen, extends = Shape, module = "planetree")]
pub struct Cuboid(pub DVec3);

#[pymethods]
impl Cuboid {
    #[classattr]
    #[pyo3(name = "__match_args__")]
    const ARGUMENTS: (&str,) = ("half_extents",);

    #[new]
    fn new(half_extents: &Any<'_>) -> New<Self> {
        let half_extents = input::vector3(half_extents, "half_extents")?;
        Shape::with(Shape3::cuboid(half_extents)?, Self(half_extents))
    }

    #[getter]
    fn half_extents<'py>(&self, py: Python<'py>) -> Any<'py> {
        output::vector(py, self.0)
    }
}

macro_rules! shape_about_y {
    ($doc:literal, $class:ident, $constructor:ident) => {
        #[doc = $doc]
        #[pyclass(frozen, get_all, extends = Shape, module = "planetree")]
        pub struct $class {
            pub radius: f64,
            pub half_height: f64,
        }

        #[pymethods]
        impl $class {
            #[classattr]
            #[pyo3(name = "__match_args__")]
            const ARGUMENTS: (&str, &str) = ("radius", "half_height");

            #[new]
            fn new(radius: f64, half_height: f64) -> New<Self> {
                let shape = Shape3::$constructor(radius, half_height)?;
                Shape::with(shape, Self { radius, half_height })
            }
        }
    };
}

shape_about_y!(
    "All within `radius` of the y axis from -half_height to half_height.",
    Capsule,
    capsule
);
shape_about_y!("A cylinder along y, from -half_height to half_height.", Cylinder, cylinder);
shape_about_y!("A cone with its base at y = -half_height and its tip at half_height.", Cone, cone);

/// The straight line from `a` to `b`, with no thickness.
#[pyclass(frozen, extends = Shape, module = "planetree")]
pub struct Segment(pub [DVec3; 2]);

#[pymethods]
impl Segment {
    #[classattr]
    #[pyo3(name = "__match_args__")]
    const ARGUMENTS: (&str, &str) = ("a", "b");

    #[new]
    fn new(a: &Any<'_>, b: &Any<'_>) -> New<Self> {
        let [a, b] = [input::vector3(a, "a")?, input::vector3(b, "b")?];
        Shape::with(Shape3::segment(a, b)?, Self([a, b]))
    }

    #[getter]
    fn a<'py>(&self, py: Python<'py>) -> Any<'py> {
        output::vector(py, self.0[0])
    }

    #[getter]
    fn b<'py>(&self, py: Python<'py>) -> Any<'py> {
        output::vector(py, self.0[1])
    }
}

/// A triangle with two sides and no thickness.
#[pyclass(frozen, extends = Shape, module = "planetree")]
pub struct Triangle(pub [DVec3; 3]);

#[pymethods]
impl Triangle {
    #[classattr]
    #[pyo3(name = "__match_args__")]
    const ARGUMENTS: (&str, &str, &str) = ("a", "b", "c");

    #[new]
    fn new(a: &Any<'_>, b: &Any<'_>, c: &Any<'_>) -> New<Self> {
        let [a, b, c] = [input::vector3(a, "a")?, input::vector3(b, "b")?, input::vector3(c, "c")?];
        Shape::with(Shape3::triangle(a, b, c)?, Self([a, b, c]))
    }

    #[getter]
    fn a<'py>(&self, py: Python<'py>) -> Any<'py> {
        output::vector(py, self.0[0])
    }

    #[getter]
    fn b<'py>(&self, py: Python<'py>) -> Any<'py> {
        output::vector(py, self.0[1])
    }

    #[getter]
    fn c<'py>(&self, py: Python<'py>) -> Any<'py> {
        output::vector(py, self.0[2])
    }
}

/// The smallest convex solid around (n, 3) points. They must not all lie in one plane.
#[pyclass(frozen, extends = Shape, module = "planetree")]
pub struct ConvexHull(pub ConvexHull3);

#[pymethods]
impl ConvexHull {
    #[classattr]
    #[pyo3(name = "__match_args__")]
    const ARGUMENTS: (&str,) = ("points",);

    #[new]
    fn new(py: Python<'_>, points: &Any<'_>) -> New<Self> {
        let points = input::points::<DVec3>(points, "points")?;
        let hull = threads::run(py, 0, || ConvexHull3::new(points))?;
        Shape::with(hull.clone(), Self(hull))
    }

    /// Those of the points that are on the hull.
    #[getter]
    fn points<'py>(&self, py: Python<'py>) -> Any<'py> {
        output::vectors(py, self.0.vertices())
    }
}
