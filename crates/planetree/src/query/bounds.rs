use super::Posed;
use crate::shape::{Convex, Form};
use crate::{Aabb, Error, Vector};

impl<V: Vector> Posed<'_, V> {
    /// The smallest world box around the shape, or `None` for a half-space, which has no bounds.
    ///
    /// Fails only past the coordinate limit.
    #[inline]
    pub fn aabb(self) -> Result<Option<Aabb<V>>, Error> {
        let Form::Bounded(solid) = &self.shape.0 else { return Ok(None) };
        let rotation = self.pose.matrix();
        let end = |sign: f64| {
            V::from_fn(|axis| {
                let row = V::from_fn(|i| rotation.column(i)[axis]);
                let reach = row.dot(solid.core.support(row * sign)) + solid.radius * sign;
                reach + self.pose.translation()[axis]
            })
        };
        // Rounding can put the two sides of a flat shape out of order.
        let (low, high) = (Aabb::from_point(end(-1.0))?, Aabb::from_point(end(1.0))?);
        Ok(Some(low.union(high)))
    }
}
