//! Thousands of balls in a tumbling box of six half-spaces.

#[path = "../../../planetree/examples/bouncing_balls/solver.rs"]
mod solver;

use anyhow::Result;
use planetree::glam::{DQuat, DVec3};
use planetree::{Collider, ColliderId, HalfSpace3, Pose3, Shape3};

use super::{Demo, FRAME};
use crate::camera::Camera;
use crate::overlay::Overlays;
use crate::painter::{PALETTE, Painter, STONE, shade};
use crate::shapes::{Drawn, cube_faces};

const BALLS: usize = 3000;
const RADIUS: f64 = 0.25;
/// From the middle of the box to each wall.
const HALF: f64 = 5.5;

pub struct Tumbler {
    world: solver::Balls,
    velocities: Vec<DVec3>,
    walls: Vec<ColliderId>,
    pose: Pose3,
    time: f64,
}

impl Tumbler {
    pub fn new() -> Result<Self> {
        let (mut rng, mut world) = (fastrand::Rng::with_seed(1), solver::Balls::new());
        world.set_margin(0.4 * RADIUS)?;
        let mut walls = Vec::new();
        for normal in DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            walls.push(world.insert(Collider::fixed(HalfSpace3::new(normal, -HALF)?), None)?);
        }
        for number in 0..BALLS {
            // In bands of colour along x, so that the mixing shows.
            let place = DVec3::new(number as f64 / BALLS as f64, rng.f64(), rng.f64());
            let pose = Pose3::from_translation((2.0 * place - 1.0) * HALF)?;
            world.insert(Collider::moving(Shape3::sphere(RADIUS)?).at(pose), Some(number))?;
        }
        world.eject();
        Ok(Self {
            world,
            velocities: vec![DVec3::ZERO; BALLS],
            walls,
            pose: Pose3::IDENTITY,
            time: 0.0,
        })
    }
}

impl Demo for Tumbler {
    fn camera(&self) -> Camera {
        Camera::orbit(DVec3::new(0.0, -0.5, 0.0), 4.2 * HALF)
    }

    fn step(&mut self) -> Result<()> {
        self.time += FRAME;
        let turn =
            DQuat::from_rotation_z(0.55 * self.time) * DQuat::from_rotation_x(0.2 * self.time);
        self.pose = Pose3::new(turn, DVec3::ZERO)?;
        self.world.set_poses(self.walls.iter().map(|&wall| (wall, self.pose)))?;
        Ok(solver::advance(&mut self.world, &mut self.velocities, FRAME)?)
    }

    fn draw(&self, painter: &mut Painter, overlays: Overlays) -> Result<()> {
        for face in cube_faces() {
            let corners = face.map(|it| self.pose.transform_point(it * HALF));
            let middle = (corners[0] + corners[2]) / 2.0;
            // The walls that are behind the balls are filled in, a little way out for those that dent them.
            if middle.dot(painter.eye() - middle) < 0.0 {
                painter.face(&corners.map(|it| it * 1.01), shade(STONE, 0.62));
            }
            painter.outline(&corners, 2.5, STONE);
        }
        for (_, collider, &ball) in self.world.iter() {
            if let Some(ball) = ball {
                DVec3::draw(painter, collider.posed(), PALETTE[ball * PALETTE.len() / BALLS]);
            }
        }
        overlays.draw(painter, &self.world)
    }

    fn status(&self) -> String {
        format!(
            "{BALLS} balls in six half-spaces. A step is the contacts and the example's solver."
        )
    }

    fn help(&self) -> &'static str {
        "drag: orbit     right drag: pan     wheel: zoom"
    }
}
