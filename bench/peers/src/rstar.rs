//! rstar's R*-tree.

use harness::contender::Index;
use harness::geometry::{Bounds, Segment};
use rstar::{AABB, PointDistance, RTree, RTreeObject};

#[derive(Clone, Copy, PartialEq)]
struct Item<const D: usize> {
    id: u32,
    bounds: Bounds<D>,
}

#[inline]
fn native<const D: usize>(bounds: &Bounds<D>) -> AABB<[f32; D]> {
    AABB::from_corners(bounds.min, bounds.max)
}

impl<const D: usize> RTreeObject for Item<D> {
    type Envelope = AABB<[f32; D]>;

    #[inline]
    fn envelope(&self) -> Self::Envelope {
        native(&self.bounds)
    }
}

impl<const D: usize> PointDistance for Item<D> {
    #[inline]
    fn distance_2(&self, point: &[f32; D]) -> f32 {
        self.bounds.distance_squared(point)
    }
}

#[derive(Default)]
pub struct RStar<const D: usize> {
    tree: RTree<Item<D>>,
    /// An item is removed by value. Only inserted ones ever are.
    inserted: Vec<Item<D>>,
}

impl<const D: usize> Index<D> for RStar<D> {
    type Aabb = Bounds<D>;
    type Ray = Segment<D>;
    type Point = [f32; D];

    fn build(&mut self, boxes: &[Bounds<D>]) {
        let items = boxes.iter().zip(0..).map(|(&bounds, id)| Item { id, bounds });
        self.tree = RTree::bulk_load(items.collect());
    }

    fn insert(&mut self, id: u32, bounds: Bounds<D>) {
        crate::set_or_push(&mut self.inserted, id, Item { id, bounds });
        self.tree.insert(Item { id, bounds });
    }

    fn remove(&mut self, id: u32) {
        self.tree.remove(&self.inserted[id as usize]);
    }

    #[inline]
    fn overlaps(&mut self, area: &Bounds<D>, mut visit: impl FnMut(u32)) {
        _ = self.tree.locate_in_envelope_intersecting_int(native(area), |item| {
            visit(item.id);
            std::ops::ControlFlow::<()>::Continue(())
        });
    }

    #[inline]
    fn nearest<const K: usize>(&mut self, point: &[f32; D], _: &[Bounds<D>]) -> f32 {
        let last = match K {
            1 => self.tree.nearest_neighbor_with_distance_2(*point),
            _ => self.tree.nearest_neighbor_iter_with_distance_2(*point).nth(K - 1),
        };
        last.map_or(f32::INFINITY, |(_, distance_squared)| distance_squared.sqrt())
    }
}
