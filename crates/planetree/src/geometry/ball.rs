use glam::{DVec2, DVec3};

use super::vector::{checked_length, checked_point};
use crate::{Aabb, Error, Vector};

/// The points within a radius of a centre: the region of a sphere query.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ball<V> {
    center: V,
    radius: f64,
}

/// A disc.
pub type Ball2 = Ball<DVec2>;
/// A solid sphere.
pub type Ball3 = Ball<DVec3>;

impl<V: Vector> Ball<V> {
    /// The radius may be zero or infinite.
    #[inline]
    pub fn new(center: impl Into<V>, radius: f64) -> Result<Self, Error> {
        Ok(Self {
            center: checked_point("centre", center.into())?,
            radius: checked_length("radius", radius)?,
        })
    }

    /// The middle.
    #[inline]
    pub fn center(self) -> V {
        self.center
    }

    /// The distance from the centre to the surface.
    #[inline]
    pub fn radius(self) -> f64 {
        self.radius
    }

    /// Whether the ball and the box share a point.
    #[inline]
    pub fn overlaps(self, aabb: Aabb<V>) -> bool {
        aabb.distance(self.center) <= self.radius
    }
}
