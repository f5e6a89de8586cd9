//! Rotations and reinsertion.
//!
//! Unlike a search tree's, these leaves need no order, so one rotation serves every case: a node
//! (the uncle) trades places with a child of its sibling (the nephew).
//!
//! ```text
//!       branch                        branch
//!       /    \                        /    \
//!   uncle   sibling      =>      sibling   nephew
//!           /     \              /     \
//!        other   nephew       uncle   other
//! ```
//!
//! The branch keeps its leaves and so its box. Only the sibling's box changes.

use planetree::Vector;

use crate::tree::{Kind, NodeIndex};
use crate::{Pick, Tree, Upkeep};

#[derive(Clone, Copy)]
struct Rotation {
    sibling: NodeIndex,
    nephew: NodeIndex,
    other: NodeIndex,
}

impl<V: Vector, T> Tree<V, T> {
    /// Does one frame's [`Upkeep::Reinsert`]. Other upkeep happens in the edits and needs no step.
    pub fn step(&mut self) {
        let Upkeep::Reinsert { per_step, pick } = self.settings.upkeep else { return };
        for _ in 0..per_step {
            let Some(root) = self.root else { return };
            let leaf = match pick {
                Pick::Random { .. } => self.random_leaf(),
                Pick::Counter => self.counted_leaf(root),
            };
            self.unlink(leaf);
            self.link(leaf);
        }
    }

    fn random_leaf(&mut self) -> NodeIndex {
        let leaves = self.leaves.values_as_slice();
        leaves[self.random.u64(..leaves.len() as u64) as usize].node
    }

    /// This shares visits evenly between a branch's children, however many leaves each has. So a
    /// leaf at depth `d` is reached once in `2^d` picks, and the bottom of a list hardly ever.
    fn counted_leaf(&mut self, root: NodeIndex) -> NodeIndex {
        let (mut at, mut turns) = (root, self.counter);
        while let Kind::Branch(children) = self.nodes[at].kind {
            at = children[(turns & 1) as usize];
            turns = turns.rotate_right(1);
        }
        self.counter = self.counter.wrapping_add(1);
        at
    }

    /// Refits and rotates every branch from `next` up to the root.
    pub(crate) fn repair_upward(&mut self, mut next: Option<NodeIndex>) {
        let upkeep = self.settings.upkeep;
        while let Some(branch) = next {
            next = self.nodes[branch].parent;
            let rotation = match upkeep {
                Upkeep::None | Upkeep::Reinsert { .. } => None,
                Upkeep::Avl | Upkeep::AvlOnce => self.rotation_for_height(branch),
                Upkeep::Area => self.rotation_for_area(branch),
            };
            if let Some(Rotation { sibling, nephew, other }) = rotation {
                // The order of children settles later ties. This is the order that Box2D leaves.
                let lowered =
                    self.children(branch).map(|at| if at == sibling { other } else { at });
                self.adopt(sibling, lowered);
                self.adopt(branch, [sibling, nephew]);
                self.refit(sibling);
                if upkeep == Upkeep::Avl {
                    // The uncle may be too short for its new place too. Follow it down; the climb
                    // comes back through this branch.
                    next = Some(sibling);
                }
            }
            self.refit(branch);
        }
    }

    /// If one child is shorter by two or more, it trades places with its taller nephew.
    fn rotation_for_height(&self, branch: NodeIndex) -> Option<Rotation> {
        let height = |node: NodeIndex| self.nodes[node].height;
        let shorter_first = |[a, b]: [_; 2]| if height(a) > height(b) { [b, a] } else { [a, b] };
        let [uncle, sibling] = shorter_first(self.children(branch));
        (height(sibling) > height(uncle) + 1).then(|| {
            let [other, nephew] = shorter_first(self.children(sibling));
            Rotation { sibling, nephew, other }
        })
    }

    /// Of the four rotations at a branch, the one that shrinks the sibling most, if any does.
    fn rotation_for_area(&self, branch: NodeIndex) -> Option<Rotation> {
        let aabb = |node: NodeIndex| self.nodes[node].aabb;
        let both_ways = |[a, b]: [NodeIndex; 2]| [[a, b], [b, a]];
        let (mut best, mut most_saved) = (None, 0.0);
        for [uncle, sibling] in both_ways(self.children(branch)) {
            let Kind::Branch(nephews) = self.nodes[sibling].kind else { continue };
            let area = aabb(sibling).surface_area();
            for [nephew, other] in both_ways(nephews) {
                let saved = area - aabb(uncle).union(aabb(other)).surface_area();
                if saved > most_saved {
                    (best, most_saved) = (Some(Rotation { sibling, nephew, other }), saved);
                }
            }
        }
        best
    }
}
