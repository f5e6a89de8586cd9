//! The nodes, and how leaves are linked in and out.

use planetree::glam::{DVec2, DVec3};
use planetree::{Aabb, Vector};
use slab::Slab;
use slotmap::DenseSlotMap;

use crate::{Error, Pick, Settings, Upkeep};

/// A fattened box that is more than this many margins too large on any side is fitted again.
const MOST_SLACK: f64 = 5.0;

slotmap::new_key_type! {
    /// Names a box in one tree. After the box is removed the id is an error, never another box.
    pub struct LeafId;
}

pub(crate) type NodeIndex = usize;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Leaf(LeafId),
    Branch([NodeIndex; 2]),
}

#[derive(Clone, Debug)]
pub(crate) struct Node<V> {
    /// For a leaf, the fattened box. For a branch, the box around both children.
    pub aabb: Aabb<V>,
    pub parent: Option<NodeIndex>,
    /// Levels from here down: 1 for a leaf.
    pub height: usize,
    pub kind: Kind,
}

/// What the user put in.
#[derive(Clone, Debug)]
pub(crate) struct Leaf<V, T> {
    pub aabb: Aabb<V>,
    pub data: T,
    pub node: NodeIndex,
}

/// A binary tree of boxes, each with a `T`.
#[derive(Clone, Debug)]
pub struct Tree<V, T> {
    pub(crate) settings: Settings,
    /// Nodes refer to each other by index, so dropping or cloning a deep tree does not recurse.
    pub(crate) nodes: Slab<Node<V>>,
    pub(crate) leaves: DenseSlotMap<LeafId, Leaf<V, T>>,
    pub(crate) root: Option<NodeIndex>,
    /// The state of [`Pick::Counter`].
    pub(crate) counter: u32,
    /// The state of [`Pick::Random`].
    pub(crate) random: fastrand::Rng,
}

/// A tree of rectangles.
pub type Tree2<T> = Tree<DVec2, T>;
/// A tree of boxes in 3D.
pub type Tree3<T> = Tree<DVec3, T>;

impl<V: Vector, T> Tree<V, T> {
    /// An empty tree. Refuses a bad margin, and reinsertion of no leaves.
    pub fn new(settings: Settings) -> Result<Self, Error> {
        let seed = match settings.upkeep {
            Upkeep::Reinsert { pick: Pick::Random { seed }, .. } => seed,
            _ => 0,
        };
        Ok(Self {
            settings: settings.checked()?,
            nodes: Slab::new(),
            leaves: DenseSlotMap::with_key(),
            root: None,
            counter: 0,
            random: fastrand::Rng::with_seed(seed),
        })
    }

    /// Adds a box.
    pub fn insert(&mut self, aabb: Aabb<V>, data: T) -> LeafId {
        let id = self.new_leaf(aabb, data);
        self.link(self.leaves[id].node);
        id
    }

    /// Takes a box out and returns its data.
    pub fn remove(&mut self, id: LeafId) -> Result<T, Error> {
        let leaf = self.leaves.remove(id).ok_or(Error::StaleId(id))?;
        self.unlink(leaf.node);
        self.nodes.remove(leaf.node);
        Ok(leaf.data)
    }

    /// Moves or resizes a box, and says whether its leaf had to be reinserted.
    ///
    /// The leaf stays where it is while its fattened box holds `aabb` and is not far too large.
    pub fn update(&mut self, id: LeafId, aabb: Aabb<V>) -> Result<bool, Error> {
        let leaf = self.leaves.get_mut(id).ok_or(Error::StaleId(id))?;
        leaf.aabb = aabb;
        let (node, margin) = (leaf.node, self.settings.margin);
        let fat = self.nodes[node].aabb;
        if fat.contains(aabb) && fattened(aabb, MOST_SLACK * margin).contains(fat) {
            return Ok(false);
        }
        self.unlink(node);
        self.nodes[node].aabb = fattened(aabb, margin);
        self.link(node);
        Ok(true)
    }

    /// The data of a box.
    pub fn get(&self, id: LeafId) -> Result<&T, Error> {
        Ok(&self.leaves.get(id).ok_or(Error::StaleId(id))?.data)
    }

    /// A box as it was given, not fattened.
    pub fn aabb(&self, id: LeafId) -> Result<Aabb<V>, Error> {
        Ok(self.leaves.get(id).ok_or(Error::StaleId(id))?.aabb)
    }

    /// Every box, with its id and data.
    pub fn iter(&self) -> impl Iterator<Item = (LeafId, Aabb<V>, &T)> {
        self.leaves.iter().map(|(id, leaf)| (id, leaf.aabb, &leaf.data))
    }

    /// The number of boxes.
    pub fn len(&self) -> usize {
        self.leaves.len()
    }

    /// Whether there are no boxes.
    pub fn is_empty(&self) -> bool {
        self.leaves.is_empty()
    }

    /// Stores a leaf that is not yet linked in.
    fn new_leaf(&mut self, aabb: Aabb<V>, data: T) -> LeafId {
        let fat = fattened(aabb, self.settings.margin);
        self.leaves.insert_with_key(|id| {
            let node = Node { aabb: fat, parent: None, height: 1, kind: Kind::Leaf(id) };
            Leaf { aabb, data, node: self.nodes.insert(node) }
        })
    }

