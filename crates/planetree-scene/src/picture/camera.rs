//! Chooses the view. It is parallel, so no depth of scene distorts it.

use planetree::glam::{DMat3, DVec3};
use planetree::{Aabb3, HalfSpace3, Ray3};

use super::{HEIGHT, Panel, WIDTH};

/// The view closes in on offenders that span less than this share of the scene.
const SMALL: f64 = 0.1;
/// A half-space is brought into view if it is within so many diagonals of the subject.
const NEARBY: f64 = 3.0;

pub(super) struct Camera {
    /// Its columns point right, up and toward the viewer.
    pub axes: DMat3,
    /// The point in the middle of the picture, in front of every object.
    eye: DVec3,
    /// The side of a pixel.
    pub pixel: f64,
    /// What the view is fitted to.
    pub subject: Aabb3,
    /// A 2D scene is seen head on.
    pub is_flat: bool,
}

impl Camera {
    pub fn framing(panels: &[Panel], half_spaces: &[HalfSpace3]) -> Self {
        let is_flat = panels.iter().any(|it| it.bodies.scene().boxes().dimensions() == 2);
        let axes = if is_flat { DMat3::IDENTITY } else { oblique_axes(panels, half_spaces) };
        let unit = Aabb3::new([-1.0; 3], [1.0; 3]).expect("it is a box");
        let whole = boxes(panels).map(|it| it.0).reduce(Aabb3::union).unwrap_or(unit);
        let offenders = boxes(panels).filter(|it| it.1).map(|it| it.0).reduce(Aabb3::union);
        let close_up = offenders
            .filter(|it| it.size().length() < SMALL * whole.size().length())
            .and_then(|it| it.grown(0.5 * it.size().length()).ok());
        let subject = close_up.unwrap_or(whole);

        let (center, diagonal) = (subject.center(), subject.size().length());
        let seen = |aabb: Aabb3| {
            let middle = axes.transpose() * (aabb.center() - center);
            let half = axes.transpose().abs() * (0.5 * aabb.size());
            (middle - half, middle + half)
        };
        let join = |a: (DVec3, DVec3), b: (DVec3, DVec3)| (a.0.min(b.0), a.1.max(b.1));
        let all = boxes(panels).map(|it| seen(it.0)).reduce(join).unwrap_or(seen(whole));
        let nearby = half_spaces.iter().filter(|it| it.depth(center).abs() < NEARBY * diagonal);
        let feet = nearby.filter_map(|it| Aabb3::from_point(it.boundary().project(center)).ok());
        let (low, high) = feet.map(seen).fold(close_up.map_or(all, seen), join);

        let span = high - low;
        let pixel = 1.2 * (span.x / WIDTH as f64).max(span.y / HEIGHT as f64);
        // A scene may be a single point.
        let pixel = pixel.max(1e-12 * center.length()).max(1e-30);
        let middle = (0.5 * (low + high)).with_z(all.1.z + WIDTH as f64 * pixel);
        Self { axes, eye: center + axes * middle, pixel, subject, is_flat }
    }

    /// For a pixel, counted from the top left. `None` past the limit of coordinates.
    pub fn ray(&self, x: f64, y: f64) -> Option<Ray3> {
        let offset = DVec3::new(x + 0.5 - 0.5 * WIDTH as f64, 0.5 * HEIGHT as f64 - y - 0.5, 0.0);
        Ray3::new(self.eye + self.axes * (offset * self.pixel), -self.axes.z_axis).ok()
    }
}

/// Each object's box, and whether it is in colour.
fn boxes(panels: &[Panel]) -> impl Iterator<Item = (Aabb3, bool)> {
    panels.iter().flat_map(|panel| {
        let scene = panel.bodies.scene();
        (0..scene.objects().len()).map(move |at| {
            let is_marked = [panel.is_offender, panel.is_moved].map(|it| it.get(at) == Some(&true));
            (scene.boxes().in_3d(at), is_marked.contains(&true))
        })
    })
}

/// From above and to one side. Up is y, or z if only that has a floor or the file is STL.
fn oblique_axes(panels: &[Panel], half_spaces: &[HalfSpace3]) -> DMat3 {
    let has_floor = |up: DVec3| half_spaces.iter().any(|it| it.normal().dot(up) > 0.8);
    let mut files = panels.iter().flat_map(|it| it.bodies.scene().files());
    let is_stl = files.all(|it| it.extension().is_some_and(|it| it.eq_ignore_ascii_case("stl")));
    let (up, back) = match !has_floor(DVec3::Y) && (has_floor(DVec3::Z) || is_stl) {
        true => (DVec3::Z, DVec3::new(0.45, -0.8, 0.42).normalize()),
        false => (DVec3::Y, DVec3::new(0.45, 0.42, 0.8).normalize()),
    };
    let right = up.cross(back).normalize();
    DMat3::from_cols(right, back.cross(right), back)
}
