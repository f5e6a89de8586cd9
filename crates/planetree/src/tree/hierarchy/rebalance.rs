//! Keeping every node between 4 and 16 children: rotate into a sibling, split or merge.
//!
//! None of these changes the set of boxes below the parent, so nothing above it needs a refit.

use fearless_simd::{dispatch, f32x16, prelude::*};

use super::node::{keys, least, lowest};
use super::regroup::{REFILL_WEAR, REGROUP_LEVELS};
use super::{Bounds, Hierarchy, Lanes, MIN_CHILDREN, Node, Place, WIDTH};
use crate::Vector;

/// A rotation into a sibling may add this share to the area of the two.
const ROTATION_SLACK: f32 = 1.05;

impl<V: Vector> Hierarchy<V> {
    /// Takes one step toward a free lane for `incoming`, whose best leaf is full.
    ///
    /// Returns a node that is not full, to descend from again. If another step is needed it will
    /// therefore be at a lower level, so an insertion takes at most one step a level.
    #[inline(never)]
    pub(super) fn make_room(&mut self, leaf: u32, incoming: Bounds<V>) -> u32 {
        dispatch!(self.simd, simd => self.make_room_with(simd, leaf, incoming))
    }

    #[inline(always)]
    fn make_room_with<S: Simd>(&mut self, simd: S, leaf: u32, incoming: Bounds<V>) -> u32 {
        if self.rotate_away_from(simd, leaf, incoming) {
            return leaf;
        }
        let mut node = leaf;
        while let Some(parent) = self.parent(node)
            && self.link(parent).used == Lanes::ALL
        {
            node = parent;
        }
        let parent = self.parent(node).unwrap_or_else(|| self.raise_root(node));
        let halves = if REGROUP_LEVELS.contains(&self.link(node).level) {
            self.regroup_full(node)
        } else {
            [node, self.split(simd, parent, node)]
        };
        let [first, second] = halves.map(|half| self.cost_of_adding(half, incoming));
        halves[usize::from(second < first)]
    }

    /// Where boxes arrive at an edge, as in a row, hands the far children of a full node to the
    /// sibling behind it. Splitting would leave a trail of half-empty nodes.
    #[inline(always)]
    fn rotate_away_from<S: Simd>(&mut self, simd: S, node: u32, incoming: Bounds<V>) -> bool {
        let link = *self.link(node);
        if link.parent == Place::NONE || link.bounds.penetrates(incoming) {
            return false;
        }
        let sibling = self.best_sibling(simd, node);
        let room = WIDTH - self.link(sibling).used.len();
        if room < MIN_CHILDREN {
            return false;
        }
        let target = self.link(sibling).bounds;
        let leaving = self.nearest_lanes(simd, node, target, room);
        let left = self.node(node).only(simd, link.used.without(leaving)).bounds(simd);
        let joined = self.node(node).only(simd, leaving).bounds(simd).union(target);
        let pays =
            left.area() + joined.area() <= (link.bounds.area() + target.area()) * ROTATION_SLACK;
        if pays {
            self.rotate(simd, node, sibling, leaving);
        }
        pays
    }

    /// Moves part of a full node into a new sibling, which it returns.
    #[inline(always)]
    fn split<S: Simd>(&mut self, simd: S, parent: u32, node: u32) -> u32 {
        let (whole, level) = (*self.node(node), self.link(node).level);
        let leaving = choose_split(simd, &whole, self.link(node).bounds);
        let sibling = self.allocate(level);
        self.assign(simd, sibling, &whole, leaving);
        for lane in leaving {
            self.point_back(whole.children[lane], Place::new(sibling, lane));
        }
        self.attach(parent, sibling, self.node(sibling).bounds(simd));
        self.assign(simd, node, &whole, Lanes::ALL.without(leaving));
        self.tighten(simd, node);
        self.summarise(node);
        self.summarise(sibling);
        sibling
    }