    pub(crate) fn link(&mut self, leaf: NodeIndex) {
        match self.root {
            None => self.root = Some(leaf),
            Some(root) => self.link_beside(self.choose_sibling(root, self.nodes[leaf].aabb), leaf),
        }
    }

    /// Puts a new branch where `sibling` was, with `sibling` and `leaf` as its children.
    fn link_beside(&mut self, sibling: NodeIndex, leaf: NodeIndex) {
        let place = self.nodes[sibling].clone();
        let parent = place.parent;
        // The repair below sets the branch's box and height.
        let branch = self.nodes.insert(place);
        self.replace_child(parent, sibling, branch);
        self.adopt(branch, [sibling, leaf]);
        self.repair_upward(Some(branch));
    }

    /// Deletes the leaf's parent, whose place goes to the leaf's sibling.
    pub(crate) fn unlink(&mut self, leaf: NodeIndex) {
        let Some(parent) = self.nodes[leaf].parent.take() else {
            self.root = None;
            return;
        };
        let [first, second] = self.children(parent);
        let sibling = if first == leaf { second } else { first };
        let grandparent = self.nodes.remove(parent).parent;
        self.replace_child(grandparent, parent, sibling);
        self.repair_upward(grandparent);
    }

    /// Hangs `new` where `old` hung: under `parent`, or at the root if there is none.
    fn replace_child(&mut self, parent: Option<NodeIndex>, old: NodeIndex, new: NodeIndex) {
        self.nodes[new].parent = parent;
        match parent {
            None => self.root = Some(new),
            Some(parent) => {
                let children = self.children(parent).map(|at| if at == old { new } else { at });
                self.nodes[parent].kind = Kind::Branch(children);
            }
        }
    }

    /// Makes `children` those of `branch`.
    pub(crate) fn adopt(&mut self, branch: NodeIndex, children: [NodeIndex; 2]) {
        self.nodes[branch].kind = Kind::Branch(children);
        for child in children {
            self.nodes[child].parent = Some(branch);
        }
    }

    /// Sets a branch's box and height from its children.
    pub(crate) fn refit(&mut self, branch: NodeIndex) {
        let [first, second] = self.children(branch).map(|child| &self.nodes[child]);
        let (aabb, height) = (first.aabb.union(second.aabb), 1 + first.height.max(second.height));
        let node = &mut self.nodes[branch];
        (node.aabb, node.height) = (aabb, height);
    }

    pub(crate) fn children(&self, branch: NodeIndex) -> [NodeIndex; 2] {
        match self.nodes[branch].kind {
            Kind::Branch(children) => children,
            Kind::Leaf(_) => unreachable!("a leaf was taken for a branch"),
        }
    }
}

/// A box at the limit of coordinates has no room to grow, and stays as it is.
fn fattened<V: Vector>(aabb: Aabb<V>, margin: f64) -> Aabb<V> {
    aabb.grown(margin).unwrap_or(aabb)
}

#[cfg(test)]
mod tests {
    use planetree::{Aabb2, Ray2};

    use super::*;

    #[test]
    fn a_list_of_100_000_leaves_is_queried_edited_and_dropped_on_a_small_stack() {
        const LEAVES: usize = 100_000;
        let tile = |index: usize| Aabb2::from_center([2.0 * index as f64, 0.0], [0.5; 2]).unwrap();
        let run = move || {
            // Inserting a row makes its list in quadratic time. Linking at the root is linear.
            let mut tree = Tree2::new(Settings::BULLET).unwrap();
            let deepest = tree.insert(tile(0), 0);
            for index in 1..LEAVES {
                let id = tree.new_leaf(tile(index), index);
                let (list, leaf) = (tree.root.unwrap(), tree.leaves[id].node);
                tree.link_beside(list, leaf);
                // In this order, as in a row, every leaf waits on a query's stack.
                tree.adopt(tree.root.unwrap(), [leaf, list]);
            }
            assert_eq!((tree.height(), tree.worst_imbalance()), (LEAVES, LEAVES - 2));
            assert_eq!(tree.validate(), Ok(()));

            let mut found = 0;
            let cost = tree.for_each_overlap(tile(0).union(tile(LEAVES)), |_, _| found += 1);
            assert_eq!((found, cost.visited, cost.deepest_stack), (LEAVES, 2 * LEAVES - 1, LEAVES));
            let ray = Ray2::new([-10.5, 0.0], [1.0, 0.0]).unwrap();
            let (hit, _) = tree.cast_ray(ray, f64::INFINITY, |_, _, entry| Some(entry)).unwrap();
            assert_eq!(hit, Some(crate::Hit { id: deepest, distance: 10.0 }));
            assert_eq!(tree.pairs(), []);

            assert_eq!(tree.clone().remove(deepest), Ok(0));
            assert_eq!(tree.update(deepest, tile(7)), Ok(true));
            tree.step();
            assert_eq!(tree.pairs().len(), 1);
        };
        std::thread::Builder::new().stack_size(128 << 10).spawn(run).unwrap().join().unwrap();
    }
}
