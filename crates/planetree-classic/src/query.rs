//! Queries. Nodes are tested by their fattened boxes and results by the boxes as given.

use std::cell::Cell;

use planetree::{Aabb, Ray, Vector};
use smallvec::SmallVec;

use crate::tree::{Kind, Leaf, NodeIndex};
use crate::{Error, LeafId, Tree};

/// The work that a query did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// The nodes taken off the stack and tested.
    pub visited: usize,
    /// The most nodes that waited on the stack at once.
    pub deepest_stack: usize,
}

/// What a ray hit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The box.
    pub id: LeafId,
    /// How far along the ray.
    pub distance: f64,
}

impl<V: Vector, T> Tree<V, T> {
    /// Calls `found` for each box that overlaps or touches `region`.
    pub fn for_each_overlap(&self, region: Aabb<V>, mut found: impl FnMut(LeafId, &T)) -> Cost {
        self.walk(
            |aabb| aabb.overlaps(region),
            |id, leaf| {
                if leaf.aabb.overlaps(region) {
                    found(id, &leaf.data);
                }
            },
        )
    }

    /// The closest hit within `max_distance`, which may be infinite. Ties go to the lowest id.
    ///
    /// `distance_to` gets each box that the ray enters, and the distance at which it does. It
    /// returns the distance to the object inside, which is no less, or `None` for a miss. To hit
    /// the boxes themselves, pass `|_, _, entry| Some(entry)`.
    pub fn cast_ray(
        &self,
        ray: Ray<V>,
        max_distance: f64,
        mut distance_to: impl FnMut(LeafId, &T, f64) -> Option<f64>,
    ) -> Result<(Option<Hit>, Cost), Error> {
        if max_distance.is_nan() || max_distance < 0.0 {
            return Err(Error::BadDistance(max_distance));
        }
        let mut closest: Option<Hit> = None;
        // Each hit shortens the ray, which prunes the nodes still on the stack.
        let reach = Cell::new(max_distance);
        let cost = self.walk(
            |aabb| ray.cast(aabb, reach.get()).is_some(),
            |id, leaf| {
                if let Some(entry) = ray.cast(leaf.aabb, reach.get())
                    && let Some(distance) = distance_to(id, &leaf.data, entry)
                    && distance <= reach.get()
                    && closest.is_none_or(|hit| (distance, id) < (hit.distance, hit.id))
                {
                    closest = Some(Hit { id, distance });
                    reach.set(distance);
                }
            },
        );
        Ok((closest, cost))
    }

    /// Every pair of boxes that overlap or touch, lower id first, sorted.
    pub fn pairs(&self) -> Vec<(LeafId, LeafId)> {
        let mut pairs = Vec::new();
        // Two boxes meet at exactly one branch, one under each child. So test each branch's
        // children against each other, opening the taller of two nodes that overlap.
        let mut stack: Vec<[NodeIndex; 2]> = self.branches().map(|(_, below)| below).collect();
        while let Some([a, b]) = stack.pop() {
            let (first, second) = (&self.nodes[a], &self.nodes[b]);
            if !first.aabb.overlaps(second.aabb) {
                continue;
            }
            if let (Kind::Leaf(a), Kind::Leaf(b)) = (first.kind, second.kind) {
                if self.leaves[a].aabb.overlaps(self.leaves[b].aabb) {
                    pairs.push((a.min(b), a.max(b)));
                }
            } else {
                let (taller, other) = if first.height > second.height { (a, b) } else { (b, a) };
                stack.extend(self.children(taller).map(|child| [child, other]));
            }
        }
        pairs.sort_unstable();
        pairs
    }

    /// Goes depth first into every node whose box `passes`, and calls `reached` on such leaves.
    fn walk(
        &self,
        passes: impl Fn(Aabb<V>) -> bool,
        mut reached: impl FnMut(LeafId, &Leaf<V, T>),
    ) -> Cost {
        let mut cost = Cost::default();
        // A balanced tree never outgrows this, and a deeper one spills to the heap.
        let mut stack: SmallVec<[NodeIndex; 64]> = self.root.into_iter().collect();
        while let Some(at) = stack.pop() {
            cost.visited += 1;
            cost.deepest_stack = cost.deepest_stack.max(stack.len() + 1);
            let node = &self.nodes[at];
            if passes(node.aabb) {
                match node.kind {
                    Kind::Leaf(id) => reached(id, &self.leaves[id]),
                    Kind::Branch([first, second]) => {
                        stack.push(first);
                        stack.push(second);
                    }
                }
            }
        }
        cost
    }
}
