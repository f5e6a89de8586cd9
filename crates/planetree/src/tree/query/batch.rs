//! Many queries in one call. With the `rayon` feature they use threads, with the same results.

use crate::threads;
use crate::{Error, Hit, ProxyId, Ray, Region, Tree, Vector, View};

impl<V: Vector, T: Sync> View<'_, V, T> {
    /// See [`Tree::overlaps_many`].
    pub fn overlaps_many<R: Region<V> + Sync>(self, regions: &[R]) -> Vec<(usize, ProxyId)> {
        threads::flat_map(regions, |position, region, found| {
            let start = found.len();
            self.for_each_overlap(region, |id, _| found.push((position, id)));
            found[start..].sort_unstable_by_key(|&(_, id)| id.entry);
        })
    }

    /// See [`Tree::cast_rays`].
    pub fn cast_rays(
        self,
        rays: &[Ray<V>],
        max_distance: f64,
        distance_to: impl Fn(Ray<V>, ProxyId, &T) -> Option<f64> + Sync,
    ) -> Vec<Option<Hit>> {
        threads::flat_map(rays, |_, &ray, hits| {
            hits.push(self.cast_ray(ray, max_distance, |id, data| distance_to(ray, id, data)));
        })
    }

    /// See [`Tree::nearest_many`].
    pub fn nearest_many(
        self,
        points: &[V],
        max_distance: f64,
        distance_to: impl Fn(V, ProxyId, &T) -> Option<f64> + Sync,
    ) -> Result<Vec<Option<Hit>>, Error> {
        let results = threads::flat_map(points, |_, &point, hits| {
            hits.push(self.nearest(point, max_distance, |id, data| distance_to(point, id, data)));
        });
        results.into_iter().collect()
    }
}

impl<V: Vector, T: Sync> Tree<V, T> {
    /// For each box that touches a region, the region's position and the box's id, sorted.
    /// With the `rayon` feature it uses threads.
    pub fn overlaps_many<R: Region<V> + Sync>(&self, regions: &[R]) -> Vec<(usize, ProxyId)> {
        self.view().overlaps_many(regions)
    }

    /// [`cast_ray`](Self::cast_ray) for each ray. With the `rayon` feature it uses threads.
    ///
    /// To hit the boxes themselves, pass `|_, _, _| Some(0.0)`.
    pub fn cast_rays(
        &self,
        rays: &[Ray<V>],
        max_distance: f64,
        distance_to: impl Fn(Ray<V>, ProxyId, &T) -> Option<f64> + Sync,
    ) -> Vec<Option<Hit>> {
        self.view().cast_rays(rays, max_distance, distance_to)
    }

    /// [`nearest`](Self::nearest) for each point. With the `rayon` feature it uses threads.
    pub fn nearest_many(
        &self,
        points: &[V],
        max_distance: f64,
        distance_to: impl Fn(V, ProxyId, &T) -> Option<f64> + Sync,
    ) -> Result<Vec<Option<Hit>>, Error> {
        self.view().nearest_many(points, max_distance, distance_to)
    }
}
