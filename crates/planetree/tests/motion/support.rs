//! Short ways to build scenes in either dimension, and an independent measure of penetration.

use fastrand::Rng;
use planetree::glam::{DQuat, DVec2, DVec3};
use planetree::{
    Collider, ColliderId, HalfSpace, HeightField, Mesh, Polyline, Pose, Pose2, Pose3, Posed,
};
use planetree::{Shape, Shape2, Shape3, Vector, World};

/// What the tests do differently in 2D and 3D.
pub trait Dimension: Vector {
    fn turned(rng: &mut Rng, position: Self) -> Pose<Self>;
    fn ball(radius: f64) -> Shape<Self>;
    fn cuboid(half_extents: Self) -> Shape<Self>;
    /// A cylinder or a cone, where there are any.
    fn lathed(rng: &mut Rng) -> Shape<Self>;
    /// A box as a mesh or polyline: solid, or only its skin.
    fn box_mesh(half_extents: Self, is_solid: bool) -> Shape<Self>;
    /// Turned by `tilt` about z, then by `heading` about y where there is such a turn.
    fn tilted(tilt: f64, heading: f64, position: Self) -> Pose<Self>;
    /// Unit cells from 0 to `cells` along x and z, as triangles or segments.
    fn sheet(cells: u32, height: impl Fn(f64, f64) -> f64) -> Shape<Self>;
    /// The same, but solid below.
    fn terrain(cells: u32, height: impl Fn(f64, f64) -> f64) -> Shape<Self>;
}

impl Dimension for DVec2 {
    fn turned(rng: &mut Rng, position: Self) -> Pose2 {
        Pose2::new(rng.f64() * 7.0, position).unwrap()
    }

    fn tilted(tilt: f64, _: f64, position: Self) -> Pose2 {
        Pose2::new(tilt, position).unwrap()
    }

    fn sheet(cells: u32, height: impl Fn(f64, f64) -> f64) -> Shape2 {
        Polyline::chain((0..=cells).map(f64::from).map(|x| [x, height(x, 0.0)])).unwrap().into()
    }

    fn terrain(cells: u32, height: impl Fn(f64, f64) -> f64) -> Shape2 {
        let top = (0..=cells).rev().map(f64::from).map(|x| [x, height(x, 0.0)]);
        Polyline::polygon(top.chain([[0.0, -50.0], [f64::from(cells), -50.0]])).unwrap().into()
    }

    fn ball(radius: f64) -> Shape2 {
        Shape2::circle(radius).unwrap()
    }

    fn cuboid(half_extents: Self) -> Shape2 {
        Shape2::rectangle(half_extents).unwrap()
    }

    fn lathed(rng: &mut Rng) -> Shape2 {
        Shape2::convex_hull([[-0.4, -0.3], [0.4, -0.3], [0.0, 0.2 + 0.3 * rng.f64()]]).unwrap()
    }

    fn box_mesh(half: Self, is_solid: bool) -> Shape2 {
        let signs = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        let make = if is_solid { Polyline::solid } else { Polyline::surface };
        make(signs.map(|it| half * Self::from(it)), [[0, 1], [1, 2], [2, 3], [3, 0]])
            .unwrap()
            .into()
    }
}

impl Dimension for DVec3 {
    fn turned(rng: &mut Rng, position: Self) -> Pose3 {
        Pose3::new([(); 4].map(|()| rng.f64() - 0.5), position).unwrap()
    }

    fn tilted(tilt: f64, heading: f64, position: Self) -> Pose3 {
        Pose3::new(DQuat::from_rotation_y(heading) * DQuat::from_rotation_z(tilt), position)
            .unwrap()
    }

    fn sheet(cells: u32, height: impl Fn(f64, f64) -> f64) -> Shape3 {
        let row = cells + 1;
        let vertices = grid(row).map(|[x, z]| [x, height(x, z), z]);
        let corners = (0..cells * cells).map(|cell| cell / cells * row + cell % cells);
        let triangles =
            corners.flat_map(|it| [[it, it + row, it + 1], [it + 1, it + row, it + row + 1]]);
        Mesh::surface(vertices, triangles).unwrap().into()
    }

