//! The invariants of the hierarchy, as code.

use super::{Bounds, ENTRY, Hierarchy, MIN_CHILDREN, Place, WIDTH, max_height};
use crate::{Error, Vector};

pub fn ensure(holds: bool, invariant: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::BrokenInvariant { invariant }) }
}

impl<V: Vector> Hierarchy<V> {
    pub fn validate(&self) -> Result<(), Error> {
        let (nodes, entries) = match self.root {
            Some(root) => self.validate_below(root, Place::NONE)?,
            None => (0, 0),
        };
        let placed = self.places.iter().filter(|&&place| place != Place::NONE).count();
        ensure(entries == self.len && placed == self.len, "every entry is in one leaf")?;
        ensure(nodes == self.node_count(), "every node is in the tree or free")?;
        let all_unused = self.free_nodes.iter().all(|&node| self.link(node).used.len() == 0);
        ensure(all_unused, "a free node has no children")?;
        ensure(self.height() <= max_height(self.len), "the height is within its bound")
    }

    /// Returns the number of nodes and of entries.
    fn validate_below(&self, node: u32, parent: Place) -> Result<(usize, usize), Error> {
        let same = |a: Bounds<V>, b: Bounds<V>| a.contains(b) && b.contains(a);
        let link = self.link(node);
        ensure(link.parent == parent, "a node knows its parent")?;
        let fewest = match (parent, link.level) {
            (Place::NONE, 0) => 1,
            (Place::NONE, _) => 2,
            _ => MIN_CHILDREN,
        };
        ensure(link.used.len() >= fewest, "a node has enough children")?;
        let copied = parent == Place::NONE || same(self.bounds(parent), link.bounds);
        ensure(copied, "a node and its parent agree on its bounds")?;
        ensure(
            self.layers.of(node) == self.layers_below(node),
            "a node has its children's layers",
        )?;

        let (mut nodes, mut entries) = (1, 0);
        for lane in 0..WIDTH {
            let place = Place::new(node, lane);
            let (child, bounds) = (self.child(place), self.bounds(place));
            if link.used.without_lane(lane) == link.used {
                ensure(same(bounds, Bounds::empty()), "an unused lane is empty")?;
                continue;
            }
            ensure(link.bounds.contains(bounds), "a node contains its children")?;
            ensure((child & ENTRY != 0) == (link.level == 0), "entries are in leaves")?;
            if link.level == 0 {
                ensure(
                    self.places[self.entry(place) as usize] == place,
                    "an entry knows its leaf",
                )?;
                entries += 1;
            } else {
                ensure(self.link(child).level + 1 == link.level, "all leaves are at one depth")?;
                let below = self.validate_below(child, place)?;
                (nodes, entries) = (nodes + below.0, entries + below.1);
            }
        }
        Ok((nodes, entries))
    }
}
