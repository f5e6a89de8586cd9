//! The several nearest objects of each of many points.

use crate::geometry::{checked_length, checked_point};
use crate::{Error, Hit, ProxyId, Tree, Vector, View, threads};

impl<V: Vector, T: Sync> View<'_, V, T> {
    /// See [`Tree::k_nearest_many`].
    pub fn k_nearest_many(
        self,
        points: &[V],
        k: usize,
        max_distance: f64,
        distance_to: impl Fn(V, ProxyId, &T) -> Option<f64> + Sync,
    ) -> Result<Vec<(usize, Hit)>, Error> {
        checked_length("max distance", max_distance)?;
        points.iter().try_for_each(|&point| checked_point("point", point).map(drop))?;
        Ok(threads::flat_map(points, |position, &point, found| {
            let hits =
                self.k_nearest(point, k, max_distance, |id, data| distance_to(point, id, data));
            found
                .extend(hits.expect("the input is checked").into_iter().map(|hit| (position, hit)));
        }))
    }
}

impl<V: Vector, T: Sync> Tree<V, T> {
    /// [`k_nearest`](Self::k_nearest) for each point: the point's position with each of its hits,
    /// in order. With the `rayon` feature it uses threads.
    pub fn k_nearest_many(
        &self,
        points: &[V],
        k: usize,
        max_distance: f64,
        distance_to: impl Fn(V, ProxyId, &T) -> Option<f64> + Sync,
    ) -> Result<Vec<(usize, Hit)>, Error> {
        self.view().k_nearest_many(points, k, max_distance, distance_to)
    }
}
