//! A half-space to drag, turn and flip. Whatever gets on its solid side is ejected.

use std::f64::consts::{PI, TAU};

use anyhow::Result;
use fastrand::Rng;
use macroquad::prelude::{Color, KeyCode, MouseButton, is_key_pressed, is_mouse_button_down};
use planetree::glam::DVec2;
use planetree::{Collider, ColliderId, EjectSettings, Ejection, HalfSpace2, Pose2, Shape2, World2};

use super::{Demo, FRAME, key_axis};
use crate::camera::Camera;
use crate::overlay::Overlays;
use crate::painter::{AMBER, BACKGROUND, BLUE, INK, Painter, RED, shade};
use crate::shapes::Drawn;

/// The farthest that a shape moves in one step, when ejection is gentle.
const GENTLE: f64 = 0.25;

pub struct Plough {
    world: World2,
    solid: ColliderId,
    pivot: DVec2,
    angle: f64,
    /// Turns a second, from the keys.
    turning: f64,
    /// How long it has swayed by itself, until it is touched.
    idle_time: Option<f64>,
    is_gentle: bool,
    last: Ejection<DVec2>,
}

impl Plough {
    pub fn new() -> Result<Self> {
        let (mut rng, mut world) = (Rng::with_seed(3), World2::new());
        world.set_margin(0.02)?;
        for _ in 0..170 {
            let place = [30.0 * rng.f64() - 15.0, 13.0 * rng.f64() - 6.5];
            let pose = Pose2::new(TAU * rng.f64(), place)?;
            world.insert(Collider::moving(random_shape(&mut rng)?).at(pose), ())?;
        }
        let last = world.eject();
        let pivot = DVec2::new(0.0, -7.0);
        let solid =
            Collider::fixed(HalfSpace2::new(DVec2::Y, 0.0)?).at(Pose2::from_translation(pivot)?);
        let solid = world.insert(solid, ())?;
        Ok(Self {
            world,
            solid,
            pivot,
            angle: 0.0,
            turning: 0.0,
            idle_time: Some(0.0),
            is_gentle: true,
            last,
        })
    }

    fn normal(&self) -> DVec2 {
        DVec2::from_angle(self.angle).perp()
    }

    fn draw_solid_side(&self, painter: &mut Painter) {
        let (normal, camera) = (self.normal(), *painter.camera());
        let (along, far) = (-normal.perp(), 3.0 * camera.span);
        // The point of the boundary that is nearest the view, on a whole unit so that the hatching stays put.
        let middle = self.pivot + along * along.dot(camera.target.truncate() - self.pivot).round();
        let depth = far + normal.dot(middle - camera.target.truncate()).abs();
        let point = |x: f64, y: f64| (middle + along * x + normal * y).in_space();
        let corners = [point(-far, 0.0), point(far, 0.0), point(far, -depth), point(-far, -depth)];
        let tint = Color { r: BACKGROUND.r + 0.11, g: BACKGROUND.g + 0.05, ..BACKGROUND };
        painter.fill(&corners, tint);
        for x in (-200..200).map(f64::from) {
            painter.line(point(x, 0.0), point(x - 0.7, -0.7), 1.6, shade(AMBER, 0.5));
        }
        painter.line(corners[0], corners[1], 4.0, AMBER);
    }
}

fn random_shape(rng: &mut Rng) -> Result<Shape2> {
    let [a, b] = [(); 2].map(|()| 0.25 + 0.35 * rng.f64());
    let sides = rng.u8(3..7);
    let corner = |nth: u8| DVec2::from_angle(TAU * f64::from(nth) / f64::from(sides)) * (1.3 * a);
    Ok(match rng.u8(..4) {
        0 => Shape2::circle(a),
        1 => Shape2::capsule(0.6 * a, b),
        2 => Shape2::rectangle([a, b]),
        _ => Shape2::convex_hull((0..sides).map(corner)),
    }?)
}

impl Demo for Plough {
    fn camera(&self) -> Camera {
        Camera::flat(DVec2::ZERO, 21.0)
    }

    fn obey(&mut self, camera: &Camera) -> Result<()> {
        let before = (self.pivot, self.angle);
        if is_mouse_button_down(MouseButton::Left) {
            self.pivot = camera.pointer();
        }
        if is_key_pressed(KeyCode::F) {
            self.angle += PI;
        }
        self.is_gentle ^= is_key_pressed(KeyCode::G);
        self.turning = 0.2 * key_axis(KeyCode::E, KeyCode::Q);
        if before != (self.pivot, self.angle) || self.turning != 0.0 {
            self.idle_time = None;
        }
        Ok(())
    }

    fn step(&mut self) -> Result<()> {
        if let Some(time) = &mut self.idle_time {
            *time += FRAME;
            (self.angle, self.pivot.y) = (0.25 * (0.5 * *time).sin(), -5.0 - 2.0 * time.cos());
        }
        self.angle += self.turning * TAU * FRAME;
        self.world.set_pose(self.solid, Pose2::new(self.angle, self.pivot)?)?;
        let limit = if self.is_gentle { GENTLE } else { f64::INFINITY };
        self.last = self.world.eject_with(EjectSettings { limit, ..EjectSettings::default() })?;
        self.world.step();
        Ok(())
    }

    fn draw(&self, painter: &mut Painter, overlays: Overlays) -> Result<()> {
        self.draw_solid_side(painter);
        for (id, collider, ()) in self.world.iter() {
            let is_inside = self.last.unfinished.iter().any(|&(a, b)| a == id || b == id);
            let has_moved = self.last.moved.binary_search_by_key(&id, |it| it.0).is_ok();
            let color = if is_inside {
                RED
            } else if has_moved {
                AMBER
            } else {
                BLUE
            };
            DVec2::draw(painter, collider.posed(), color);
        }
        painter.arrow(self.pivot.in_space(), self.normal().in_space(), 90.0, INK);
        overlays.draw(painter, &self.world)
    }

    fn status(&self) -> String {
        let (normal, moved) = (self.normal(), self.last.moved.len());
        let (offset, pace) =
            (normal.dot(self.pivot), if self.is_gentle { "gently" } else { "at once" });
        format!(
            "Solid where {:.2} x {:+.2} y ≤ {offset:.2}.  {moved} shapes are being ejected {pace}.",
            normal.x, normal.y
        )
    }

    fn help(&self) -> &'static str {
        "drag: move     Q E turn     F flip     G gentle     right drag: pan"
    }
}
