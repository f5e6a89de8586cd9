//! Batches of lit triangles, and lines, in world coordinates.

use macroquad::models::Vertex;
use macroquad::prelude::{Color, Mesh, Vec2, draw_mesh, set_default_camera};
use planetree::glam::{DVec2, DVec3};

use crate::camera::Camera;

/// The most vertices, or indices, in one draw call.
pub const BATCH: usize = 60_000;

pub const BACKGROUND: Color = Color::from_hex(0x161a22);
pub const PANEL: Color = Color::from_hex(0x202633);
pub const STONE: Color = Color::from_hex(0x8793a8);
pub const INK: Color = Color::from_hex(0xe8ecf4);
pub const RED: Color = Color::from_hex(0xf2665e);
pub const AMBER: Color = Color::from_hex(0xf5b84b);
pub const GREEN: Color = Color::from_hex(0x5fd39a);
pub const BLUE: Color = Color::from_hex(0x5aa9f0);
pub const VIOLET: Color = Color::from_hex(0xa98cf0);
/// For things that only need to be told apart.
pub const PALETTE: [Color; 4] = [BLUE, GREEN, AMBER, VIOLET];

pub struct Painter {
    camera: Camera,
    light: DVec3,
    /// Whether what is drawn now shows through everything else.
    is_in_front: bool,
    batch: Mesh,
}

impl Painter {
    pub fn new() -> Self {
        let batch = Mesh { vertices: Vec::new(), indices: Vec::new(), texture: None };
        Self { camera: Camera::flat(DVec2::ZERO, 1.0), light: DVec3::Z, is_in_front: false, batch }
    }

    pub fn begin(&mut self, camera: &Camera) {
        camera.apply();
        self.camera = *camera;
        self.light = camera.rotation() * DVec3::new(-0.45, 0.65, 0.6).normalize();
    }

    pub fn end(&mut self) {
        self.flush();
        set_default_camera();
    }

    pub fn camera(&self) -> &Camera {
        &self.camera
    }

    /// Where the eye is in the world.
    pub fn eye(&self) -> DVec3 {
        self.camera.target + self.camera.eye() * self.camera.span
    }

    /// A curved surface: points with their normals, and triangles that index them.
    pub fn smooth(
        &mut self,
        points: impl Iterator<Item = (DVec3, DVec3)>,
        indices: &[u16],
        color: Color,
    ) {
        let first = self.make_room(indices.len());
        for (point, normal) in points {
            self.push(point, self.lit(color, normal));
        }
        self.batch.indices.extend(indices.iter().map(|it| first + it));
    }

    /// A convex polygon, lit on the side that faces the eye.
    pub fn face(&mut self, corners: &[DVec3], color: Color) {
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or_zero();
        let facing = normal * normal.dot(self.eye() - corners[0]).signum();
        self.fill(corners, self.lit(color, facing));
    }

    /// A convex polygon in one plain colour.
    pub fn fill(&mut self, corners: &[DVec3], color: Color) {
        let first = self.make_room(3 * corners.len());
        corners.iter().for_each(|&corner| self.push(corner, color));
        let fan = (2..corners.len() as u16).flat_map(|it| [first, first + it - 1, first + it]);
        self.batch.indices.extend(fan);
    }

    /// A strip that faces the eye, `width` thousandths of the view's height wide.
    pub fn line(&mut self, from: DVec3, to: DVec3, width: f64, color: Color) {
        let (span, toward_eye) = (self.camera.span, self.camera.eye().normalize());
        let side = (to - from).cross(toward_eye).normalize_or_zero() * (0.5e-3 * width * span);
        // A little nearer than it is, so that the surface that it lies on does not hide it.
        let [from, to] = [from, to].map(|it| it + toward_eye * (1e-3 * span));
        self.fill(&[from - side, to - side, to + side, from + side], color);
    }

    pub fn outline(&mut self, corners: &[DVec3], width: f64, color: Color) {
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            self.line(from, to, width, color);
        }
    }

    /// Nothing hides it. `direction` is of unit length, and `length` in thousandths of the view's height.
    pub fn arrow(&mut self, from: DVec3, direction: DVec3, length: f64, color: Color) {
        let shaft = direction * (1e-3 * length * self.camera.span);
        let barb = shaft.cross(self.camera.eye().normalize()) * 0.16;
        self.is_in_front = true;
        self.line(from, from + shaft, 2.5, color);
        for side in [barb, -barb] {
            self.line(from + shaft, from + shaft * 0.72 + side, 2.5, color);
        }
        self.is_in_front = false;
    }

    fn lit(&self, color: Color, normal: DVec3) -> Color {
        let brightness = 0.36 + 0.08 * normal.y + 0.6 * normal.dot(self.light).max(0.0);
        shade(color, brightness as f32)
    }

    /// Returns the index of the next vertex.
    fn make_room(&mut self, indices: usize) -> u16 {
        if self.batch.indices.len() + indices >= BATCH {
            self.flush();
        }
        self.batch.vertices.len() as u16
    }

    fn push(&mut self, point: DVec3, color: Color) {
        let local = self.camera.local(point);
        let place = if self.is_in_front { self.camera.in_front(local) } else { local };
        self.batch.vertices.push(Vertex::new2(place, Vec2::ZERO, color));
    }

    fn flush(&mut self) {
        draw_mesh(&self.batch);
        self.batch.vertices.clear();
        self.batch.indices.clear();
    }
}

pub fn shade(color: Color, brightness: f32) -> Color {
    Color::new(color.r * brightness, color.g * brightness, color.b * brightness, color.a)
}
