//! Measuring, drawing and checking a tree's shape.

use planetree::{Aabb, Vector};

use crate::tree::{Kind, Node, NodeIndex};
use crate::{LeafId, Tree, Upkeep};

/// A node of a [`Tree`], for drawing.
#[derive(Debug)]
pub struct NodeRef<'a, V, T> {
    tree: &'a Tree<V, T>,
    node: &'a Node<V>,
}

impl<V: Vector, T> NodeRef<'_, V, T> {
    /// The box around everything below, fattened.
    pub fn aabb(&self) -> Aabb<V> {
        self.node.aabb
    }

    /// The children, if this is a branch.
    pub fn children(&self) -> Option<[Self; 2]> {
        let Kind::Branch(children) = self.node.kind else { return None };
        Some(children.map(|child| Self { tree: self.tree, node: &self.tree.nodes[child] }))
    }

    /// The box's id, if this is a leaf.
    pub fn leaf(&self) -> Option<LeafId> {
        let Kind::Leaf(id) = self.node.kind else { return None };
        Some(id)
    }
}

impl<V: Vector, T> Tree<V, T> {
    /// The top node, unless the tree is empty.
    pub fn root(&self) -> Option<NodeRef<'_, V, T>> {
        self.root.map(|root| NodeRef { tree: self, node: &self.nodes[root] })
    }

    /// The number of levels, leaves included: 0 if empty, and `n` for a list of `n` boxes.
    pub fn height(&self) -> usize {
        self.root().map_or(0, |root| root.node.height)
    }

    /// The greatest difference in height between two siblings. [`Upkeep::Avl`] keeps it at most 1.
    pub fn worst_imbalance(&self) -> usize {
        let imbalance =
            |[a, b]: [_; 2]| usize::abs_diff(self.nodes[a].height, self.nodes[b].height);
        self.branches().map(|(_, children)| imbalance(children)).max().unwrap_or(0)
    }

    /// The area of all branches over the root's, or 0 if the root has none.
    ///
    /// It is the number of branches that a random line through the root is expected to meet.
    pub fn area_cost(&self) -> f64 {
        let area = |branch: NodeIndex| self.nodes[branch].aabb.surface_area();
        let total = self.branches().fold(0.0, |total, (branch, _)| total + area(branch));
        self.root.map(area).filter(|&root| root > 0.0).map_or(0.0, |root| total / root)
    }

    /// Checks every invariant, and names the first that is broken.
    pub fn validate(&self) -> Result<(), &'static str> {
        let require = |holds: bool, fault| if holds { Ok(()) } else { Err(fault) };
        let orphans = self.nodes.iter().filter(|(_, node)| node.parent.is_none());
        require(orphans.map(|(at, _)| at).eq(self.root), "the root is not the only orphan")?;
        require(self.nodes.len() == (2 * self.len()).saturating_sub(1), "a node is lost or spare")?;
        for (id, leaf) in &self.leaves {
            let node = &self.nodes[leaf.node];
            require(matches!(node.kind, Kind::Leaf(own) if own == id), "a leaf has another's id")?;
            require(node.height == 1, "a leaf's height is not 1")?;
            require(node.aabb.contains(leaf.aabb), "a box is outside its leaf")?;
        }
        for (branch, children) in self.branches() {
            let (node, [a, b]) = (&self.nodes[branch], children.map(|child| &self.nodes[child]));
            require([a.parent, b.parent] == [Some(branch); 2], "a child has another parent")?;
            require(node.height == 1 + a.height.max(b.height), "a branch's height is stale")?;
            require(node.aabb == a.aabb.union(b.aabb), "a branch's box is stale")?;
        }
        let must_balance = self.settings.upkeep == Upkeep::Avl;
        require(!must_balance || self.worst_imbalance() <= 1, "an AVL tree is out of balance")
    }

    /// Every branch with its children, in no useful order.
    pub(crate) fn branches(&self) -> impl Iterator<Item = (NodeIndex, [NodeIndex; 2])> {
        self.nodes.iter().filter_map(|(at, node)| match node.kind {
            Kind::Branch(children) => Some((at, children)),
            Kind::Leaf(_) => None,
        })
    }
}
