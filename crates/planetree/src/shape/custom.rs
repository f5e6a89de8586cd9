use std::fmt;
use std::sync::Arc;

use super::{Convex, Patch};
use crate::geometry::checked_point;
use crate::geometry::directions::{axis, cross, split, unit};
use crate::{Aabb, Error, Vector};

/// A convex shape of your own, for [`Shape::custom`](crate::Shape::custom).
pub trait CustomConvex<V>: Send + Sync + 'static {
    /// A point of the shape that lies farthest along the unit vector `direction`.
    fn support(&self, direction: V) -> V;

    /// Gives the corners, in order, of the flat face that best faces `direction`: up to 32 in 3D,
    /// and 2 in 2D. Each comes with a number, below 32,768, that names it.
    ///
    /// Without this a manifold has one contact, which is right for a round shape.
    fn face(&self, direction: V, corner: &mut dyn FnMut(V, u32)) {
        let _ = (direction, corner);
    }
}

/// Keeps what a user's code returns from putting NaN into a query.
#[derive(Clone)]
pub(crate) struct Custom<V> {
    pub shape: Arc<dyn CustomConvex<V>>,
    /// A point of the shape, which stands in for any that is not finite.
    fallback: V,
}

impl<V: Vector> Custom<V> {
    pub fn new(shape: Arc<dyn CustomConvex<V>>) -> Result<Self, Error> {
        let (mut min, mut max) = (V::ZERO, V::ZERO);
        for i in 0..V::DIM {
            min[i] = checked_point("support point", shape.support(-axis::<V>(i)))?[i];
            max[i] = checked_point("support point", shape.support(axis(i)))?[i];
        }
        Aabb::<V>::new(min, max)?;
        Ok(Self { fallback: shape.support(axis(0)), shape })
    }
}

impl<V: Vector> Convex<V> for Custom<V> {
    #[inline(never)]
    fn support(&self, direction: V) -> V {
        checked_point("", self.shape.support(unit(direction))).unwrap_or(self.fallback)
    }

    /// By value, so that the patches of other shapes can stay in registers.
    #[inline(always)]
    fn patch<const N: usize>(&self, direction: V, patch: &mut Patch<V, N>) {
        *patch = self.face(direction);
    }
}

impl<V: Vector> Custom<V> {
    #[inline(never)]
    fn face<const N: usize>(&self, direction: V) -> Patch<V, N> {
        let mut patch = Patch::new();
        self.shape.face(direction, &mut |corner, name| {
            patch.push(checked_point("", corner).unwrap_or(self.fallback), name);
        });
        if let [first, rest @ ..] = patch.corners()
            && rest.len() > 1
        {
            let fan = rest.windows(2).map(|pair| cross(pair[0] - *first, pair[1] - *first));
            match split(fan.fold(V::ZERO, |sum, area| sum + area)) {
                Some((normal, _)) => patch.normal = normal,
                None => return Patch::new(),
            }
        }
        patch
    }
}

impl<V> fmt::Debug for Custom<V> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Custom").finish_non_exhaustive()
    }
}
