//! The stored form of shapes: the arguments of their constructors, through which they are loaded.

use std::any::Any;
use std::collections::BTreeMap;

use glam::DVec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::{Compound, FacetMesh, HeightField, Shape, Shape3, ShapeKind};
use crate::geometry::stored::Form;
use crate::tree::stored::Version;
use crate::{HalfSpace, Pose, Vector};

/// A list of shapes in which each is stored once, however often it is used.
pub(crate) struct ShapeTable<V: Vector> {
    shapes: Vec<Shape<V>>,
    /// Of each compound, where its children are. They come before it.
    children: BTreeMap<u32, Vec<u32>>,
    places: BTreeMap<Identity, u32>,
}

/// What tells one shape from another. The table holds each shape, so no address is reused.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Identity {
    Address(usize),
    /// The kind and the bits of its numbers.
    Value(&'static str, Vec<u64>),
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "", deny_unknown_fields, rename_all = "snake_case")]
enum Stored<V: Vector> {
    HalfSpace(HalfSpace<V>),
    Ball { radius: f64 },
    Capsule { radius: f64, half_height: f64 },
    Segment([V::Stored; 2]),
    Cuboid { half_extents: V::Stored },
    Cylinder { radius: f64, half_height: f64 },
    Cone { radius: f64, half_height: f64 },
    Triangle([V::Stored; 3]),
    ConvexHull(Vec<V::Stored>),
    Mesh { vertices: Vec<V::Stored>, indices: Vec<u32>, is_solid: bool },
    HeightField { heights: Vec<f64>, samples: [usize; 2], spacing: [f64; 2] },
    Compound(Vec<(u32, Pose<V>)>),
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
struct StoredTable<V: Vector> {
    version: Version,
    shapes: Vec<Stored<V>>,
}

impl<V: Vector> ShapeTable<V> {
    pub fn new() -> Self {
        Self { shapes: Vec::new(), children: BTreeMap::new(), places: BTreeMap::new() }
    }

    /// The index of the shape: the same for clones, and for simple shapes that are equal.
    pub fn add(&mut self, shape: &Shape<V>) -> u32 {
        let identity = Identity::of(shape);
        if let Some(&index) = self.places.get(&identity) {
            return index;
        }
        if let ShapeKind::Compound(compound) = shape.kind() {
            let children = compound.children().iter().map(|(child, _)| self.add(child)).collect();
            self.children.insert(self.shapes.len() as u32, children);
        }
        self.shapes.push(shape.clone());
        *self.places.entry(identity).or_insert(self.shapes.len() as u32 - 1)
    }

    pub fn get(&self, index: u32) -> Option<&Shape<V>> {
        self.shapes.get(index as usize)
    }

    /// `None` for a custom shape.
    fn store(&self, index: u32) -> Option<Stored<V>> {
        let all = |points: &[V]| points.iter().copied().map(Form::store).collect();
        Some(match self.get(index)?.kind() {
            ShapeKind::HalfSpace(half_space) => Stored::HalfSpace(half_space),
            ShapeKind::Ball { radius } => Stored::Ball { radius },
            ShapeKind::Capsule { ends, radius: 0.0 } => Stored::Segment(ends.map(Form::store)),
            ShapeKind::Capsule { ends, radius } => {
                Stored::Capsule { radius, half_height: ends[1][1] }
            }
            ShapeKind::Cuboid { half_extents } => {
                Stored::Cuboid { half_extents: Form::store(half_extents) }
            }
            ShapeKind::Cylinder { radius, half_height } => Stored::Cylinder { radius, half_height },
            ShapeKind::Cone { radius, half_height } => Stored::Cone { radius, half_height },
            ShapeKind::Triangle(corners) => Stored::Triangle(corners.map(Form::store)),
            ShapeKind::ConvexHull(hull) => Stored::ConvexHull(all(hull.vertices())),
            ShapeKind::Custom(_) => return None,
            ShapeKind::Mesh(mesh) => Stored::Mesh {
                vertices: all(mesh.vertices()),
                indices: mesh.facets().iter().flat_map(AsRef::as_ref).copied().collect(),
                is_solid: mesh.is_solid(),
            },
            ShapeKind::HeightField(field) => Stored::HeightField {
                heights: field.heights().to_vec(),
                samples: field.samples(),
                spacing: field.spacing().into(),
            },
            ShapeKind::Compound(compound) => {
                let poses = compound.children().iter().map(|&(_, pose)| pose);
                Stored::Compound(self.children[&index].iter().copied().zip(poses).collect())
            }
        })
    }