    fn terrain(cells: u32, height: impl Fn(f64, f64) -> f64) -> Shape3 {
        let heights = grid(cells + 1).map(|[x, z]| height(x, z));
        HeightField::new(heights, [cells as usize + 1; 2], [1.0, 1.0]).unwrap().into()
    }

    fn ball(radius: f64) -> Shape3 {
        Shape3::sphere(radius).unwrap()
    }

    fn cuboid(half_extents: Self) -> Shape3 {
        Shape3::cuboid(half_extents).unwrap()
    }

    fn lathed(rng: &mut Rng) -> Shape3 {
        let make = if rng.bool() { Shape3::cylinder } else { Shape3::cone };
        make(length(rng), length(rng)).unwrap()
    }

    fn box_mesh(half: Self, is_solid: bool) -> Shape3 {
        let corner = |bits: usize| Self::from_fn(|i| half[i] * [-1.0, 1.0][bits >> i & 1]);
        let faces =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let triangles = faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
        let make = if is_solid { Mesh::solid } else { Mesh::surface };
        make((0..8).map(corner), triangles).unwrap().into()
    }
}

/// The whole numbers below `side`, in pairs.
pub fn grid(side: u32) -> impl Iterator<Item = [f64; 2]> {
    (0..side * side).map(move |it| [it % side, it / side].map(f64::from))
}

/// Those of [`grid`] that differ in this dimension.
pub fn floor_plan<V: Vector>(side: u32) -> impl Iterator<Item = [f64; 2]> {
    grid(side).take(side.pow(V::DIM as u32 - 1) as usize)
}

/// In 2D, z is dropped.
pub fn v<V: Vector>(x: f64, y: f64, z: f64) -> V {
    V::from_fn(|axis| [x, y, z][axis])
}

pub fn at<V: Vector>(x: f64, y: f64, z: f64) -> Pose<V> {
    Pose::from_translation(v::<V>(x, y, z)).unwrap()
}

/// A point in a cube of this side about the origin.
pub fn point<V: Vector>(rng: &mut Rng, side: f64) -> V {
    V::from_fn(|_| (rng.f64() - 0.5) * side)
}

fn length(rng: &mut Rng) -> f64 {
    0.2 + 0.3 * rng.f64()
}

/// A convex shape about a unit across.
pub fn mixed_shape<V: Dimension>(rng: &mut Rng) -> Shape<V> {
    match rng.u32(..5) {
        0 => V::ball(length(rng)),
        1 => Shape::capsule(0.7 * length(rng), length(rng)).unwrap(),
        2 => Shape::convex_hull((0..12).map(|_| point::<V>(rng, 1.0))).unwrap(),
        3 => V::lathed(rng),
        _ => V::cuboid(V::from_fn(|_| length(rng))),
    }
}

pub fn fix<V: Vector>(
    world: &mut World<V>,
    shape: impl Into<Shape<V>>,
    pose: Pose<V>,
) -> ColliderId {
    world.insert(Collider::fixed(shape).at(pose), ()).unwrap()
}

/// Adds the half-space that is open toward `normal`, with its boundary at `offset` along that.
pub fn wall<V: Vector>(world: &mut World<V>, normal: V, offset: f64) -> ColliderId {
    fix(world, HalfSpace::new(normal / normal.length(), offset).unwrap(), Pose::IDENTITY)
}

/// The least distance from `shape` to any collider, by a loop over all of them.
pub fn clearance<V: Vector>(world: &World<V>, shape: Posed<'_, V>) -> f64 {
    let distances = world.iter().map(|(_, it, _)| shape.separation(it.posed()).distance);
    distances.fold(f64::INFINITY, f64::min)
}

#[track_caller]
pub fn assert_near<V: Vector>(found: V, expected: V, tolerance: f64) {
    assert!((found - expected).length() <= tolerance, "{found:?} should be {expected:?}");
}
