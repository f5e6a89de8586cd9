//! Finding the candidate pairs of some entries in the tree.

use super::candidates::Candidates;
use super::margin::Track;
use super::roster::{AWAKE, DIRTY, Roster, WAKING};
use crate::threads::Share;
use crate::tree::hierarchy::{ENTRY, Place};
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
    /// The dirty or waking entries.
    pub entries: &'a [u32],
    pub index: &'a Index<V>,
    pub tracks: &'a [Track<V>],
    pub roster: &'a Roster,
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

    /// Whether one pass over the whole tree is cheaper than a descent for each entry.
    fn is_sweeping(&self) -> bool {
        self.entries.len() * 4 > self.index.hierarchy.len
    }

    /// The entries that are boxes and have not been removed.
    fn placed(&self, share: Share) -> impl Iterator<Item = (u32, Place)> {
        self.entries[share.range(self.entries.len())].iter().filter_map(|&entry| {
            let place = *self.index.hierarchy.places.get(entry as usize)?;
            (place != Place::NONE).then_some((entry, place))
        })
    }

    pub fn among_boxes(&self, share: Share, candidates: &mut Candidates) {
        let (hierarchy, boxes) = (&self.index.hierarchy, &self.index.boxes[..]);
        let (scope, sweeping) = (self.index.scope(None), self.is_sweeping());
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
            let touch = |a: u32, b: u32| boxes[a as usize].overlaps(boxes[b as usize]);
            candidates.add(pairs, self.purpose == Purpose::Refresh, touch);
            true
        };
        if sweeping {
            Join::within(scope, share, &mut report);
        } else {
            Join::against([scope; 2], 0, self.placed(share).map(|(_, place)| place), &mut report);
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
        if self.roster.has(wall_entry, sought) || self.is_sweeping() {
            let probe = HalfSpaceProbe::new(half_space, self.index.origin);
            let mut walk = Walk::new(self.index.scope(None), probe, ());
            while let Some((entry, _)) = walk.next() {
                add(entry);
            }
        } else {
            for (entry, _) in self.placed(Share::ALL) {
                if half_space.overlaps(self.index.enclosing(self.tracks[entry as usize].lane)) {
                    add(entry);
                }
            }
        }
    }
}
