//! Many queries on one shape. With the `rayon` feature they use threads, with the same results.

use crate::{Error, Posed, Projection, Ray, RayHit, Vector, threads};

impl<V: Vector> Posed<'_, V> {
    /// [`cast_ray`](Self::cast_ray) for each ray. With the `rayon` feature it uses threads.
    pub fn cast_rays(self, rays: &[Ray<V>], max_distance: f64) -> Vec<Option<RayHit<V>>> {
        threads::flat_map(rays, |_, &ray, hits| hits.push(self.cast_ray(ray, max_distance)))
    }

    /// [`project_point`](Self::project_point) for each point. With the `rayon` feature it uses
    /// threads.
    pub fn project_points(self, points: &[V]) -> Result<Vec<Projection<V>>, Error> {
        let each = threads::flat_map(points, |_, &point, all| all.push(self.project_point(point)));
        each.into_iter().collect()
    }

    /// [`contains_point`](Self::contains_point) for each point. With the `rayon` feature it uses
    /// threads.
    pub fn contains_points(self, points: &[V]) -> Vec<bool> {
        threads::flat_map(points, |_, &point, all| all.push(self.contains_point(point)))
    }
}
