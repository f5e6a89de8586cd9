//! Moving boxes, one at a time or in a batch.

use super::margin::{ASLEEP, Forecast, Track};
use super::reach::Reach;
use super::tracker::Tracker;
use crate::threads::{self, Lists};
use crate::tree::hierarchy::{Bounds, MoveBuffers, Place};
use crate::tree::index::Index;
use crate::{Aabb, Vector};

/// Smaller batches are made one by one.
const LEAST_BATCH: usize = 8;

/// Memory for a batch of moves.
pub struct Batch<V> {
    /// The moves. They are in two lists, as a thread reads all entries but only its own boxes.
    entries: Vec<u32>,
    boxes: Vec<Aabb<V>>,
    /// The entries that left their lanes.
    escaped: Lists,
    buffers: MoveBuffers,
}

impl<V> Default for Batch<V> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            boxes: Vec::new(),
            escaped: Lists::default(),
            buffers: MoveBuffers::default(),
        }
    }
}

impl<V> Batch<V> {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.entries.clear();
        self.boxes.clear();
    }

    #[inline(always)]
    pub fn push(&mut self, entry: u32, aabb: Aabb<V>) {
        self.entries.push(entry);
        self.boxes.push(aabb);
    }
}

/// All that a move writes, for the entries from `first` on.
struct Range<'a, V: Vector> {
    first: usize,
    boxes: &'a mut [Aabb<V>],
    rounded: &'a mut [Reach<V>],
    tracks: &'a mut [Track<V>],
}

impl<V: Vector> Range<'_, V> {
    /// Moves a box that is awake, if it is in the range. Says whether it got a new lane.
    #[inline(always)]
    fn set(&mut self, forecast: &Forecast<'_, V>, entry: u32, aabb: &Aabb<V>) -> bool {
        let at = (entry as usize).wrapping_sub(self.first);
        let Some(track) = self.tracks.get_mut(at) else { return false };
        let new = Reach::from(Bounds::rounded(*aabb, forecast.origin));
        let escapes = !track.suits(&new);
        if escapes {
            *track = forecast.track(entry, self.rounded[at].bounds(), new.bounds());
        }
        (self.boxes[at], self.rounded[at], track.moved_at) = (*aabb, new, forecast.now);
        escapes
    }
}

impl<V: Vector> Tracker<V> {
    #[inline(always)]
    fn open<'a>(&'a mut self, index: &'a mut Index<V>) -> (Range<'a, V>, Forecast<'a, V>) {
        let Index { hierarchy, origin, boxes, .. } = index;
        let forecast =
            Forecast { hierarchy, origin: *origin, now: self.now, most_move: self.most_moved };
        (Range { first: 0, boxes, rounded: &mut self.rounded, tracks: &mut self.tracks }, forecast)
    }

    #[inline(always)]
    pub fn move_box(&mut self, index: &mut Index<V>, entry: u32, aabb: Aabb<V>) {
        if self.tracks[entry as usize].moved_at == ASLEEP {
            self.wake(index, [entry].into_iter());
        }
        self.moves += 1;
        let (mut range, forecast) = self.open(index);
        if range.set(&forecast, entry, &aabb) {
            self.move_lane(index, entry);
        }
    }

    #[inline(never)]
    fn move_lane(&mut self, index: &mut Index<V>, entry: u32) {
        self.roster.mark_dirty(entry);
        index.hierarchy.update(entry, self.tracks[entry as usize].lane.bounds());
        self.review_origin(index, 1);
    }

    #[inline(always)]
    pub fn move_boxes(&mut self, index: &mut Index<V>, batch: &mut Batch<V>, all_awake: bool) {
        if batch.entries.len() < LEAST_BATCH {
            let moves = batch.entries.iter().zip(&batch.boxes);
            return moves.for_each(|(&entry, &aabb)| self.move_box(index, entry, aabb));
        }
        if !all_awake {
            self.wake(index, batch.entries.iter().copied());
        }
        self.move_awake(index, batch);
    }

    #[inline(never)]
    fn move_awake(&mut self, index: &mut Index<V>, batch: &mut Batch<V>) {
        let Batch { entries, boxes: new_boxes, escaped, buffers } = batch;
        self.moves += entries.len();
        let (Range { boxes, rounded, tracks, .. }, forecast) = self.open(index);
        let (threads, all) =
            (threads::count_for(entries.len(), 16_384), (tracks, (boxes, rounded)));
        let escaped = escaped.fill(threads, all, |first, (tracks, (boxes, rounded)), escaped| {
            let mut range = Range { first, boxes, rounded, tracks };
            for (entry, aabb) in entries.iter().zip(&*new_boxes) {
                if range.set(&forecast, *entry, aabb) {
                    escaped.push(*entry);
                }
            }
        });
        if escaped.is_empty() {
            return;
        }
        escaped.iter().for_each(|&entry| self.roster.mark_dirty(entry));
        let (hierarchy, tracks) = (&mut index.hierarchy, &self.tracks);
        if hierarchy.hastens_to_rebuild(escaped.len()) {
            // Reading the lanes in order is quicker than writing them to the old tree first.
            buffers.columns.reset::<V>(hierarchy.len);
            for ((entry, &place), track) in (0..).zip(&hierarchy.places).zip(tracks) {
                if place != Place::NONE {
                    buffers.columns.push(entry, track.lane.bounds());
                }
            }
            hierarchy.build(&mut buffers.columns, hierarchy.places.len());
        } else {
            let lane_of = |&entry: &u32| (entry, tracks[entry as usize].lane.bounds());
            hierarchy.update_many(escaped, lane_of, entries.len(), buffers);
        }
        self.review_origin(index, escaped.len());
    }
}
