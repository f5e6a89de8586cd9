use super::{Posed, concave};
use crate::geometry::{checked_point, greater, lesser};
use crate::shape::{Convex, Form};
use crate::{Aabb, Error, Vector};

impl<V: Vector> Posed<'_, V> {
    /// The smallest world box around the shape, or `None` for a half-space, which has no bounds.
    ///
    /// Fails only past the coordinate limit.
    #[inline]
    pub fn aabb(self) -> Result<Option<Aabb<V>>, Error> {
        let Some(aabb) = self.bounds() else { return Ok(None) };
        checked_point("bounds", aabb.min())?;
        checked_point("bounds", aabb.max())?;
        Ok(Some(aabb))
    }

    /// The box may pass the coordinate limit.
    #[inline(always)]
    pub(crate) fn bounds(&self) -> Option<Aabb<V>> {
        match &self.shape.0 {
            Form::HalfSpace(_) => None,
            Form::Bounded(solid) => Some(self.bounds_by(
                #[inline(always)]
                |way| way.dot(solid.core.support(way)) + solid.radius,
            )),
            Form::Mesh(_) | Form::Compound(_) => Some(self.concave_bounds()),
        }
    }

    #[inline(never)]
    fn concave_bounds(&self) -> Aabb<V> {
        self.bounds_by(|way| concave::reach(self.shape, way))
    }

    /// `reach` tells how far the shape goes along a local unit direction.
    #[inline(always)]
    fn bounds_by(&self, reach: impl Fn(V) -> f64) -> Aabb<V> {
        let rotation = self.pose.matrix();
        let (mut min, mut max) = (self.pose.translation(), self.pose.translation());
        for axis in 0..V::DIM {
            let row = V::from_fn(|i| rotation.column(i)[axis]);
            // Rounding can put the two sides of a flat shape out of order.
            let (low, high) = (-reach(-row), reach(row));
            min[axis] += lesser(low, high);
            max[axis] += greater(low, high);
        }
        Aabb::from_ordered(min, max)
    }
}
