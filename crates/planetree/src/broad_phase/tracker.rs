//! Following entries from step to step. It knows them by index alone: no ids or payloads.
//!
//! An entry that has not moved for a while falls asleep, and the candidates between sleepers are
//! dropped, so still boxes cost nothing. Any change to a sleeper must wake it first.

use super::candidates::Candidates;
use super::margin::{ASLEEP, Track};
use super::reach::{Overlap, Reach};
use super::roster::{AWAKE, HALF_SPACE, Roster, WAKING};
use super::search::{Purpose, Search, Wall, starting_places};
use super::{Layers, Motion};
use crate::threads::{self, Share};
use crate::tree::hierarchy::{Bounds, Place, set_growing};
use crate::tree::index::{Index, no_box};
use crate::{HalfSpace, Vector};

/// An entry falls asleep after one to two times this many steps without a move: about when
/// retesting its candidates has cost as much as finding them again will.
const DOZE_STEPS: u32 = 32;

/// When less than one in this many of those awake moves, the others fall asleep at once.
const MOSTLY_STILL: usize = 16;

/// Memory that is kept only to avoid allocating. A clone starts without it.
#[derive(Default)]
pub struct Scratch<T>(pub T);

impl<T: Default> Clone for Scratch<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[derive(Default)]
struct Buffers {
    waking: Vec<u32>,
    places: Vec<Place>,
}

#[derive(Clone)]
pub struct Tracker<V: Vector> {
    pub roster: Roster,
    pub tracks: Vec<Track<V>>,
    /// Each box about the origin of the tree, with no margin.
    pub rounded: Vec<Reach<V>>,
    /// The candidates among boxes: a list for each thread, and at least one.
    pub shards: Vec<Candidates>,
    /// Sorted by entry.
    pub walls: Vec<Wall<V>>,
    /// Counts the steps in which something happened.
    pub now: u32,
    /// Moves since the last step.
    pub moves: usize,
    /// Whether most boxes moved before the last step.
    pub most_moved: bool,
    buffers: Scratch<Buffers>,
}

impl<V: Vector> Tracker<V> {
    pub fn new() -> Self {
        Self {
            roster: Roster::default(),
            tracks: Vec::new(),
            rounded: Vec::new(),
            shards: vec![Candidates::default()],
            walls: Vec::new(),
            now: 0,
            moves: 0,
            most_moved: false,
            buffers: Scratch::default(),
        }
    }

    /// Enters a box that is in the tree, with no margin yet.
    pub fn add_box(&mut self, index: &Index<V>, entry: u32, motion: Motion, layers: Layers) {
        self.roster.enrol(entry, motion, layers);
        self.add_track(entry, Bounds::rounded(index.aabb(entry), index.origin));
    }

    fn add_track(&mut self, entry: u32, bounds: Bounds<V>) {
        let track = Track::tight(bounds, self.now);
        set_growing(&mut self.tracks, entry as usize, track, track);
        set_growing(&mut self.rounded, entry as usize, track.lane, track.lane);
    }

    /// Enters something that has no lane in the tree.
    pub fn add_unplaced(
        &mut self,
        index: &mut Index<V>,
        entry: u32,
        motion: Motion,
        layers: Layers,
    ) {
        self.roster.enrol(entry, motion, layers);
        self.add_track(entry, Bounds::empty());
        set_growing(&mut index.boxes, entry as usize, no_box(), no_box());
    }

    pub fn add_wall(
        &mut self,
        index: &mut Index<V>,
        entry: u32,
        half_space: HalfSpace<V>,
        motion: Motion,
        layers: Layers,
    ) {
        self.add_unplaced(index, entry, motion, layers);
        self.roster.flags[entry as usize] |= HALF_SPACE;
        let wall = Wall { entry, half_space, candidates: Candidates::default() };
        self.walls.insert(self.wall_position(entry), wall);
    }

    pub fn wall_position(&self, entry: u32) -> usize {
        self.walls.partition_point(|wall| wall.entry < entry)
    }

    /// Call before changing anything about an entry but its box.
    pub fn disturb(&mut self, index: &Index<V>, entry: u32) {
        self.wake(index, [entry].into_iter());
        self.tracks[entry as usize].moved_at = self.now;
        self.roster.mark_dirty(entry);
    }

    /// Call after [`Self::disturb`].
    pub fn remove_wall(&mut self, entry: u32) {
        let mut wall = self.walls.remove(self.wall_position(entry));
        wall.candidates.end_all();
        self.shards[0].take_events(&mut wall.candidates);
    }

    /// Follows the tree if it moves its origin, which takes away all margins.
    #[inline(always)]
    pub fn review_origin(&mut self, index: &mut Index<V>, edits: usize) {
        if index.review_origin(edits) {
            let entries = self.tracks.iter_mut().zip(&mut self.rounded);
            for ((track, rounded), &place) in entries.zip(&index.hierarchy.places) {
                if place != Place::NONE {
                    *track = Track::tight(index.hierarchy.bounds(place), track.moved_at);
                    *rounded = track.lane;
                }
            }
            self.roster.mark_all_dirty();
        }
    }

