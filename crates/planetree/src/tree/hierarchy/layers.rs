//! The layer bits of entries, and for each node the union of those below it.

use super::{ENTRY, Hierarchy, bytes, set_growing};
use crate::Vector;

/// Empty, and free of cost, until an entry is on less than all layers. A mask that is not stored
/// has all bits set.
#[derive(Clone, Default)]
pub struct LayerMasks {
    entries: Vec<u64>,
    nodes: Vec<u64>,
}

impl LayerMasks {
    #[inline(always)]
    pub fn in_use(&self) -> bool {
        !self.entries.is_empty()
    }

    /// The layers of an entry or node.
    #[inline(always)]
    pub fn of(&self, child: u32) -> u64 {
        let masks = if child & ENTRY != 0 { &self.entries } else { &self.nodes };
        masks.get((child & !ENTRY) as usize).copied().unwrap_or(u64::MAX)
    }

    /// Leaves the nodes as they are: the entry is not in the tree yet, or they are mended next.
    #[inline(always)]
    pub fn set_entry(&mut self, entry: u32, layers: u64) {
        if layers != self.of(entry | ENTRY) {
            set_growing(&mut self.entries, entry as usize, layers, u64::MAX);
        }
    }

    pub fn memory_bytes(&self) -> usize {
        bytes(&self.entries) + bytes(&self.nodes)
    }
}

impl<V: Vector> Hierarchy<V> {
    pub fn set_layers(&mut self, entry: u32, layers: u64) {
        self.layers.set_entry(entry, layers);
        self.mend_layers_upward(self.places[entry as usize].node());
    }

    pub(super) fn layers_below(&self, node: u32) -> u64 {
        self.places_in(node).fold(0, |union, place| union | self.layers.of(self.child(place)))
    }

    /// Call after the children of `node` changed.
    #[inline(always)]
    pub(super) fn mend_layers(&mut self, node: u32) {
        if self.layers.in_use() {
            let union = self.layers_below(node);
            set_growing(&mut self.layers.nodes, node as usize, union, u64::MAX);
        }
    }

    /// Call after an entry entered or left `node`.
    #[inline(always)]
    pub(super) fn mend_layers_upward(&mut self, node: u32) {
        if self.layers.in_use() {
            self.mend_layers_until_unchanged(node);
        }
    }

    fn mend_layers_until_unchanged(&mut self, mut node: u32) {
        loop {
            let old = self.layers.of(node);
            self.mend_layers(node);
            match self.parent(node) {
                Some(parent) if old != self.layers.of(node) => node = parent,
                _ => return,
            }
        }
    }
}
