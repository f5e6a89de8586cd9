//! Building subtrees from the top down, for a whole tree and for regrouping alike.

mod columns;
mod cut;
#[cfg(feature = "rayon")]
mod parallel;

use fearless_simd::{Simd, dispatch};

pub use columns::Columns;

use super::{ENTRY, Hierarchy, Lanes, MAX_HEIGHT, MIN_CHILDREN, Place, WIDTH};
use crate::Vector;
use columns::Span;

/// How many nodes to make, and of which level.
#[derive(Clone, Copy)]
pub struct Target {
    pub level: u8,
    pub parts: usize,
}

/// The entries below a node of each level, for the given children in a leaf and in other nodes.
const fn loads(leaf: usize, inner: usize) -> [usize; MAX_HEIGHT] {
    let mut loads = [leaf; MAX_HEIGHT];
    let mut level = 1;
    while level < MAX_HEIGHT {
        loads[level] = loads[level - 1].saturating_mul(inner);
        level += 1;
    }
    loads
}

#[inline(always)]
fn fewest_load(level: u8) -> usize {
    (const { loads(MIN_CHILDREN, MIN_CHILDREN) })[usize::from(level)]
}

/// The load that the builder aims at. It leaves the cuts some choice, and later inserts some room.
#[inline(always)]
pub fn comfortable_load(level: u8) -> usize {
    (const { loads(14, 13) })[usize::from(level)]
}

/// The load that the builder goes past only if it must.
#[inline(always)]
fn most_load(level: u8) -> usize {
    (const { loads(WIDTH, WIDTH - 1) })[usize::from(level)]
}

impl<V: Vector> Hierarchy<V> {
    /// Builds the tree anew from the entries it has.
    pub fn rebuild(&mut self, columns: &mut Columns) {
        self.collect(columns, 0);
        self.build(columns, self.places.len());
    }

    /// Fills `columns` with the entries, and leaves room for `more`.
    pub fn collect(&self, columns: &mut Columns, more: usize) {
        columns.reset::<V>(self.len + more);
        if let Some(root) = self.root {
            self.collect_below(root, columns);
        }
    }

    pub(super) fn collect_below(&self, node: u32, columns: &mut Columns) {
        let link = self.link(node);
        if link.level == 0 {
            dispatch!(self.simd, simd => columns.push_lanes(simd, self.node(node), link.used));
        } else {
            self.places_in(node).for_each(|place| self.collect_below(self.child(place), columns));
        }
    }

    /// Replaces the tree by one of the entries in `columns`, whose indices are below `entries`.
    pub fn build(&mut self, columns: &mut Columns, entries: usize) {
        self.clear_nodes();
        self.places.reserve_exact(entries.saturating_sub(self.places.len()));
        self.places.resize(entries.max(self.places.len()), Place::NONE);
        self.len = columns.len();
        if self.len == 0 {
            return;
        }
        self.reserve_nodes(self.len);
        let span = Span { start: 0, len: columns.len() };
        let level = (0..).find(|&level| span.len <= most_load(level)).unwrap_or_default();
        let root = dispatch!(self.simd, simd => self.make_node(simd, columns, span, level, 2));
        self.connect(root);
        self.root = Some(root);
    }

    fn reserve_nodes(&mut self, entries: usize) {
        let nodes = entries / 12 + 2;
        self.nodes.reserve_exact(nodes);
        self.links.reserve_exact(nodes);
    }

    /// Builds new children of `parent` from `columns`, and returns their lanes.
    pub(super) fn build_into(
        &mut self,
        parent: u32,
        target: Target,
        columns: &mut Columns,
    ) -> Lanes {
        let before = self.link(parent).used;
        let span = Span { start: 0, len: columns.len() };
        dispatch!(self.simd, simd => self.divide(simd, columns, span, parent, target, false));
        let lanes = self.link(parent).used.without(before);
        for lane in lanes {
            self.connect(self.child(Place::new(parent, lane)));
        }
        lanes
    }

    /// Builds two nodes that have no parent.
    pub(super) fn build_two(&mut self, level: u8, columns: &mut Columns) -> [u32; 2] {
        let holder = self.allocate(level + 1);
        self.build_into(holder, Target { level, parts: 2 }, columns);
        self.release(holder);
        [0, 1].map(|lane| self.node(holder).children[lane])
    }

    /// Makes a node, without a parent, of the boxes in `span`.
    #[inline(always)]
    fn make_node<S: Simd>(
        &mut self,
        simd: S,
        columns: &mut Columns,
        span: Span,
        level: u8,
        fewest_children: usize,
    ) -> u32 {
        let node = self.allocate(level);
        if level == 0 {
            self.link_mut(node).used = Lanes::first(span.len);
            columns.write_leaf(simd, span, &mut self.nodes[node as usize]);
        } else {
            let parts =
                span.len.div_ceil(comfortable_load(level - 1)).clamp(fewest_children, WIDTH);
            self.divide(simd, columns, span, node, Target { level: level - 1, parts }, true);
        }
        self.link_mut(node).bounds = self.node(node).bounds(simd);
        node
    }

    /// Cuts `span` in two until each piece is one child of `parent`.
    fn divide<S: Simd>(
        &mut self,
        simd: S,
        columns: &mut Columns,
        span: Span,
        parent: u32,
        target: Target,
        first_cut: bool,
    ) {
        simd.vectorize(
            #[inline(always)]
            || {
                if target.parts == 1 {
                    let child = self.make_node(simd, columns, span, target.level, MIN_CHILDREN);
                    return self.put(parent, child, self.link(child).bounds);
                }
                let cut = cut::choose::<S, V>(simd, columns, span, target, first_cut);
                let [lower, upper] = columns.partition::<S, V>(simd, span, cut.pivot, cut.below);
                let lower = (lower, Target { parts: cut.parts, ..target });
                let upper = (upper, Target { parts: target.parts - cut.parts, ..target });
                // The span on top of the stack must go first.
                let pieces =
                    if lower.0.start > upper.0.start { [lower, upper] } else { [upper, lower] };
                #[cfg(feature = "rayon")]
                if parallel::pays(pieces[0].0.len, self.len) {
                    return self.divide_in_parallel(simd, columns, parent, pieces);
                }
                for (span, target) in pieces {
                    self.divide(simd, columns, span, parent, target, false);
                }
            },
        );
    }

    /// Tells the entries of a new subtree where they are, and its nodes their layers.
    fn connect(&mut self, node: u32) {
        let link = self.link(node);
        if link.level == 0 {
            // A new leaf uses its first lanes.
            let entries = &self.nodes[node as usize].children[..link.used.len()];
            for (lane, &entry) in entries.iter().enumerate() {
                self.places[(entry & !ENTRY) as usize] = Place::new(node, lane);
            }
        } else {
            self.places_in(node).for_each(|place| self.connect(self.child(place)));
        }
        self.summarise(node);
    }
}
