//! Where a new leaf goes.

use planetree::{Aabb, Vector};

use crate::tree::{Kind, Node, NodeIndex};
use crate::{Insertion, Tree};

impl<V: Vector, T> Tree<V, T> {
    /// Walks down from `root` to the node that a leaf with the box `new` should share a parent with.
    pub(crate) fn choose_sibling(&self, root: NodeIndex, new: Aabb<V>) -> NodeIndex {
        let mut at = root;
        while let Kind::Branch(children) = self.nodes[at].kind {
            let below = children.map(|child| &self.nodes[child]);
            let [first, second] = match self.settings.insertion {
                Insertion::Manhattan => below.map(|child| manhattan(child.aabb, new)),
                Insertion::SurfaceArea => {
                    let costs = below.map(|child| area_added(child, new));
                    if is_cheaper_to_stop(self.nodes[at].aabb, costs) {
                        break;
                    }
                    costs
                }
            };
            // Ties always go the same way, which is why identical boxes make a list.
            at = if first < second { children[0] } else { children[1] };
        }
        at
    }
}

fn manhattan<V: Vector>(a: Aabb<V>, b: Aabb<V>) -> f64 {
    let between = a.center() - b.center();
    (0..V::DIM).map(|axis| between[axis].abs()).sum()
}

/// The least area that sending `new` into `child` adds there: a branch grows, and a leaf gets a
/// whole new parent.
///
/// Area is the cost because the chance that a ray meets a box is in proportion to it.
#[inline(always)] // As a call, it takes the box through memory and slows every insertion.
fn area_added<V: Vector>(child: &Node<V>, new: Aabb<V>) -> f64 {
    let joined = child.aabb.union(new).surface_area();
    match child.kind {
        Kind::Leaf(_) => joined,
        Kind::Branch(_) => joined - child.aabb.surface_area(),
    }
}

/// Let `A` be the branch's area and `J` its area joined with the new box. Stopping here makes a
/// parent of area `J`. Going on grows the branch by `J - A`, and adds a child's cost. Box2D counts
/// the first two double, so stopping wins when `2 J < 2 (J - A) + cost`: when `2 A < cost`.
fn is_cheaper_to_stop<V: Vector>(branch: Aabb<V>, child_costs: [f64; 2]) -> bool {
    child_costs.iter().all(|&cost| 2.0 * branch.surface_area() < cost)
}
