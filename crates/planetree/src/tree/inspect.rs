//! Looking inside a tree: its statistics, its nodes and its invariants.

use super::hierarchy::{Bounds, Place, WIDTH, ensure};
use crate::{Aabb, Error, ProxyId, Tree, Vector};

/// The shape and size of a tree.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stats {
    /// The number of boxes.
    pub len: usize,
    /// The levels of nodes; 0 for an empty tree.
    pub height: usize,
    /// The number of nodes, leaves included.
    pub nodes: usize,
    /// The share of the nodes' lanes that is in use, 0 to 1.
    pub fill: f64,
    /// The surface areas of all nodes, added up and divided by the root's. It is about the number
    /// of nodes that a random ray meets, so less is better.
    pub area_cost: f64,
    /// The heap memory held, without what payloads hold themselves.
    pub memory_bytes: usize,
}

/// A node of a tree, for drawing it.
pub struct NodeRef<'a, V: Vector, T> {
    tree: &'a Tree<V, T>,
    node: u32,
}

impl<V: Vector, T> Clone for NodeRef<'_, V, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<V: Vector, T> Copy for NodeRef<'_, V, T> {}

impl<'a, V: Vector, T> NodeRef<'a, V, T> {
    /// A box around everything below the node.
    pub fn aabb(self) -> Aabb<V> {
        self.tree.index.enclosing(self.bounds())
    }

    /// 0 for a leaf, and one more than its children's for any other node.
    pub fn level(self) -> usize {
        self.tree.index.hierarchy.link(self.node).level.into()
    }

    /// The nodes just below; none for a leaf.
    pub fn children(self) -> impl Iterator<Item = Self> {
        let places = self.places().filter(move |_| self.level() > 0);
        places.map(move |place| Self { node: self.tree.index.hierarchy.child(place), ..self })
    }

    /// The boxes of a leaf; none for any other node.
    pub fn entries(self) -> impl Iterator<Item = (ProxyId, Aabb<V>, &'a T)> {
        self.places().filter(move |_| self.level() == 0).map(move |place| {
            let (id, data) = self.tree.slots.at(self.tree.index.hierarchy.entry(place));
            (id, self.tree.index.aabb_at(place), data)
        })
    }

    fn places(self) -> impl Iterator<Item = Place> {
        self.tree.index.hierarchy.places_in(self.node)
    }

    fn bounds(self) -> Bounds<V> {
        self.tree.index.hierarchy.link(self.node).bounds
    }

    fn area(self) -> f64 {
        self.bounds().widened().surface_area()
    }

    fn total_area(self) -> f64 {
        self.children().map(Self::total_area).sum::<f64>() + self.area()
    }
}

impl<V: Vector, T> Tree<V, T> {
    /// The levels of nodes: at most [`max_height`](crate::max_height) of the number of boxes.
    pub fn height(&self) -> usize {
        self.index.hierarchy.height()
    }

    /// The top node, unless the tree is empty.
    pub fn root(&self) -> Option<NodeRef<'_, V, T>> {
        self.index.hierarchy.root.map(|node| NodeRef { tree: self, node })
    }

    /// Measures the tree. It reads every node.
    pub fn stats(&self) -> Stats {
        let nodes = self.index.hierarchy.node_count();
        let area_cost = self.root().map_or(0.0, |root| match root.area() {
            0.0 => 1.0,
            area => root.total_area() / area,
        });
        Stats {
            len: self.len(),
            height: self.height(),
            nodes,
            fill: (self.len() + nodes.saturating_sub(1)) as f64 / (nodes.max(1) * WIDTH) as f64,
            area_cost,
            memory_bytes: self.index.memory_bytes() + self.slots.memory_bytes(),
        }
    }

    /// Checks every invariant. An error means a fault in this library.
    pub fn validate(&self) -> Result<(), Error> {
        self.index.validate()?;
        let places = &self.index.hierarchy.places;
        let placed =
            |id: ProxyId| places.get(id.index()).is_some_and(|&place| place != Place::NONE);
        let all_placed = self.slots.iter().all(|(id, _)| placed(id));
        ensure(all_placed && self.slots.iter().count() == self.len(), "ids and entries match")
    }
}
