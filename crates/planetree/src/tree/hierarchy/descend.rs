//! Choosing the leaf for a box.
//!
//! Low in the tree a box goes to the child whose bounds it enlarges least. High up that fails: a
//! child swollen by one giant holds any box without growing, so it would collect boxes from
//! everywhere, and stay swollen after the giant has gone. There a box goes by its centre, and each
//! node has a home: a box around the centres below it.

use fearless_simd::prelude::*;

use super::node::insertion_cost;
use super::{Bounds, Hierarchy, Lanes, WIDTH, set_growing};
use crate::Vector;

/// Nodes of this level and above have homes.
pub const HOME_LEVEL: u8 = 2;

impl<V: Vector> Hierarchy<V> {
    /// Goes down from `node` to the best leaf for `bounds`, and widens the homes on the way.
    #[inline(always)]
    pub(super) fn descend<S: Simd>(&mut self, simd: S, mut node: u32, bounds: Bounds<V>) -> u32 {
        let mut level = self.link(node).level;
        if level >= HOME_LEVEL {
            (node, level) = (self.go_home(simd, node, bounds.centre()), HOME_LEVEL);
        }
        for level in (0..level).rev() {
            let lane = self.node(node).insertion_keys(simd, bounds, level).reduce_min();
            node = self.node(node).children[lane as usize % WIDTH];
        }
        node
    }

    /// The node of [`HOME_LEVEL`] below `top` for a box with this centre.
    #[inline(always)]
    fn go_home<S: Simd>(&mut self, simd: S, top: u32, centre: Bounds<V>) -> u32 {
        if let Some(found) = self.obvious_home(simd, top, centre) {
            return found;
        }
        let is_low = self.link(top).level == HOME_LEVEL;
        let found = if is_low { top } else { self.nearest_home(top, centre) };
        let mut node = Some(found);
        while let Some(host) = node.filter(|&host| !self.home(host).contains(centre)) {
            self.homes[host as usize] = self.home(host).union(centre);
            node = self.parent(host);
        }
        found
    }

    /// The usual case: on each level a home holds the centre. Only children whose bounds hold it
    /// need be asked.
    #[inline(always)]
    fn obvious_home<S: Simd>(&self, simd: S, mut node: u32, centre: Bounds<V>) -> Option<u32> {
        for _ in HOME_LEVEL..self.link(node).level {
            let [lower, upper] = self.node(node).overlapping(simd, centre);
            let lanes = Lanes((lower | upper << 8) as u16);
            let least = lanes
                .map(
                    #[inline(always)]
                    |lane| self.home_key(node, lane, centre),
                )
                .min()?;
            node = self.node(node).children[least as usize % WIDTH];
        }
        self.home(node).contains(centre).then_some(node)
    }

    /// Orders the children of `node` as homes for `centre`. The lane is in the lowest bits.
    #[inline(always)]
    fn home_key(&self, node: u32, lane: usize, centre: Bounds<V>) -> u32 {
        let remoteness = self.home(self.node(node).children[lane]).remoteness(centre);
        remoteness.to_bits() & 0x7fff_fff0 | lane as u32
    }

    /// Looks below the two likeliest children of each node, so the search has a bound.
    fn nearest_home(&self, node: u32, centre: Bounds<V>) -> u32 {
        let (link, children) = (self.link(node), &self.node(node).children);
        let cost = |child: u32| self.home(child).remoteness(centre);
        let (mut least, mut second) = (u32::MAX, u32::MAX);
        for lane in link.used {
            let key = self.home_key(node, lane, centre);
            (least, second) = (least.min(key), second.min(least.max(key)));
        }
        let [best, rival] = [least, second].map(|key| children[key as usize % WIDTH]);
        if link.level == HOME_LEVEL + 1 {
            return best;
        }
        // Homes above the lowest are unions, and may hold the centre where none of their parts do.
        let found = self.nearest_home(best, centre);
        if second == u32::MAX || self.home(found).contains(centre) || cost(rival) >= cost(found) {
            return found;
        }
        let other = self.nearest_home(rival, centre);
        if cost(other) < cost(found) { other } else { found }
    }

    /// The nearest ancestor of `leaf` from which `bounds` can be inserted as well as from the root.
    #[inline(always)]
    pub(super) fn ancestor_for(&self, leaf: u32, bounds: Bounds<V>) -> Option<u32> {
        let parent = self.parent(leaf)?;
        let Some(node) = self.parent(parent) else { return Some(parent) };
        let centre = bounds.centre();
        if self.home(node).contains(centre) {
            return Some(if self.link(parent).bounds.contains(bounds) { parent } else { node });
        }
        None
    }

    #[inline(always)]
    pub(super) fn cost_of_adding(&self, node: u32, bounds: Bounds<V>) -> f32 {
        let level = self.link(node).level;
        let (region, added) =
            (self.region(node), if level < HOME_LEVEL { bounds } else { bounds.centre() });
        insertion_cost(region.area(), region.union(added).area(), level)
    }

    #[inline(always)]
    fn home(&self, node: u32) -> Bounds<V> {
        self.homes[node as usize]
    }

    /// What decides which boxes go to `node`: its home if it has one, else its bounds.
    #[inline(always)]
    pub(super) fn region(&self, node: u32) -> Bounds<V> {
        let link = self.link(node);
        if link.level < HOME_LEVEL { link.bounds } else { self.home(node) }
    }

    /// Works out a home anew. The centres of the leaves stand in for those of their entries.
    #[inline(never)]
    pub(super) fn find_home(&mut self, node: u32) {
        let mut home = Bounds::empty();
        for child in self.places_in(node).map(|place| self.child(place)) {
            home = match self.link(child).level < HOME_LEVEL {
                true => self
                    .places_in(child)
                    .fold(home, |home, leaf| home.union(self.bounds(leaf).centre())),
                false => home.union(self.home(child)),
            };
        }
        set_growing(&mut self.homes, node as usize, home, home);
    }
}
