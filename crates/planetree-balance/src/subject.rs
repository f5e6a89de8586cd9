//! One face for the binary trees and the wide tree, so that the same code measures both.

use planetree::{Aabb, ProxyId, Ray, Vector};
use planetree_classic::{Cost, LeafId};

use crate::probes::Found;
use crate::{Error, Shape};

/// A tree whose data is each box's slot in the scene.
pub(crate) trait Subject<V> {
    type Id: Copy;

    fn insert(&mut self, aabb: Aabb<V>, slot: u32) -> Self::Id;
    fn remove(&mut self, id: Self::Id) -> Result<(), Error>;
    fn update(&mut self, id: Self::Id, aabb: Aabb<V>) -> Result<(), Error>;
    /// Ends a frame.
    fn step(&mut self);

    fn query(&self, region: Aabb<V>) -> Found;
    /// The distance to the first box.
    fn cast(&self, ray: Ray<V>) -> Result<Option<f64>, Error>;

    fn query_cost(&self, region: Aabb<V>) -> Cost;
    fn ray_cost(&self, ray: Ray<V>) -> Result<Cost, Error>;
    fn shape(&self) -> Shape;
}

impl<V: Vector> Subject<V> for planetree_classic::Tree<V, u32> {
    type Id = LeafId;

    fn insert(&mut self, aabb: Aabb<V>, slot: u32) -> LeafId {
        self.insert(aabb, slot)
    }

    fn remove(&mut self, id: LeafId) -> Result<(), Error> {
        Ok(self.remove(id).map(drop)?)
    }

    fn update(&mut self, id: LeafId, aabb: Aabb<V>) -> Result<(), Error> {
        Ok(self.update(id, aabb).map(drop)?)
    }

    fn step(&mut self) {
        self.step();
    }

    fn query(&self, region: Aabb<V>) -> Found {
        let mut found = Found::default();
        self.for_each_overlap(region, |_, &slot| found.add(slot));
        found
    }

    fn cast(&self, ray: Ray<V>) -> Result<Option<f64>, Error> {
        let (hit, _) = self.cast_ray(ray, f64::INFINITY, |_, _, entry| Some(entry))?;
        Ok(hit.map(|hit| hit.distance))
    }

    fn query_cost(&self, region: Aabb<V>) -> Cost {
        self.for_each_overlap(region, |_, _| ())
    }

    fn ray_cost(&self, ray: Ray<V>) -> Result<Cost, Error> {
        Ok(self.cast_ray(ray, f64::INFINITY, |_, _, entry| Some(entry))?.1)
    }

    fn shape(&self) -> Shape {
        Shape {
            height: self.height(),
            least_height: 1 + levels_above(self.len(), 2),
            worst_imbalance: self.worst_imbalance(),
            area_cost: self.area_cost(),
        }
    }
}

impl<V: Vector> Subject<V> for planetree::Tree<V, u32> {
    type Id = ProxyId;

    fn insert(&mut self, aabb: Aabb<V>, slot: u32) -> ProxyId {
        self.insert(aabb, slot)
    }

    fn remove(&mut self, id: ProxyId) -> Result<(), Error> {
        Ok(self.remove(id).map(drop)?)
    }

    fn update(&mut self, id: ProxyId, aabb: Aabb<V>) -> Result<(), Error> {
        Ok(self.update(id, aabb)?)
    }

    /// All its upkeep happens in the edits.
    fn step(&mut self) {}

    fn query(&self, region: Aabb<V>) -> Found {
        let mut found = Found::default();
        self.for_each_overlap(region, |_, &slot| found.add(slot));
        found
    }

    fn cast(&self, ray: Ray<V>) -> Result<Option<f64>, Error> {
        Ok(self.cast_ray(ray, f64::INFINITY, planetree::box_distance).map(|hit| hit.distance))
    }

    fn query_cost(&self, region: Aabb<V>) -> Cost {
        as_classic(self.overlap_cost(region))
    }

    fn ray_cost(&self, ray: Ray<V>) -> Result<Cost, Error> {
        Ok(as_classic(self.ray_cost(ray, f64::INFINITY)))
    }

    fn shape(&self) -> Shape {
        Shape {
            height: self.height(),
            least_height: levels_above(self.len(), 16).max(1),
            // All its leaves are at one depth.
            worst_imbalance: 0,
            area_cost: self.stats().area_cost,
        }
    }
}

fn as_classic(cost: planetree::QueryCost) -> Cost {
    Cost { visited: cost.nodes_visited, deepest_stack: cost.deepest_stack }
}

/// The fewest levels of nodes with `width` children that join `boxes` boxes into one.
fn levels_above(boxes: usize, width: usize) -> usize {
    boxes.saturating_sub(1).checked_ilog(width).map_or(0, |levels| levels as usize + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_is_added_just_past_each_power_of_the_width() {
        assert_eq!(
            [1, 2, 3, 4, 5, 1024, 1025].map(|n| levels_above(n, 2)),
            [0, 1, 2, 2, 3, 10, 11]
        );
        assert_eq!([16, 17, 256, 257, 20_000].map(|n| levels_above(n, 16)), [1, 2, 2, 3, 4]);
    }
}
