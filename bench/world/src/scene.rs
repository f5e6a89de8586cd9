//! The inputs: heaps of mixed shapes, recorded from a simulation. A 2D scene lies in z = 0.

use std::f32::consts::TAU;

use fastrand::Rng;
use planetree::glam::{Quat, Vec3};

use crate::{box2d, box3d};

/// The shapes in one heap. A larger scene is copies of that heap, side by side.
pub const HEAP: usize = 1000;
/// The prediction margin. It is the one that Box2D and Box3D are compiled with.
pub const MARGIN: f32 = 0.02;

pub type Pose = (Quat, Vec3);

#[derive(Clone, Copy, PartialEq)]
pub enum Dimension {
    Two,
    Three,
}

#[derive(Clone)]
pub enum Model {
    Ball { radius: f32 },
    Capsule { radius: f32, half_height: f32 },
    Cuboid { half_extents: Vec3 },
    Hull { points: Vec<Vec3> },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ground {
    /// Solid where y <= 0.
    Flat,
    /// Hills, as a mesh or a polyline with a vertex at every unit.
    Hills,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Motion {
    /// The heap has just landed, and is falling apart.
    Tumbling,
    /// It has nearly come to rest, but every shape still creeps.
    Settling,
}

pub struct Scene {
    pub dimension: Dimension,
    pub ground: Ground,
    /// The ground reaches this far to each side of the origin.
    pub half_width: i32,
    pub models: Vec<Model>,
    /// The model of each body.
    pub bodies: Vec<usize>,
    /// The pose of each body in each frame.
    pub frames: Vec<Vec<Pose>>,
}

impl Dimension {
    pub fn flatten(self, vector: Vec3) -> Vec3 {
        if self == Self::Two { vector.with_z(0.0) } else { vector }
    }

    /// Half of the side of the pen that a heap is dropped into.
    fn half_pen(self) -> i32 {
        if self == Self::Two { 32 } else { 8 }
    }

    pub fn random_vector(self, rng: &mut Rng) -> Vec3 {
        self.flatten(Vec3::from([(); 3].map(|()| rng.f32() * 2.0 - 1.0)))
    }

    pub fn random_rotation(self, rng: &mut Rng) -> Quat {
        let axis = if self == Self::Two { Vec3::Z } else { self.random_vector(rng).normalize() };
        Quat::from_axis_angle(axis, rng.f32() * TAU)
    }
}

impl Model {
    /// Balls, capsules, cuboids and hulls take turns. None reaches past 0.65.
    fn nth(number: usize, dimension: Dimension, rng: &mut Rng) -> Self {
        let mut length = |most: f32| most * (0.7 + 0.3 * rng.f32());
        match number % 4 {
            0 => Self::Ball { radius: length(0.5) },
            1 => Self::Capsule { radius: length(0.33), half_height: length(0.3) },
            2 => Self::Cuboid { half_extents: dimension.flatten([0.37; 3].map(length).into()) },
            _ if dimension == Dimension::Two => {
                let turns = (0..6).map(|corner| (corner as f32 + length(2.0)) * TAU / 6.0);
                Self::Hull {
                    points: turns.map(|it| Vec3::new(it.cos(), it.sin(), 0.0) / 2.0).collect(),
                }
            }
            _ => {
                let corner = |_| dimension.random_vector(rng).normalize() * 0.6;
                Self::Hull { points: (0..12).map(corner).collect() }
            }
        }
    }

    /// The points whose hull, grown by the radius, is the shape.
    pub fn core(&self, dimension: Dimension) -> (Vec<Vec3>, f32) {
        match *self {
            Self::Ball { radius } => (vec![Vec3::ZERO], radius),
            Self::Capsule { radius, half_height } => {
                (vec![Vec3::Y * -half_height, Vec3::Y * half_height], radius)
            }
            Self::Cuboid { half_extents } => {
                let sign = |bit: i32| if bit == 0 { -1.0 } else { 1.0 };
                let corner =
                    |it: i32| Vec3::from([1, 2, 4].map(|bit| sign(it & bit))) * half_extents;
                ((0..if dimension == Dimension::Two { 4 } else { 8 }).map(corner).collect(), 0.0)
            }
            Self::Hull { ref points } => (points.clone(), 0.0),
        }
    }
}

impl Scene {
    /// `count` is a multiple of [`HEAP`]; in 3D, a square one. Bodies are in a random order.
    pub fn new(
        dimension: Dimension,
        ground: Ground,
        motion: Motion,
        count: usize,
        frames: usize,
    ) -> Self {
        let mut rng = Rng::with_seed(1);
        let heap = Self::before_the_drop(dimension, ground, &mut rng);
        let skipped = if motion == Motion::Tumbling { 60 } else { 300 };
        let recording = match dimension {
            Dimension::Two => box2d::simulate(&heap, skipped + frames),
            Dimension::Three => box3d::simulate(&heap, skipped + frames),
        };

        let copies = count / HEAP;
        let across = if dimension == Dimension::Two { copies } else { copies.isqrt() };
        let half_width = heap.half_width * across as i32;
        let middle = |nth: usize| (heap.half_width * (2 * nth as i32 + 1) - half_width) as f32;
        let shift =
            |copy| dimension.flatten(Vec3::new(middle(copy % across), 0.0, middle(copy / across)));
        let mut order: Vec<_> = (0..count).map(|body| (body % HEAP, shift(body / HEAP))).collect();
        rng.shuffle(&mut order);
        let copied = |poses: &Vec<Pose>| {
            order.iter().map(|&(body, shift)| (poses[body].0, poses[body].1 + shift)).collect()
        };
        Self {
            half_width,
            bodies: order.iter().map(|&(body, _)| heap.bodies[body]).collect(),
            frames: recording[skipped..].iter().map(copied).collect(),
            ..heap
        }
    }

    /// One heap, as layers of shapes that do not yet touch.
    fn before_the_drop(dimension: Dimension, ground: Ground, rng: &mut Rng) -> Self {
        const SPACING: f32 = 1.3;
        let half_width = dimension.half_pen();
        let across = (2.0 * half_width as f32 / SPACING) as usize;
        let deep = if dimension == Dimension::Two { 1 } else { across };
        let models: Vec<_> = (0..64).map(|number| Model::nth(number, dimension, rng)).collect();
        let bodies = (0..HEAP).map(|_| rng.usize(..models.len())).collect();
        let start = |body: usize| {
            let cell = [body % across, body / (across * deep), body / across % deep];
            let corner = Vec3::new(0.8 - half_width as f32, 1.3, 0.8 - half_width as f32);
            let position = corner + Vec3::from(cell.map(|it| it as f32)) * SPACING;
            let position = dimension.flatten(position) + dimension.random_vector(rng) * 0.05;
            (dimension.random_rotation(rng), position)
        };
        let frames = vec![(0..HEAP).map(start).collect()];
        Self { dimension, ground, half_width, models, bodies, frames }
    }

    /// A point of the hills. They repeat, so that they are the same under every heap.
    fn hill(&self, x: i32, z: i32) -> Vec3 {
        let wave = |at: i32| ((at + self.half_width).rem_euclid(16) as f32 * TAU / 16.0).sin();
        let height = if self.dimension == Dimension::Two { wave(x) } else { wave(x) * wave(z) };
        Vec3::new(x as f32, 0.5 * height, z as f32)
    }

    /// The hills in 2D, from right to left.
    pub fn polyline(&self) -> Vec<Vec3> {
        let reach = self.half_width + 2;
        (-reach..=reach).rev().map(|x| self.hill(x, 0)).collect()
    }

    /// The hills in 3D, facing up.
    pub fn mesh(&self) -> (Vec<Vec3>, Vec<[u32; 3]>) {
        let reach = self.half_width + 2;
        let vertices =
            (-reach..=reach).flat_map(|z| (-reach..=reach).map(move |x| self.hill(x, z)));
        let row = 2 * reach as u32 + 1;
        let cells = (0..row - 1).flat_map(|z| (0..row - 1).map(move |x| z * row + x));
        let halves = |at| [[at, at + row, at + 1], [at + 1, at + row, at + row + 1]];
        (vertices.collect(), cells.flat_map(halves).collect())
    }

    /// Boxes, as a centre and half extents, that keep a heap together while it is simulated.
    pub fn pen(&self) -> Vec<(Vec3, Vec3)> {
        let (reach, sides) = (self.half_width as f32 + 1.0, [Vec3::X, -Vec3::X, Vec3::Z, -Vec3::Z]);
        let wall = |&side: &Vec3| (side * reach, side.abs() + (1.0 - side.abs()) * 100.0);
        sides[..if self.dimension == Dimension::Two { 2 } else { 4 }].iter().map(wall).collect()
    }

    /// The box that stands in for a flat ground in a library with no half-spaces.
    pub fn slab(&self) -> (Vec3, Vec3) {
        let reach = self.half_width as f32 + 2.0;
        (Vec3::Y * -2.0, Vec3::new(reach, 2.0, reach))
    }
}
