//! Mending the top of the tree, which no single regrouping reaches.
//!
//! Boxes that all start in one place, or arrive layer by layer, leave subtrees that overlap. Now
//! and then a few are offered a better parent, and one is rebuilt together with its double.

use super::descend::HOME_LEVEL;
use super::node::insertion_cost;
use super::regroup::with_scratch;
use super::{Bounds, Hierarchy, Lanes, MIN_CHILDREN};
use crate::Vector;

/// Arrivals between inspections: the least, and the most after inspections that did not pay.
const INTERVALS: [u32; 2] = [512, 8192];

/// A double is sought below the ancestor this many levels up, so among at most 4,096 nodes.
const REACH: usize = 3;

/// Subtrees that are offered a better parent at each inspection. That costs little.
const REHOUSED: usize = 4;

/// Two nodes are doubles if their [`Bounds::likeness`] is above this.
const ALIKE: f32 = 1.06;

#[derive(Clone)]
pub struct Patrol {
    due_in: u32,
    interval: u32,
    rounds: usize,
}

impl Patrol {
    pub const NEW: Self = Self { due_in: INTERVALS[0], interval: INTERVALS[0], rounds: 0 };
}

impl<V: Vector> Hierarchy<V> {
    pub(super) fn count_toward_patrol(&mut self, arrivals: u32) {
        self.patrol.due_in = self.patrol.due_in.saturating_sub(arrivals);
        if self.patrol.due_in == 0 {
            match self.inspect() {
                Some(true) => self.patrol.interval = INTERVALS[0],
                Some(false) => self.patrol.interval = (self.patrol.interval * 2).min(INTERVALS[1]),
                None => {}
            }
            self.patrol.due_in = self.patrol.interval;
        }
    }

    /// If the next subtree has a double, parts the two and says whether that paid.
    fn inspect(&mut self) -> Option<bool> {
        self.patrol.rounds = self.patrol.rounds.wrapping_add(1);
        for other in 0..REHOUSED {
            let draw = self.patrol.rounds.wrapping_mul(REHOUSED).wrapping_add(other);
            self.rehouse(self.child(self.sample(draw, HOME_LEVEL + 1)?));
        }
        let node = self.child(self.sample(self.patrol.rounds, HOME_LEVEL + 1)?);
        let ancestors = std::iter::successors(self.parent(node), |&node| self.parent(node));
        let top = ancestors.take(REACH).last()?;
        let (double, _) = self.most_alike(top, node).filter(|&(_, likeness)| likeness > ALIKE)?;

        let parents = [self.parent(node)?, self.parent(double)?];
        let area = |tree: &Self, nodes: [u32; 2]| {
            tree.region(nodes[0]).area() + tree.region(nodes[1]).area()
        };
        let before = area(self, [node, double]);
        let mut halves = with_scratch::<V, _>(|columns| {
            self.dissolve(node, columns);
            self.dissolve(double, columns);
            self.build_two(HOME_LEVEL, columns)
        });
        let cost = |[first, second]: [u32; 2]| {
            self.cost_of_adding(parents[0], self.region(first))
                + self.cost_of_adding(parents[1], self.region(second))
        };
        if cost([halves[1], halves[0]]) < cost(halves) {
            halves.reverse();
        }
        for (parent, half) in parents.into_iter().zip(halves) {
            self.attach(parent, half, self.link(half).bounds);
        }
        parents.into_iter().for_each(|parent| self.refit_upward(parent));
        Some(area(self, halves) < before * 0.95)
    }

    /// Moves `node` to a sibling of its parent, if that adds less area than leaving takes away.
    fn rehouse(&mut self, node: u32) -> Option<()> {
        let (parent, home) = (self.parent(node)?, self.region(node));
        let children = |tree: &Self, node| {
            let children = tree.node(node).children;
            tree.link(node).used.map(move |lane| children[lane])
        };
        let others = children(self, parent).filter(|&child| child != node);
        let rest = others.fold(Bounds::empty(), |all, child| all.union(self.region(child)));
        let cost = |region: Bounds<V>| insertion_cost(region.area(), region.union(home).area(), 0);
        let has_room = |&uncle: &u32| uncle != parent && self.link(uncle).used != Lanes::ALL;
        let uncles = children(self, self.parent(parent)?).filter(has_room);
        let (uncle, least) = uncles
            .map(|uncle| (uncle, cost(self.region(uncle))))
            .min_by(|a, b| a.1.total_cmp(&b.1))?;
        if least < cost(rest) && self.link(parent).used.len() > MIN_CHILDREN {
            self.take(self.link(node).parent);
            self.attach(uncle, node, self.link(node).bounds);
            self.refit_upward(parent);
            self.refit_upward(uncle);
        }
        Some(())
    }

    /// The node below `top` whose home is most like that of `node`, and how like.
    fn most_alike(&self, top: u32, node: u32) -> Option<(u32, f32)> {
        let home = self.region(node);
        let near = self
            .places_in(top)
            .filter(|&place| self.bounds(place).overlaps(home.grown_by(home, 0.5)));
        let candidates =
            near.map(|place| self.child(place)).filter_map(|child| match self.link(child).level {
                HOME_LEVEL => {
                    (child != node).then(|| (child, Bounds::likeness(self.region(child), home)))
                }
                _ => self.most_alike(child, node),
            });
        candidates.max_by(|a, b| a.1.total_cmp(&b.1))
    }
}
