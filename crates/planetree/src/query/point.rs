use super::route::{Body, Wall};
use super::{Posed, concave};
use crate::geometry::checked_point;
use crate::shape::{Form, Gap};
use crate::{Error, FacetPoint, Vector};

/// The point of a shape's surface that is nearest to another point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Projection<V> {
    /// The point of the surface.
    pub point: V,
    /// The unit normal there, out of the solid.
    pub normal: V,
    /// How far the other point is along the normal. Negative inside.
    pub distance: f64,
    /// Which child of a compound the point is on.
    pub child: Option<u32>,
    /// Where on a mesh, polyline or the top of a height field the point is.
    pub facet: Option<FacetPoint>,
}

impl<V: Vector> Projection<V> {
    #[inline(always)]
    pub(super) fn across(from: V, Gap { distance, normal }: Gap<V>) -> Self {
        Self { point: from - normal * distance, normal, distance, child: None, facet: None }
    }
}

impl<V: Vector> Posed<'_, V> {
    /// Whether `point` is in the solid or on its surface.
    #[inline]
    pub fn contains_point(self, point: impl Into<V>) -> bool {
        checked_point("", point.into()).is_ok_and(|point| self.contains(point))
    }

    /// The nearest point of the surface, from outside or inside. Refuses a `point` that is not finite.
    #[inline]
    pub fn project_point(self, point: impl Into<V>) -> Result<Projection<V>, Error> {
        Ok(self.projection(checked_point("point", point.into())?))
    }

    #[inline]
    pub(super) fn contains(&self, point: V) -> bool {
        match self.shape.0 {
            Form::Mesh(_) | Form::Compound(_) => concave::contains(self, point),
            _ => self.projection_within(point, 0.0).is_some_and(|it| it.distance <= 0.0),
        }
    }

    #[inline]
    pub(super) fn projection(&self, point: V) -> Projection<V> {
        self.projection_within(point, f64::INFINITY).expect("there is no limit")
    }

    /// May be `None` if the distance is more than `limit`, which is not negative.
    #[inline]
    pub(super) fn projection_within(&self, point: V, limit: f64) -> Option<Projection<V>> {
        let gap = match &self.shape.0 {
            Form::Bounded(solid) => Body { solid, pose: &self.pose }.gap_to(point, limit)?,
            Form::HalfSpace(local) => {
                let wall = Wall::new(local, &self.pose);
                Gap { distance: wall.height(point), normal: wall.normal }
            }
            Form::Mesh(_) | Form::Compound(_) => return concave::project(self, point, limit),
        };
        Some(Projection::across(point, gap))
    }
}
