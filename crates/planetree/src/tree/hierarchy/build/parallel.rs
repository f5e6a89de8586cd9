//! Building the two sides of a cut on two threads. The tree's shape is the same as on one.

use fearless_simd::Simd;

use super::{Columns, Span, Target};
use crate::tree::hierarchy::{Hierarchy, Lanes};
use crate::{Vector, threads};

/// Whether `len` of `total` boxes are worth copying to another thread: a few such pieces for each
/// thread are enough.
pub fn pays(len: usize, total: usize) -> bool {
    let threads = threads::count_for(len, 16_384);
    threads > 1 && len >= total / (2 * threads)
}

impl<V: Vector> Hierarchy<V> {
    /// Does what [`Self::divide`] on each piece in turn would do.
    pub(super) fn divide_in_parallel<S: Simd>(
        &mut self,
        simd: S,
        columns: &mut Columns,
        parent: u32,
        [first, second]: [(Span, Target); 2],
    ) {
        let mut copy = columns.copy_of::<V>(first.0, first.0.len);
        let (level, total) = (self.link(parent).level, self.len);
        // The first piece gets the first lanes, though its nodes arrive last.
        let used = self.link(parent).used;
        let held =
            Lanes::ALL.without(used).take(first.1.parts).fold(0, |held, lane| held | 1 << lane);
        self.link_mut(parent).used.0 |= held;
        let ((), (branch, top)) = rayon::join(
            || self.divide(simd, columns, second.0, parent, second.1, false),
            || {
                let mut branch = Self { len: total, ..Self::new() };
                branch.reserve_nodes(first.0.len);
                let top = branch.allocate(level);
                branch.divide(simd, &mut copy, Span { start: 0, ..first.0 }, top, first.1, false);
                (branch, top)
            },
        );
        self.link_mut(parent).used.0 &= !held;
        self.graft(parent, &branch, top);
    }

    /// Copies the subtrees below `top` in `branch` to below `parent`.
    fn graft(&mut self, parent: u32, branch: &Self, top: u32) {
        for place in branch.places_in(top) {
            let original = branch.child(place);
            let link = branch.link(original);
            let copy = self.allocate(link.level);
            self.attach(parent, copy, link.bounds);
            if link.level == 0 {
                self.nodes[copy as usize] = *branch.node(original);
                self.link_mut(copy).used = link.used;
            } else {
                self.graft(copy, branch, original);
            }
        }
    }
}
