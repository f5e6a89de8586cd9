//! The boundary of a half-space, as a grid that can be seen through and that fades with distance.

use planetree::HalfSpace3;
use planetree::glam::{DVec2, DVec3};

use super::camera::Camera;

pub(super) struct Veil {
    pub half_space: HalfSpace3,
    /// The point of the boundary that is nearest to the subject.
    center: DVec3,
    along: [DVec3; 2],
    /// Half the subject's extent along those two.
    radii: DVec2,
    spacing: f64,
    line_width: f64,
}

impl Veil {
    pub fn new(half_space: HalfSpace3, camera: &Camera) -> Self {
        let normal = half_space.normal();
        let first = normal.cross(DVec3::AXES[normal.abs().min_position()]).normalize();
        let along = [first, normal.cross(first)];
        let size = camera.subject.size();
        let radii = DVec2::from(along.map(|way| 0.5 * way.abs().dot(size))) + 60.0 * camera.pixel;
        // A round length, so that the grid is a ruler.
        let decade = 10_f64.powf((30.0 * camera.pixel).log10().floor());
        let steps = [1.0, 2.0, 5.0].map(|it| it * decade);
        let spacing = steps.into_iter().find(|&it| it > 30.0 * camera.pixel);
        Self {
            half_space,
            center: half_space.boundary().project(camera.subject.center()),
            along,
            radii,
            spacing: spacing.unwrap_or(10.0 * decade),
            line_width: 1.2 * camera.pixel,
        }
    }

    /// How far along a line, either way, the boundary is.
    pub fn distance(&self, origin: DVec3, direction: DVec3) -> Option<f64> {
        let distance = self.half_space.depth(origin) / self.half_space.normal().dot(direction);
        distance.is_finite().then_some(distance)
    }

    /// From 0 to 1, at a point of the boundary.
    pub fn opacity(&self, point: DVec3) -> f64 {
        let place = |point: DVec3| DVec2::from(self.along.map(|way| way.dot(point)));
        let remoteness = (place(point - self.center) / self.radii).abs().powf(4.0).element_sum();
        let cells = place(point) / self.spacing;
        let to_line = (cells - cells.round()).abs().min_element() * self.spacing;
        let line = (1.0 - to_line / self.line_width).max(0.0);
        (0.3 + 0.35 * line) / (1.0 + (0.4 * remoteness).powi(2))
    }
}
