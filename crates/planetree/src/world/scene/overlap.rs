//! The queries that list all colliders at some place.

use crate::geometry::checked_length;
use crate::world::Envelope;
use crate::{Aabb, ColliderId, Error, Flow, Frustum, Manifold, Posed, Scene, Vector};

impl<V: Vector, T, F: Fn(ColliderId, &T) -> bool> Scene<'_, V, T, F> {
    /// Calls `visit` for each collider that `shape` touches, in no particular order. It may stop
    /// early, as in [`Tree::for_each_overlap`](crate::Tree::for_each_overlap), and allocates nothing.
    ///
    /// Refuses a shape that reaches past the coordinate limit.
    pub fn for_each_overlap<R: Flow>(
        &self,
        shape: Posed<'_, V>,
        mut visit: impl FnMut(ColliderId) -> R,
    ) -> Result<R, Error> {
        Ok(self.for_each_near(Envelope::new(shape, 0.0)?, |id, collider| {
            if shape.overlaps(collider.posed()) { visit(id) } else { R::CONTINUE }
        }))
    }

    /// The colliders that `shape` touches.
    pub fn overlaps(&self, shape: Posed<'_, V>) -> Result<Vec<ColliderId>, Error> {
        let mut ids = Vec::new();
        self.for_each_overlap(shape, |id| ids.push(id))?;
        ids.sort_unstable();
        Ok(ids)
    }

    /// The contacts of `shape` with the colliders that are no farther from it than `margin`. The
    /// normals point from `shape` toward each collider.
    pub fn manifolds(
        &self,
        shape: Posed<'_, V>,
        margin: f64,
    ) -> Result<Vec<(ColliderId, Manifold<V>)>, Error> {
        let envelope = Envelope::new(shape, checked_length("margin", margin)?)?;
        let (mut found, mut of_one) = (Vec::new(), Vec::new());
        self.for_each_near(envelope, |id, collider| {
            shape.manifolds(collider.posed(), margin, &mut of_one);
            found.extend(of_one.drain(..).map(|manifold| (id, manifold)));
        });
        found.sort_by_key(|&(id, _)| id);
        Ok(found)
    }

    /// The colliders that hold `point`, inside or on their surface.
    pub fn containing(&self, point: impl Into<V>) -> Result<Vec<ColliderId>, Error> {
        let (point, mut ids) = (point.into(), Vec::new());
        self.for_each_near(Envelope::around_point(point)?, |id, collider| {
            ids.extend(collider.posed().contains_point(point).then_some(id));
        });
        ids.sort_unstable();
        Ok(ids)
    }

    /// The colliders that may be in view: those whose [`aabb`](Posed::aabb) the frustum
    /// [`overlaps`](Frustum::overlaps), and all half-spaces.
    pub fn in_frustum(&self, frustum: &Frustum<V>) -> Vec<ColliderId> {
        let mut ids: Vec<_> = self.half_spaces(|_| true).map(|(id, _)| id).collect();
        self.boxes().for_each_overlap(frustum, |id, data| {
            let Some(collider) = self.admit(id, data) else { return };
            // The envelope is larger than the shape's box, which must not show.
            let is_wholly_in = self.world.broad.aabb(id).is_ok_and(|it| frustum.contains(it));
            let overlaps = |aabb: Option<Aabb<V>>| aabb.is_some_and(|it| frustum.overlaps(it));
            if is_wholly_in || collider.posed().aabb().is_ok_and(overlaps) {
                ids.push(id);
            }
        });
        ids.sort_unstable();
        ids
    }
}
