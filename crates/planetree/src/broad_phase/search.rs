//! Finding the candidate pairs of some entries in the tree.

use super::candidates::Candidates;
use super::reach::Overlap;
use super::roster::{AWAKE, DIRTY, Roster, WAKING};
use crate::threads::Share;
use crate::tree::hierarchy::{ENTRY, Hierarchy, Place};
use crate::tree::index::Index;
use crate::tree::walk::{HalfSpaceProbe, Join, Walk};
use crate::{HalfSpace, Vector};

/// A half-space, and its candidate pairs with boxes.
#[derive(Clone)]
pub struct Wall<V> {
    pub entry: u32,
    pub half_space: HalfSpace<V>,
    pub candidates: Candidates,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// All pairs of the dirty entries. Those that touch have begun.
    Refresh,
    /// The pairs of the waking entries with sleepers. Those that touch already did at the last step.
    Wake,
}

pub struct Search<'a, V: Vector> {
    pub purpose: Purpose,
    /// Those of the dirty or waking boxes, or `None` to go over the whole tree.
    pub places: Option<&'a [Place]>,
    pub index: &'a Index<V>,
    pub overlap: Overlap<'a, V>,
    pub roster: &'a Roster,
}

/// The places of those `entries` that are boxes and have not been removed, unless one pass over the
/// whole tree is cheaper than a descent for each.
pub fn starting_places<'a, V: Vector>(
    hierarchy: &Hierarchy<V>,
    entries: &[u32],
    places: &'a mut Vec<Place>,
) -> Option<&'a [Place]> {
    if entries.len() * 4 > hierarchy.len {
        return None;
    }
    let found = entries.iter().filter_map(|&entry| hierarchy.places.get(entry as usize));
    places.clear();
    places.extend(found.filter(|&&place| place != Place::NONE));
    // In a tree that outgrows the cache, neighbours should follow each other.
    if hierarchy.len > 16_384 {
        places.sort_unstable_by_key(|place| place.0);
    }
    Some(places)
}

impl<V: Vector> Search<'_, V> {
    /// The flag that the entries have, and the flag that their partners must not have.
    #[inline(always)]
    fn flags(&self) -> (u8, u8) {
        match self.purpose {
            Purpose::Refresh => (DIRTY, 0),
            Purpose::Wake => (WAKING, AWAKE),
        }
    }

    pub fn among_boxes(&self, share: Share, candidates: &mut Candidates) {
        let (hierarchy, overlap) = (&self.index.hierarchy, self.overlap);
        let (scope, sweeping) = (self.index.scope(None), self.places.is_none());
        let mut report = |firsts: &[Place], seconds: &[Place]| {
            let (nodes, roster, (sought, shunned)) =
                (&hierarchy.nodes[..], self.roster, self.flags());
            let entry = |place: Place| nodes[place.node() as usize].children[place.lane()] & !ENTRY;
            let pairs = firsts.iter().zip(seconds).map(
                #[inline(always)]
                |(&a, &b)| {
                    let (a, b) = (entry(a), entry(b));
                    // Descents find a pair of two sought entries twice, and each entry with itself.
                    let first_find = sweeping | (a < b) | !roster.has(b, sought);
                    ((a, b), first_find & roster.may_pair(a, b, sought, shunned))
                },
            );
            candidates.add(
                pairs,
                self.purpose == Purpose::Refresh,
                #[inline(always)]
                |a, b| overlap.between(a, b),
            );
            true
        };
        match self.places {
            None => Join::within(scope, share, &mut report),
            Some(places) => {
                let ours = places[share.range(places.len())].iter().copied();
                Join::against([scope; 2], 0, ours, &mut report);
            }
        }
    }

    pub fn with_wall(&self, wall: &mut Wall<V>) {
        let Wall { entry: wall_entry, half_space, ref mut candidates } = *wall;
        let (sought, shunned) = self.flags();
        let mut add = |entry| {
            let pair =
                [((wall_entry, entry), self.roster.may_pair(wall_entry, entry, sought, shunned))];
            let touch = |_, entry| half_space.overlaps(self.index.boxes[entry as usize]);
            candidates.add(pair.into_iter(), self.purpose == Purpose::Refresh, touch);
        };
        if self.roster.has(wall_entry, shunned) {
            return;
        }
        if let Some(places) = self.places.filter(|_| !self.roster.has(wall_entry, sought)) {
            let hierarchy = &self.index.hierarchy;
            for &place in places {
                if half_space.overlaps(self.index.enclosing(hierarchy.bounds(place))) {
                    add(hierarchy.entry(place));
                }
            }
        } else {
            let probe = HalfSpaceProbe::new(half_space, self.index.origin);
            let mut walk = Walk::new(self.index.scope(None), probe, ());
            while let Some((entry, _)) = walk.next() {
                add(entry);
            }
        }
    }
}
