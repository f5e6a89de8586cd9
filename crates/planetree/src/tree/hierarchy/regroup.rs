//! Rebuilding small subtrees, so that an edited tree stays as good as a new one.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use super::build::{Target, comfortable_load};
use super::{Columns, Hierarchy, Place, WIDTH};
use crate::Vector;

/// Nodes of these levels are rebuilt from their entries, of which they have at most 4,096.
pub const REGROUP_LEVELS: RangeInclusive<u8> = 1..=2;

/// The most entries that one regrouping handles: those of two siblings.
const MOST_REGROUPED: usize = 2 * WIDTH.pow(*REGROUP_LEVELS.end() as u32 + 1);

/// Arrivals in a leaf that make one step of wear in the nodes above it.
const TURN: u8 = 16;

/// The wear at which a node of each of the [`REGROUP_LEVELS`] is rebuilt.
const WEAR_LIMITS: [u8; 2] = [32, 250];

/// The steps of wear for a leaf that ran low: regrouping fills the nodes of a thinned-out tree.
pub const REFILL_WEAR: u8 = 3;

thread_local! {
    /// Shared by all trees, so that a small tree does not carry it and an edit does not allocate.
    static SCRATCH: RefCell<Columns> = const { RefCell::new(Columns::new()) };
}

pub fn with_scratch<V: Vector, R>(work: impl FnOnce(&mut Columns) -> R) -> R {
    let mut work = Some(work);
    let mut run = |columns: &mut Columns| {
        columns.reset::<V>(MOST_REGROUPED);
        work.take().expect("it runs once")(columns)
    };
    // A tree may be edited by a destructor that runs after the scratch's own.
    let result = SCRATCH.try_with(|scratch| run(&mut scratch.borrow_mut()));
    result.unwrap_or_else(|_| run(&mut Columns::new()))
}

impl<V: Vector> Hierarchy<V> {
    /// Counts an arrival in `leaf`.
    #[inline(always)]
    pub(super) fn add_wear(&mut self, leaf: u32) {
        let link = self.link_mut(leaf);
        link.wear += 1;
        if link.wear == TURN {
            link.wear = 0;
            self.carry_wear(leaf, 1);
        }
    }

    #[inline(never)]
    pub(super) fn carry_wear(&mut self, leaf: u32, steps: u8) {
        let (mut worn, mut node) = (None, leaf);
        for limit in WEAR_LIMITS {
            let Some(parent) = self.parent(node) else { break };
            node = parent;
            let wear = &mut self.link_mut(node).wear;
            *wear = wear.saturating_add(steps);
            if *wear >= limit {
                worn = Some(node);
            }
        }
        if let Some(node) = worn {
            self.regroup_worn(node);
        }
        self.count_toward_patrol(TURN.into());
    }

    fn regroup_worn(&mut self, node: u32) {
        with_scratch::<V, _>(|columns| {
            let Some(parent) = self.parent(node) else { return self.rebuild(columns) };
            let level = self.link(node).level;
            self.dissolve(node, columns);
            self.build_into(parent, Target { level, parts: 1 }, columns);
            self.refit_upward(parent);
        });
    }

    /// Rebuilds a full node, whose parent is not full, as two nodes; or as one, which is then
    /// returned twice, if its children were so empty that this leaves room.
    pub(super) fn regroup_full(&mut self, node: u32) -> [u32; 2] {
        let (parent, level) = (self.link(node).parent.node(), self.link(node).level);
        let halves = with_scratch::<V, _>(|columns| {
            self.dissolve(node, columns);
            let parts = if columns.len() * 4 <= comfortable_load(level) * 3 { 1 } else { 2 };
            let mut lanes = self.build_into(parent, Target { level, parts }, columns);
            let first = lanes.next().unwrap_or_default();
            [first, lanes.next().unwrap_or(first)].map(|lane| self.child(Place::new(parent, lane)))
        });
        self.lower_root();
        halves
    }

    /// Takes `node` from its parent, frees it and all nodes below, and collects their entries.
    pub(super) fn dissolve(&mut self, node: u32, columns: &mut Columns) {
        if self.parent(node).is_some() {
            self.take(self.link(node).parent);
        }
        self.collect_below(node, columns);
        self.release_all(node);
    }

    fn release_all(&mut self, node: u32) {
        if self.link(node).level > 0 {
            self.places_in(node).for_each(|place| self.release_all(self.child(place)));
        }
        self.release(node);
    }
}
