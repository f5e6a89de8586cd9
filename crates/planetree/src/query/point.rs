use super::Posed;
use super::route::{Body, Wall};
use crate::geometry::checked_point;
use crate::shape::{Form, Gap};
use crate::{Error, Vector};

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
}

impl<V: Vector> Posed<'_, V> {
    /// Whether `point` is in the solid or on its surface.
    #[inline]
    pub fn contains_point(self, point: impl Into<V>) -> bool {
        let gap = checked_point("", point.into()).ok().and_then(|it| self.gap_to(it, 0.0));
        gap.is_some_and(|gap| gap.distance <= 0.0)
    }

    /// The nearest point of the surface, from outside or inside. Refuses a `point` that is not finite.
    #[inline]
    pub fn project_point(self, point: impl Into<V>) -> Result<Projection<V>, Error> {
        let point = checked_point("point", point.into())?;
        let Gap { distance, normal } = self.whole_gap_to(point);
        Ok(Projection { point: point - normal * distance, normal, distance })
    }

    #[inline]
    pub(super) fn whole_gap_to(&self, point: V) -> Gap<V> {
        self.gap_to(point, f64::INFINITY).expect("no gap is more than infinite")
    }

    fn gap_to(&self, point: V, limit: f64) -> Option<Gap<V>> {
        match &self.shape.0 {
            Form::Bounded(solid) => Body { solid, pose: &self.pose }.gap_to(point, limit),
            Form::HalfSpace(local) => {
                let wall = Wall::new(local, &self.pose);
                Some(Gap { distance: wall.height(point), normal: wall.normal })
            }
        }
    }
}
