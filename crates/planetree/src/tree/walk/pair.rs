//! Walking two trees that are in different frames against each other, nearest pairs first.

use fearless_simd::{dispatch, prelude::*};

use super::ordered::{key_after, limit_key};
use super::{Aim, Gauge};
use crate::tree::hierarchy::{Bounds, ENTRY, WIDTH, keys};
use crate::tree::parts::PartTree;
use crate::{Aabb, Vector};

/// See [`PartTree::nearest_pairs_first`].
pub struct PairWalk<'a, V: Vector, F> {
    pub trees: [&'a PartTree<V>; 2],
    pub limit: f64,
    pub aim: F,
    pub visit: &'a mut dyn FnMut([u32; 2]) -> f64,
}

/// A node or entry, and its box.
type Branch<V> = (u32, Bounds<V>);

impl<V: Vector, A: Aim<V>, F: Fn(usize, Aabb<V>, Option<u32>) -> A> PairWalk<'_, V, F> {
    pub fn run(mut self) {
        let [a, b] = self.trees.map(|it| &it.hierarchy);
        if let (Some(first), Some(second)) = (a.root, b.root) {
            let roots = [(first, a.link(first).bounds), (second, b.link(second).bounds)];
            dispatch!(a.simd, simd => self.descend(simd, roots));
        }
    }

    /// Opens the larger of the two, and tests the other against all its lanes.
    fn descend<S: Simd>(&mut self, simd: S, mut pair: [Branch<V>; 2]) {
        const LANE: u32 = WIDTH as u32 - 1;
        simd.vectorize(
            #[inline(always)]
            || {
                let size = |(child, bounds): Branch<V>| match child & ENTRY {
                    0 => bounds.area(),
                    _ => -1.0,
                };
                let opened = usize::from(size(pair[1]) > size(pair[0]));
                let (tree, (child, bounds)) = (self.trees[opened], pair[1 - opened]);
                let entry = (child & ENTRY != 0).then_some(child & !ENTRY);
                let aim = (self.aim)(1 - opened, self.trees[1 - opened].enclosing(bounds), entry);
                let gauge = aim.gauge(self.limit, tree.origin);
                let node = tree.hierarchy.node(pair[opened].0);
                let row = keys(simd, gauge.lower_bounds(simd, node));
                let mut key = row.reduce_min();
                while self.limit >= 0.0 && key <= limit_key(&gauge, self.limit, LANE) {
                    let lane = (key & LANE) as usize;
                    pair[opened] = (node.children[lane], node.lane(lane));
                    if pair[0].0 & pair[1].0 & ENTRY == 0 {
                        self.descend(simd, pair);
                    } else {
                        self.limit = (self.visit)(pair.map(|it| it.0 & !ENTRY));
                    }
                    key = key_after(row, key);
                }
            },
        );
    }
}
