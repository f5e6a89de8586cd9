//! planetree.

use std::hint::black_box;

use anyhow::Result;
use harness::stats::seconds;
use planetree::glam::{DVec2, DVec3, Vec3};
use planetree::{Collider, ColliderId, HalfSpace, Mesh, Polyline, Pose, Ray, Shape, Vector, World};

use crate::contender::{Cast, Contender, Pair, time_casts};
use crate::scene::{self, Ground, MARGIN, Model, Scene};

/// What differs between 2D and 3D.
pub trait Space: Vector {
    fn pose(pose: scene::Pose) -> Pose<Self>;
    fn ball(radius: f64) -> Result<Shape<Self>>;
    fn cuboid(half_extents: Self) -> Result<Shape<Self>>;
    fn hills(scene: &Scene) -> Result<Shape<Self>>;
}

impl Space for DVec2 {
    fn pose((rotation, position): scene::Pose) -> Pose<Self> {
        let x_axis = vector::<Self>(rotation * Vec3::X);
        Pose::from_x_axis(x_axis, vector::<Self>(position)).expect("scenes are finite")
    }

    fn ball(radius: f64) -> Result<Shape<Self>> {
        Ok(Shape::circle(radius)?)
    }

    fn cuboid(half_extents: Self) -> Result<Shape<Self>> {
        Ok(Shape::rectangle(half_extents)?)
    }

    fn hills(scene: &Scene) -> Result<Shape<Self>> {
        Ok(Polyline::chain(scene.polyline().into_iter().map(vector::<Self>))?.into())
    }
}

impl Space for DVec3 {
    fn pose((rotation, position): scene::Pose) -> Pose<Self> {
        Pose::<Self>::new(rotation, position).expect("scenes are finite")
    }

    fn ball(radius: f64) -> Result<Shape<Self>> {
        Ok(Shape::sphere(radius)?)
    }

    fn cuboid(half_extents: Self) -> Result<Shape<Self>> {
        Ok(Shape::cuboid(half_extents)?)
    }

    fn hills(scene: &Scene) -> Result<Shape<Self>> {
        let (vertices, triangles) = scene.mesh();
        Ok(Mesh::surface(vertices, triangles)?.into())
    }
}

fn vector<V: Vector>(it: Vec3) -> V {
    V::from_fn(|axis| it[axis].into())
}

fn shape<V: Space>(model: &Model) -> Result<Shape<V>> {
    match *model {
        Model::Ball { radius } => V::ball(radius.into()),
        Model::Capsule { radius, half_height } => {
            Ok(Shape::capsule(radius.into(), half_height.into())?)
        }
        Model::Cuboid { half_extents } => V::cuboid(vector(half_extents)),
        Model::Hull { ref points } => {
            Ok(Shape::convex_hull(points.iter().map(|&it| vector::<V>(it)))?)
        }
    }
}

pub struct Ours<V: Vector> {
    world: World<V>,
    shapes: Vec<Shape<V>>,
    bodies: Vec<ColliderId>,
}

impl<V: Space> Ours<V> {
    /// With `recycles`, its reuse distance is what Box2D and Box3D have by default.
    pub fn new(scene: &Scene, recycles: bool) -> Result<Self> {
        let shapes: Vec<_> = scene.models.iter().map(shape::<V>).collect::<Result<_>>()?;
        let ground = match scene.ground {
            Ground::Flat => HalfSpace::new(vector::<V>(Vec3::Y), 0.0)?.into(),
            Ground::Hills => V::hills(scene)?,
        };
        let mut world = World::new();
        world.set_margin(MARGIN.into())?;
        world.set_reuse_distance(if recycles { 0.05 } else { 0.0 })?;
        world.insert(Collider::fixed(ground), ())?;
        let add = |(&model, &pose): (&usize, _)| {
            world.insert(Collider::moving(shapes[model].clone()).at(V::pose(pose)), ())
        };
        let bodies =
            scene.bodies.iter().zip(&scene.frames[0]).map(add).collect::<Result<_, _>>()?;
        Ok(Self { world, shapes, bodies })
    }
}

impl<V: Space> Contender for Ours<V> {
    fn frame(&mut self, poses: &[scene::Pose]) -> f64 {
        let poses: Vec<_> = poses.iter().map(|&pose| V::pose(pose)).collect();
        seconds(|| {
            let moves = self.bodies.iter().copied().zip(poses.iter().copied());
            self.world.set_poses(moves).expect("scenes are within the limits");
            black_box(self.world.step());
        })
    }

    fn contacts(&self) -> Vec<(Pair, f32)> {
        let number = |id: ColliderId| id.index() as u32;
        let pairs = self.world.contacts();
        pairs.map(|pair| ((number(pair.a), number(pair.b)), pair.distance() as f32)).collect()
    }

    fn cast_rays(&self, casts: &[Cast], fractions: &mut Vec<f32>) -> f64 {
        let convert = |cast: &Cast| {
            let displacement = vector::<V>(cast.displacement);
            let ray = Ray::new(vector::<V>(cast.start.1), displacement).expect("casts are finite");
            (ray, displacement.length())
        };
        time_casts(casts, fractions, convert, |&(ray, length)| {
            Some((black_box(self.world.cast_ray(ray, length))?.1.distance / length) as f32)
        })
    }

    fn cast_shapes(&self, casts: &[Cast], fractions: &mut Vec<f32>) -> f64 {
        let convert = |cast: &Cast| {
            (self.shapes[cast.model].at(V::pose(cast.start)), vector::<V>(cast.displacement))
        };
        time_casts(casts, fractions, convert, |&(shape, displacement)| {
            Some(black_box(self.world.cast_shape(shape, displacement).ok()?)?.1.fraction as f32)
        })
    }
}