    fn load(&mut self, stored: Stored<V>) -> Result<Shape<V>, Box<dyn std::error::Error>> {
        let in_3d = |shape: Shape3| {
            (&shape as &dyn Any).downcast_ref().cloned().ok_or("it exists only in 3D")
        };
        let lift = |point: V::Stored| {
            let point = point.load();
            DVec3::from_array([0, 1, 2].map(|axis| point[axis % V::DIM]))
        };
        Ok(match stored {
            Stored::HalfSpace(half_space) => half_space.into(),
            Stored::Ball { radius } => Shape::ball(radius)?,
            Stored::Capsule { radius, half_height } => Shape::capsule(radius, half_height)?,
            Stored::Segment([a, b]) => Shape::segment(a.load(), b.load())?,
            Stored::Cuboid { half_extents } => Shape::centered_box(half_extents.load())?,
            Stored::Cylinder { radius, half_height } => {
                in_3d(Shape::cylinder(radius, half_height)?)?
            }
            Stored::Cone { radius, half_height } => in_3d(Shape::cone(radius, half_height)?)?,
            Stored::Triangle([a, b, c]) => in_3d(Shape::triangle(lift(a), lift(b), lift(c))?)?,
            Stored::ConvexHull(points) => Shape::convex_hull(points.into_iter().map(Form::load))?,
            Stored::Mesh { vertices, indices, is_solid } => {
                if !indices.len().is_multiple_of(V::DIM) {
                    return Err(format!("its indices do not come in groups of {}", V::DIM).into());
                }
                let facets = indices.chunks(V::DIM).map(|facet| V::array(|nth| facet[nth]));
                let surface = FacetMesh::surface(vertices.into_iter().map(Form::load), facets)?;
                if is_solid { surface.to_solid()? } else { surface }.into()
            }
            Stored::HeightField { heights, samples, spacing } => {
                in_3d(HeightField::new(heights, samples, spacing)?.into())?
            }
            Stored::Compound(children) => {
                let child = |&(index, pose)| Some((self.get(index)?.clone(), pose));
                let shapes: Option<Vec<_>> = children.iter().map(child).collect();
                let compound = Compound::new(shapes.ok_or("a child is not an earlier shape")?)?;
                self.children
                    .insert(self.shapes.len() as u32, children.iter().map(|it| it.0).collect());
                compound.into()
            }
        })
    }
}

impl Identity {
    fn of<V: Vector>(shape: &Shape<V>) -> Self {
        let value = |kind, points: &[V], numbers: &[f64]| {
            let coordinates = points.iter().flat_map(|point| (0..V::DIM).map(|axis| point[axis]));
            Self::Value(
                kind,
                coordinates.chain(numbers.iter().copied()).map(f64::to_bits).collect(),
            )
        };
        match shape.kind() {
            ShapeKind::HalfSpace(it) => value("half-space", &[it.normal()], &[it.offset()]),
            ShapeKind::Ball { radius } => value("ball", &[], &[radius]),
            ShapeKind::Capsule { ends, radius } => value("capsule", &ends, &[radius]),
            ShapeKind::Cuboid { half_extents } => value("cuboid", &[half_extents], &[]),
            ShapeKind::Cylinder { radius, half_height } => {
                value("cylinder", &[], &[radius, half_height])
            }
            ShapeKind::Cone { radius, half_height } => value("cone", &[], &[radius, half_height]),
            ShapeKind::Triangle(corners) => value("triangle", &corners, &[]),
            ShapeKind::ConvexHull(hull) => Self::Address(hull.vertices().as_ptr().addr()),
            ShapeKind::Custom(_) => value("custom", &[], &[]),
            ShapeKind::Mesh(mesh) => {
                Self::Address(mesh.vertices().as_ptr().addr() + usize::from(mesh.is_solid()))
            }
            ShapeKind::HeightField(field) => Self::Address(field.heights().as_ptr().addr()),
            ShapeKind::Compound(compound) => Self::Address(compound.children().as_ptr().addr()),
        }
    }
}

impl<V: Vector> Serialize for ShapeTable<V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let shapes: Option<_> = (0..self.shapes.len() as u32).map(|it| self.store(it)).collect();
        let shapes = shapes.ok_or_else(|| ser::Error::custom("a custom shape cannot be stored"))?;
        StoredTable { version: Version, shapes }.serialize(serializer)
    }
}

impl<'de, V: Vector> Deserialize<'de> for ShapeTable<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut table = Self::new();
        for (index, stored) in
            StoredTable::<V>::deserialize(deserializer)?.shapes.into_iter().enumerate()
        {
            let named = |error| de::Error::custom(format_args!("shape {index}: {error}"));
            let shape = table.load(stored).map_err(named)?;
            table.shapes.push(shape);
        }
        Ok(table)
    }
}

/// A table of the shape's children, if it has any, and then the shape.
impl<V: Vector> Serialize for Shape<V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut table = ShapeTable::new();
        table.add(self);
        table.serialize(serializer)
    }
}

impl<'de, V: Vector> Deserialize<'de> for Shape<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let last = ShapeTable::deserialize(deserializer)?.shapes.pop();
        last.ok_or_else(|| de::Error::custom("the list of shapes is empty"))
    }
}
