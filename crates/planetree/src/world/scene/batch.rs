//! Many queries in one call. With the `rayon` feature they use threads, with the same results.

use crate::{ColliderId, Error, Posed, Projection, Ray, RayHit, Scene, ShapeHit, Vector, threads};

/// What a query for the nearest found, if anything.
type Found<H> = Option<(ColliderId, H)>;

impl<V: Vector, T: Sync, F: Fn(ColliderId, &T) -> bool + Sync> Scene<'_, V, T, F> {
    /// [`cast_ray`](Self::cast_ray) for each ray. With the `rayon` feature it uses threads.
    pub fn cast_rays(&self, rays: &[Ray<V>], max_distance: f64) -> Vec<Found<RayHit<V>>> {
        threads::flat_map(rays, |_, &ray, hits| hits.push(self.cast_ray(ray, max_distance)))
    }

    /// [`cast_shape`](Self::cast_shape) for each shape and its displacement. With the `rayon`
    /// feature it uses threads.
    pub fn cast_shapes(
        &self,
        casts: &[(Posed<'_, V>, V)],
    ) -> Result<Vec<Found<ShapeHit<V>>>, Error> {
        try_map(casts, |&(shape, displacement)| self.cast_shape(shape, displacement))
    }

    /// [`nearest`](Self::nearest) for each point. With the `rayon` feature it uses threads.
    pub fn nearest_many(
        &self,
        points: &[V],
        max_distance: f64,
    ) -> Result<Vec<Found<Projection<V>>>, Error> {
        try_map(points, |&point| self.nearest(point, max_distance))
    }

    /// For each collider that a shape touches, the shape's position and the collider's id, sorted.
    /// With the `rayon` feature it uses threads.
    pub fn overlaps_many(
        &self,
        shapes: &[Posed<'_, V>],
    ) -> Result<Vec<(usize, ColliderId)>, Error> {
        try_map(shapes, |&shape| self.overlaps(shape)).map(numbered)
    }

    /// For each collider that holds a point, the point's position and the collider's id, sorted.
    /// With the `rayon` feature it uses threads.
    pub fn containing_many(&self, points: &[V]) -> Result<Vec<(usize, ColliderId)>, Error> {
        try_map(points, |&point| self.containing(point)).map(numbered)
    }
}

/// The answer for each item, or the first error.
fn try_map<I: Sync, O: Send>(
    items: &[I],
    query: impl Fn(&I) -> Result<O, Error> + Sync,
) -> Result<Vec<O>, Error> {
    threads::flat_map(items, |_, item, answers| answers.push(query(item))).into_iter().collect()
}

fn numbered(lists: Vec<Vec<ColliderId>>) -> Vec<(usize, ColliderId)> {
    let each = lists.into_iter().enumerate();
    each.flat_map(|(position, ids)| ids.into_iter().map(move |id| (position, id))).collect()
}