    /// Finds the candidates of those of `entries` that are asleep, as they were at the last step.
    #[inline(never)]
    pub fn wake(&mut self, index: &Index<V>, entries: impl Iterator<Item = u32>) {
        for entry in entries {
            if !self.roster.has(entry, AWAKE | WAKING) {
                self.roster.flags[entry as usize] |= WAKING;
                self.buffers.0.waking.push(entry);
            }
        }
        if self.buffers.0.waking.is_empty() {
            return;
        }
        self.search(index, Purpose::Wake);
        for entry in self.buffers.0.waking.drain(..) {
            self.roster.flags[entry as usize] ^= WAKING | AWAKE;
            self.roster.awake.push(entry);
            self.tracks[entry as usize].moved_at = self.now;
        }
    }

    #[inline(never)]
    fn search(&mut self, index: &Index<V>, purpose: Purpose) {
        let Buffers { waking, places } = &mut self.buffers.0;
        let entries = if purpose == Purpose::Wake { &*waking } else { &self.roster.dirty };
        let overlap = Overlap { rounded: &self.rounded, boxes: &index.boxes };
        let places = starting_places(&index.hierarchy, entries, places);
        let search = Search { purpose, places, index, overlap, roster: &self.roster };
        let threads = threads::count_for(entries.len(), 1024);
        if self.shards.len() < threads {
            self.shards.resize_with(threads, Candidates::default);
        }
        // Small searches take turns, so that the lists stay even.
        let first = if threads == self.shards.len() {
            0
        } else {
            self.now as usize % (self.shards.len() - threads + 1)
        };
        threads::for_each(threads, &mut self.shards[first..][..threads], |share, shard| {
            search.among_boxes(Share { index: share, of: threads }, shard);
        });
        threads::for_each(threads, &mut self.walls, |_, wall| search.with_wall(wall));
    }

    /// Whether a step could find anything.
    #[inline(always)]
    pub fn has_news(&self) -> bool {
        self.moves > 0 || !self.roster.dirty.is_empty()
    }

    /// Brings the candidates up to date, and leaves what began and ended in the first shard.
    #[inline(always)]
    pub fn find_changes(&mut self, index: &Index<V>) {
        // Refreshing all is simpler than most: the old pairs are known, and the new ones complete.
        if self.roster.dirty.len() * 4 > self.roster.awake.len() * 3 {
            self.roster.mark_all_dirty();
        }
        let (roster, boxes) = (&self.roster, &index.boxes[..]);
        let any_dirty = !roster.dirty.is_empty();
        let threads = threads::count_for(self.shards[0].len(), 8192);
        let overlap = Overlap { rounded: &self.rounded, boxes };
        threads::for_each(threads, &mut self.shards, |_, shard| {
            if threads > 1 && shard.len() > boxes.len() / 4 {
                overlap.fetch_all();
            }
            shard.retest(
                roster,
                #[inline(always)]
                move |a, b| overlap.between(a, b),
            );
        });
        for Wall { half_space, candidates, .. } in &mut self.walls {
            candidates.retest(roster, |_, entry| half_space.overlaps(boxes[entry as usize]));
        }
        if any_dirty {
            self.search(index, Purpose::Refresh);
        }
        let (first, others) = self.shards.split_at_mut(1);
        for other in others.iter_mut().chain(self.walls.iter_mut().map(|wall| &mut wall.candidates))
        {
            first[0].take_events(other);
        }
    }

    #[inline(always)]
    pub fn end_step(&mut self, boxes: usize) {
        self.roster.clean();
        self.most_moved = self.moves * 2 > boxes;
        if self.moves == 0 || self.moves * MOSTLY_STILL < self.roster.awake.len() {
            self.put_to_sleep(u32::from(self.moves > 0));
        } else if self.now.is_multiple_of(DOZE_STEPS) {
            self.put_to_sleep(DOZE_STEPS);
        }
        // The clock wraps before it can be taken for `ASLEEP`.
        (self.now, self.moves) = ((self.now + 1) % (1 << 31), 0);
    }

    /// Puts to sleep what has not moved in the last `steps` steps.
    #[inline(never)]
    fn put_to_sleep(&mut self, steps: u32) {
        let Roster { awake, flags, .. } = &mut self.roster;
        let before = awake.len();
        awake.retain(|&entry| {
            let moved_at = &mut self.tracks[entry as usize].moved_at;
            let stays = self.now.wrapping_sub(*moved_at) < steps;
            if !stays {
                *moved_at = ASLEEP;
                flags[entry as usize] &= !AWAKE;
            }
            stays
        });
        if awake.len() < before {
            let walls = self.walls.iter_mut().map(|wall| &mut wall.candidates);
            self.shards.iter_mut().chain(walls).for_each(|list| list.drop_asleep(&self.roster));
        }
    }
}
