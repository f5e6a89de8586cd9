//! A character on stairs, slopes and a lift. It tours them by itself until a key is pressed.

use anyhow::Result;
use macroquad::prelude::{Color, KeyCode, is_key_down};
use planetree::glam::{DQuat, DVec3};
use planetree::{Collider, ColliderId, Mover3, Pose3, Ray3, Shape3, World3};

use super::{Demo, FRAME, key_axis};
use crate::camera::Camera;
use crate::overlay::Overlays;
use crate::painter::{AMBER, BLUE, GREEN, Painter, RED, STONE, VIOLET, shade};
use crate::shapes::Drawn;

const SPEED: f64 = 3.0;
const JUMP: f64 = 5.0;
const GRAVITY: f64 = 12.0;
/// The height of the terrace.
const TERRACE: f64 = 2.0;
/// Where the middle of the character goes: up the stairs, down the ramp, up by the lift, and down.
const TOUR: [[f64; 3]; 10] = [
    [-3.0, 0.9, 3.0],
    [-3.0, 2.9, -3.0],
    [0.0, 2.9, -3.0],
    [0.0, 0.9, 3.0],
    [6.0, 0.9, 1.5],
    [6.0, 0.9, -1.5],
    [6.0, 2.9, -3.5],
    [2.0, 2.9, -3.5],
    [-3.0, 2.9, -3.0],
    [-3.0, 0.9, 3.0],
];
/// The place in the tour at which it has to wait for the lift.
const LIFT_STOP: usize = 5;

pub struct Playground {
    world: World3<Color>,
    mover: Mover3,
    velocity: DVec3,
    lift: ColliderId,
    time: f64,
    /// The next place of the tour, until the keys take over.
    tour: Option<usize>,
    heading: DVec3,
    jumps: bool,
}

impl Playground {
    pub fn new() -> Result<Self> {
        let mut world = World3::new();
        let mut block = |half: [f64; 3], pose: Pose3, color| -> Result<_> {
            Ok(world.insert(Collider::fixed(Shape3::cuboid(half)?).at(pose), color)?)
        };
        let at = |x, y, z| Pose3::from_translation([x, y, z]);
        for (x, z) in (-4..4).flat_map(|x| (-3..3).map(move |z| (x, z))) {
            let color = shade(STONE, if (x + z) % 2 == 0 { 0.55 } else { 0.48 });
            block([1.0, 0.2, 1.0], at(f64::from(2 * x + 1), -0.2, f64::from(2 * z + 1))?, color)?;
        }
        block([4.95, TERRACE / 2.0, 1.5], at(0.0, TERRACE / 2.0, -3.5)?, STONE)?;
        for step in (1..10).map(f64::from) {
            let half_height = step * TERRACE / 20.0;
            block([1.0, half_height, 0.17], at(-3.0, half_height, 1.23 - 0.34 * step)?, BLUE)?;
        }
        for (x, degrees, color) in [(0.0, 27.0_f64, GREEN), (3.0, 55.0, RED)] {
            let turn = DQuat::from_rotation_x(degrees.to_radians());
            let half = DVec3::new(1.0, 0.06, 0.5 * TERRACE / degrees.to_radians().sin());
            let center = DVec3::new(x, TERRACE, -2.0) + turn * DVec3::new(0.0, -half.y, half.z);
            block(half.into(), Pose3::new(turn, center)?, color)?;
        }
        let lift = block([1.0, 0.1, 1.0], at(6.0, 0.0, -3.5)?, VIOLET)?;
        let mover = Mover3::new(Shape3::capsule(0.3, 0.6)?, at(-5.0, 1.0, 4.0)?)?;
        let (velocity, heading) = (DVec3::ZERO, DVec3::ZERO);
        Ok(Self { world, mover, velocity, lift, time: 0.0, tour: Some(0), heading, jumps: false })
    }

    fn follow_tour(&mut self, next: usize, lift_height: f64) {
        let rest = DVec3::from(TOUR[next]) - self.mover.position();
        let is_there = rest.length() < 0.2 && (next != LIFT_STOP || lift_height == 0.0);
        self.heading = (rest.with_y(0.0) * 8.0).clamp_length_max(1.0);
        self.tour = Some(if is_there { (next + 1) % TOUR.len() } else { next });
    }

    fn draw_shadow(&self, painter: &mut Painter) -> Result<()> {
        let down = Ray3::new(self.mover.position(), DVec3::NEG_Y)?;
        if let Some((id, hit)) = self.world.cast_ray(down, 20.0) {
            let (center, across) =
                (down.at(hit.distance) + hit.normal * 0.005, hit.normal.any_orthonormal_vector());
            let rim = |nth: u8| {
                DQuat::from_axis_angle(hit.normal, f64::from(nth).to_radians() * 15.0) * across
            };
            let disc: Vec<_> = (0..24).map(|nth| center + rim(nth) * 0.17).collect();
            painter.face(&disc, shade(*self.world.get(id)?, 0.5));
        }
        Ok(())
    }
}

impl Demo for Playground {
    fn camera(&self) -> Camera {
        Camera::orbit(DVec3::new(0.8, 0.9, -0.5), 10.0)
    }

    fn obey(&mut self, camera: &Camera) -> Result<()> {
        let keys =
            DVec3::new(key_axis(KeyCode::A, KeyCode::D), 0.0, key_axis(KeyCode::W, KeyCode::S));
        self.jumps = is_key_down(KeyCode::Space);
        self.heading = camera.yaw() * keys.normalize_or_zero();
        if self.jumps || keys != DVec3::ZERO {
            self.tour = None;
        }
        Ok(())
    }

    fn step(&mut self) -> Result<()> {
        self.time += FRAME;
        // It dwells at each end.
        let height = TERRACE * (0.5 + 0.8 * self.time.sin()).clamp(0.0, 1.0);
        self.world.set_pose(self.lift, Pose3::from_translation([6.0, height - 0.05, -3.5])?)?;
        if let Some(next) = self.tour {
            self.follow_tour(next, height);
        }
        let rise = if self.jumps && self.mover.is_grounded() { JUMP } else { self.velocity.y };
        self.velocity = (self.heading * SPEED).with_y(rise - GRAVITY * FRAME);
        self.mover.move_and_slide(self.world.scene(), self.velocity * FRAME)?;
        self.velocity = self.mover.clip_velocity(self.velocity);
        if self.mover.position().y < -10.0 || self.mover.is_crushed() {
            self.mover.set_pose(Pose3::from_translation(TOUR[0])?);
            self.velocity = DVec3::ZERO;
        }
        Ok(())
    }

    fn draw(&self, painter: &mut Painter, overlays: Overlays) -> Result<()> {
        self.world.iter().for_each(|(_, it, &color)| DVec3::draw(painter, it.posed(), color));
        DVec3::draw(painter, self.mover.posed(), AMBER);
        self.draw_shadow(painter)?;
        for hit in self.mover.hits().iter().chain(&self.mover.ground()) {
            overlays.draw_contact(painter, hit.point, hit.normal);
        }
        overlays.draw(painter, &self.world)
    }

    fn status(&self) -> String {
        let slope = self.mover.ground().map(|it| it.normal.angle_between(DVec3::Y).to_degrees());
        let footing =
            slope.map_or("In the air".into(), |it| format!("Grounded on a slope of {it:.0}°"));
        format!("{footing}. The green ramp is 27°; the red one is 55°, too steep to climb.")
    }

    fn help(&self) -> &'static str {
        "W A S D walk     space: jump     drag: orbit     right drag: pan"
    }
}