    /// Mends a leaf that has too few children, and then its ancestors.
    #[inline(never)]
    pub(super) fn refill(&mut self, mut node: u32) {
        let mut helping_leaf = None;
        dispatch!(self.simd, simd => {
            while let Some(parent) = self.parent(node)
                && self.link(node).used.len() < MIN_CHILDREN
            {
                let sibling = self.best_sibling(simd, node);
                helping_leaf.get_or_insert(sibling);
                let link = *self.link(node);
                if link.used.len() + self.link(sibling).used.len() < WIDTH {
                    self.rotate(simd, node, sibling, link.used);
                    self.take(link.parent);
                    self.release(node);
                } else {
                    let lanes = self.nearest_lanes(simd, sibling, link.bounds, MIN_CHILDREN);
                    self.rotate(simd, sibling, node, lanes);
                }
                node = parent;
            }
        });
        self.lower_root();
        if let Some(leaf) = helping_leaf {
            self.carry_wear(leaf, REFILL_WEAR);
        }
    }

    /// The sibling that `node` would cost least to join.
    #[inline(always)]
    fn best_sibling<S: Simd>(&self, simd: S, node: u32) -> u32 {
        let link = self.link(node);
        let parent = link.parent.node();
        let others = self.link(parent).used.without_lane(link.parent.lane());
        let lane = least(simd, self.node(parent).insertion_keys(simd, link.bounds, 0), others);
        self.node(parent).children[lane]
    }

    /// The `count` children of `node` that would enlarge `target` least.
    #[inline(always)]
    fn nearest_lanes<S: Simd>(&self, simd: S, node: u32, target: Bounds<V>, count: usize) -> Lanes {
        let keys = keys(simd, self.node(node).areas_with(simd, target));
        lowest(simd, keys, self.link(node).used, count)
    }

    /// Moves children between two siblings.
    #[inline(always)]
    fn rotate<S: Simd>(&mut self, simd: S, from: u32, to: u32, lanes: Lanes) {
        let source = *self.node(from);
        let mut grown = self.link(to).bounds;
        for lane in lanes {
            self.put(to, source.children[lane], source.lane(lane));
            grown = grown.union(source.lane(lane));
        }
        self.set_bounds(to, grown);
        self.assign(simd, from, &source, self.link(from).used.without(lanes));
        self.tighten(simd, from);
        self.summarise(from);
        self.summarise(to);
    }

    /// Puts a new root, with one child for now, above the old one.
    #[cold]
    fn raise_root(&mut self, old: u32) -> u32 {
        let link = *self.link(old);
        let root = self.allocate(link.level + 1);
        self.put(root, old, link.bounds);
        self.link_mut(root).bounds = link.bounds;
        self.summarise(root);
        *self.root.insert(root)
    }

    /// Drops a root that is empty, or has only one node below it.
    pub(super) fn lower_root(&mut self) {
        let Some(root) = self.root else { return };
        let Some(place) = self.places_in(root).next() else {
            self.release(root);
            self.root = None;
            return;
        };
        if self.link(root).level > 0 && self.link(root).used.len() == 1 {
            let child = self.child(place);
            self.link_mut(child).parent = Place::NONE;
            self.release(root);
            self.root = Some(child);
        }
    }
}

/// The lanes that leave a full node: half of them, along the axis on which their centres spread
/// most, or the few largest if those are what makes the node large.
#[inline(always)]
fn choose_split<S: Simd, V: Vector>(simd: S, node: &Node<V>, bounds: Bounds<V>) -> Lanes {
    let (mut widest, mut offsets) = (-1.0, f32x16::splat(simd, 0.0));
    for axis in 0..V::DIM {
        let centres = node.min(simd, axis) + node.max(simd, axis);
        let low = centres.reduce_min();
        let spread = centres.reduce_max() - low;
        if spread > widest {
            (widest, offsets) = (spread, centres - low);
        }
    }
    let by_position = lowest(simd, keys(simd, offsets), Lanes::ALL, WIDTH / 2);
    let areas = node.areas(simd);
    if areas.simd_le(bounds.area() * 0.5).all_true() {
        return by_position;
    }
    let by_size = lowest(simd, keys(simd, areas), Lanes::ALL, WIDTH - MIN_CHILDREN);
    let size_wins = split_cost(simd, node, by_size) < split_cost(simd, node, by_position) * 0.9;
    if size_wins { by_size } else { by_position }
}

#[inline(always)]
fn split_cost<S: Simd, V: Vector>(simd: S, node: &Node<V>, lanes: Lanes) -> f32 {
    node.only(simd, lanes).bounds(simd).area()
        + node.only(simd, Lanes::ALL.without(lanes)).bounds(simd).area()
}
