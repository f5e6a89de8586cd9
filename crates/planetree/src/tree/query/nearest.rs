//! The objects nearest to a point.

use std::collections::BinaryHeap;

use crate::geometry::{checked_length, checked_point};
use crate::tree::walk::{PointProbe, nearest_first};
use crate::{Error, Hit, ProxyId, Tree, Vector, View};

impl<'a, V: Vector, T> View<'a, V, T> {
    /// See [`Tree::nearest`].
    #[inline]
    pub fn nearest(
        self,
        point: impl Into<V>,
        max_distance: f64,
        distance_to: impl FnMut(ProxyId, &'a T) -> Option<f64>,
    ) -> Result<Option<Hit>, Error> {
        let mut best: Option<Hit> = None;
        self.search(point.into(), max_distance, distance_to, |hit| {
            if best.is_none_or(|best| hit.order(&best).is_lt()) {
                best = Some(hit);
            }
            Some(hit.distance)
        })?;
        Ok(best)
    }

    /// See [`Tree::k_nearest`].
    pub fn k_nearest(
        self,
        point: impl Into<V>,
        k: usize,
        max_distance: f64,
        distance_to: impl FnMut(ProxyId, &'a T) -> Option<f64>,
    ) -> Result<Vec<Hit>, Error> {
        let mut best = BinaryHeap::with_capacity(k.min(self.tree.len()).min(1024));
        self.search(point.into(), max_distance, distance_to, |hit| {
            let key = (hit.distance.to_bits(), hit.id);
            if best.len() < k {
                best.push(key);
            } else if let Some(mut worst) = best.peek_mut() {
                *worst = key.min(*worst);
            }
            let worst = best.peek().map_or(-1.0, |&(bits, _)| f64::from_bits(bits));
            (best.len() == k).then_some(worst)
        })?;
        let hit = |(bits, id)| Hit { id, distance: f64::from_bits(bits) };
        Ok(best.into_sorted_vec().into_iter().map(hit).collect())
    }

    /// Gives `keep` the hits within the limit. It may return a new limit.
    #[inline(always)]
    fn search(
        self,
        point: V,
        max_distance: f64,
        mut distance_to: impl FnMut(ProxyId, &'a T) -> Option<f64>,
        mut keep: impl FnMut(Hit) -> Option<f64>,
    ) -> Result<(), Error> {
        let index = &self.tree.index;
        let probe = PointProbe::new(checked_point("point", point)?, index.origin);
        let mut limit = checked_length("max distance", max_distance)?;
        nearest_first(self.scope(), &probe, limit, &mut (), &mut |place| {
            let to_box = index.aabb_at(place).distance(point);
            if to_box <= limit
                && let (id, data) = self.tree.slots.at(index.hierarchy.entry(place))
                && let Some(hit) = Hit::refined(id, to_box, distance_to(id, data), limit)
            {
                limit = keep(hit).unwrap_or(limit);
            }
            limit
        });
        Ok(())
    }
}

impl<V: Vector, T> Tree<V, T> {
    /// The object nearest to `point` within `max_distance`; of several, the lowest id.
    ///
    /// `distance_to` gives the distance to the object in a box, or `None` to skip it. An answer
    /// nearer than the box counts as the box, so [`box_distance`](crate::box_distance) measures
    /// to the boxes themselves. It allocates nothing.
    #[inline]
    pub fn nearest<'a>(
        &'a self,
        point: impl Into<V>,
        max_distance: f64,
        distance_to: impl FnMut(ProxyId, &'a T) -> Option<f64>,
    ) -> Result<Option<Hit>, Error> {
        self.view().nearest(point, max_distance, distance_to)
    }

    /// Like [`nearest`](Self::nearest), but returns up to `k` objects, nearest first.
    pub fn k_nearest<'a>(
        &'a self,
        point: impl Into<V>,
        k: usize,
        max_distance: f64,
        distance_to: impl FnMut(ProxyId, &'a T) -> Option<f64>,
    ) -> Result<Vec<Hit>, Error> {
        self.view().k_nearest(point, k, max_distance, distance_to)
    }
}
