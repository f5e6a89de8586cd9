//! The most common queries, straight on the world.

use crate::{ColliderId, Error, Frustum, Posed, Projection, Ray, RayHit, ShapeHit, Vector, World};

/// These ask the whole [`scene`](Self::scene), which also has filters, batches and more queries.
impl<V: Vector, T> World<V, T> {
    /// See [`Scene::cast_ray`](crate::Scene::cast_ray).
    #[inline]
    pub fn cast_ray(&self, ray: Ray<V>, max_distance: f64) -> Option<(ColliderId, RayHit<V>)> {
        self.scene().cast_ray(ray, max_distance)
    }

    /// See [`Scene::cast_shape`](crate::Scene::cast_shape).
    #[inline]
    pub fn cast_shape(
        &self,
        shape: Posed<'_, V>,
        displacement: impl Into<V>,
    ) -> Result<Option<(ColliderId, ShapeHit<V>)>, Error> {
        self.scene().cast_shape(shape, displacement)
    }

    /// See [`Scene::nearest`](crate::Scene::nearest).
    #[inline]
    pub fn nearest(
        &self,
        point: impl Into<V>,
        max_distance: f64,
    ) -> Result<Option<(ColliderId, Projection<V>)>, Error> {
        self.scene().nearest(point, max_distance)
    }

    /// See [`Scene::overlaps`](crate::Scene::overlaps).
    pub fn overlaps(&self, shape: Posed<'_, V>) -> Result<Vec<ColliderId>, Error> {
        self.scene().overlaps(shape)
    }

    /// See [`Scene::containing`](crate::Scene::containing).
    pub fn containing(&self, point: impl Into<V>) -> Result<Vec<ColliderId>, Error> {
        self.scene().containing(point)
    }

    /// See [`Scene::in_frustum`](crate::Scene::in_frustum).
    pub fn in_frustum(&self, frustum: &Frustum<V>) -> Vec<ColliderId> {
        self.scene().in_frustum(frustum)
    }
}
