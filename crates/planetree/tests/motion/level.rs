//! Seeded levels, and a seeded player to walk them. The benchmark uses these too.

use std::f64::consts::TAU;

use fastrand::Rng;
use planetree::{Collider, Mover, Pose, Shape, Vector, World};

use crate::support::*;

/// A level reaches from 0 to this along x and z.
pub const SIDE: u32 = 32;
/// Seconds a frame.
pub const FRAME: f64 = 1.0 / 60.0;

#[derive(Clone, Copy, Debug)]
pub enum Floor {
    /// A separate box for each square metre.
    Tiles,
    /// Flat, with two triangles for each square metre.
    Triangles,
    /// A rough height field.
    Hills,
}

impl Floor {
    pub const ALL: [Self; 3] = [Self::Tiles, Self::Triangles, Self::Hills];

    pub fn height(self, x: f64, z: f64) -> f64 {
        match self {
            Self::Tiles | Self::Triangles => 0.0,
            Self::Hills => (0.6 * x).sin() * (0.45 * z).cos() + 0.15 * (2.3 * x + 1.7 * z).sin(),
        }
    }
}

/// A walled yard with stairs, ramps, wedges, low roofs and rubble.
pub fn level<V: Dimension>(floor: Floor, seed: u64) -> World<V> {
    let (mut rng, mut world, side) = (Rng::with_seed(seed), World::new(), f64::from(SIDE));
    let height = |x, z| floor.height(x, if V::DIM == 2 { 0.0 } else { z });
    match floor {
        Floor::Tiles => floor_plan::<V>(SIDE).for_each(|[x, z]| {
            fix(&mut world, V::cuboid(V::splat(0.5)), at(x + 0.5, -0.5, z + 0.5));
        }),
        Floor::Triangles => _ = fix(&mut world, V::sheet(SIDE, height), Pose::IDENTITY),
        Floor::Hills => _ = fix(&mut world, V::terrain(SIDE, height), Pose::IDENTITY),
    }
    let room = V::box_mesh(v(0.5 * side - 0.1, 15.0, 0.5 * side - 0.1), false);
    fix(&mut world, room, at(0.5 * side, 5.0, 0.5 * side));
    for _ in 0..if V::DIM == 2 { 6 } else { 70 } {
        let [x, z] = [(); 2].map(|()| rng.f64() * side);
        let site = V::tilted(0.0, rng.f64() * TAU, v(x, height(x, z), z));
        for (shape, pose) in feature::<V>(&mut rng) {
            fix(&mut world, shape, site.compose(pose).unwrap());
        }
    }
    world
}

fn feature<V: Dimension>(rng: &mut Rng) -> Vec<(Shape<V>, Pose<V>)> {
    let is_mesh = rng.bool();
    let block =
        |x, y, z| if is_mesh { V::box_mesh(v(x, y, z), true) } else { V::cuboid(v(x, y, z)) };
    match rng.u32(..6) {
        0 => {
            let (riser, tread) = (0.1 + 0.2 * rng.f64(), 0.25 + 0.2 * rng.f64());
            let step =
                |nth: f64| (block(0.5 * tread, 1.0, 1.0), at(nth * tread, nth * riser - 1.0, 0.0));
            (1..7).map(f64::from).map(step).collect()
        }
        1 => vec![(block(2.0, 0.1, 1.2), V::tilted(2.6 * rng.f64() - 1.3, 0.0, V::ZERO))],
        2 => {
            let angle = 0.05 + 0.5 * rng.f64();
            let side = |sign: f64| V::tilted(0.0, sign * angle, v(0.0, 0.0, 1.5 * sign * angle));
            vec![(block(2.0, 0.8, 0.1), side(1.0)), (block(2.0, 0.8, 0.1), side(-1.0))]
        }
        3 => {
            let place = v(0.0, 1.7 + 0.6 * rng.f64(), 0.0);
            vec![(block(1.5, 0.1, 1.5), V::tilted(0.6 * rng.f64() - 0.3, 0.0, place))]
        }
        4 => vec![(block(0.6, 0.6 * rng.f64(), 0.6), Pose::IDENTITY)],
        _ => (0..4)
            .map(|_| {
                let place = v(3.0 * rng.f64(), 0.3 * rng.f64(), 3.0 * rng.f64());
                (mixed_shape(rng), V::turned(rng, place))
            })
            .collect(),
    }
}

pub fn person<V: Vector>() -> Shape<V> {
    Shape::capsule(0.3, 0.6).unwrap()
}

/// Strolls, runs, stands, jumps and now and then dashes.
pub struct Player<V> {
    rng: Rng,
    heading: V,
    rise: f64,
}

impl<V: Vector> Player<V> {
    pub fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), heading: V::ZERO, rise: 0.0 }
    }

    /// The displacement for the next frame.
    pub fn next(&mut self, mover: &Mover<V>) -> V {
        let rng = &mut self.rng;
        if rng.u32(..60) == 0 {
            let (sine, cosine) = (rng.f64() * TAU).sin_cos();
            let speed = [0.0, 0.3, 1.5, 1.5, 3.0, 3.0, 5.0, 8.0][rng.usize(..8)];
            self.heading = v::<V>(cosine, 0.0, sine) * speed;
        }
        let up = v::<V>(0.0, 1.0, 0.0);
        let rise = mover.clip_velocity(up * self.rise)[1].min(self.rise.max(0.0));
        let jumps = rng.u32(..120) == 0 && mover.is_grounded();
        self.rise = if jumps { 5.5 } else { rise - 9.8 * FRAME };
        let dash = if rng.u32(..500) == 0 { 30.0 } else { 1.0 };
        (self.heading * dash + up * self.rise) * FRAME
    }
}

/// Walls around a cube of this side about the origin, but for the top.
pub fn open_box<V: Dimension>(side: f64) -> World<V> {
    let mut world = World::new();
    for (axis, sign) in (0..V::DIM).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        if (axis, sign) != (1, -1.0) {
            wall(&mut world, V::from_fn(|i| f64::from(i == axis) * sign), -0.5 * side);
        }
    }
    world
}

pub fn scatter<V: Dimension>(world: &mut World<V>, count: usize, side: f64, seed: u64) {
    let mut rng = Rng::with_seed(seed);
    for _ in 0..count {
        let (shape, place) = (mixed_shape(&mut rng), point(&mut rng, side));
        world.insert(Collider::moving(shape).at(V::turned(&mut rng, place)), ()).unwrap();
    }
}
