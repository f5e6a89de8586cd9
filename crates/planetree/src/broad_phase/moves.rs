//! Moving boxes, one at a time or in a batch.

use super::margin::{ASLEEP, Forecast, Track};
use super::reach::Reach;
use super::tracker::Tracker;
use crate::tree::hierarchy::{Bounds, Place};
use crate::tree::index::Index;
use crate::{Aabb, Vector, threads};

/// Moves that have been checked, but not yet made.
pub struct Batch<V> {
    pub moves: Vec<(u32, Aabb<V>)>,
    /// For each thread, the entries that left their lanes.
    escaped: Vec<Vec<u32>>,
}

impl<V> Default for Batch<V> {
    fn default() -> Self {
        Self { moves: Vec::new(), escaped: Vec::new() }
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

    /// Makes `moves`, on a thread for each list of `escaped`.
    fn set_all(
        mut self,
        forecast: &Forecast<'_, V>,
        moves: &[(u32, Aabb<V>)],
        escaped: &mut [Vec<u32>],
    ) {
        if let [escaped] = escaped {
            for (entry, aabb) in moves {
                if self.set(forecast, *entry, aabb) {
                    escaped.push(*entry);
                }
            }
            return;
        }
        let middle = self.tracks.len() / escaped.len() * (escaped.len() / 2);
        let (boxes, rounded) = (self.boxes.split_at_mut(middle), self.rounded.split_at_mut(middle));
        let (tracks, first) = (self.tracks.split_at_mut(middle), self.first);
        let lower = Range { first, boxes: boxes.0, rounded: rounded.0, tracks: tracks.0 };
        let first = first + middle;
        let upper = Range { first, boxes: boxes.1, rounded: rounded.1, tracks: tracks.1 };
        let escaped = escaped.split_at_mut(escaped.len() / 2);
        threads::join(
            || lower.set_all(forecast, moves, escaped.0),
            || upper.set_all(forecast, moves, escaped.1),
        );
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

    /// The boxes must be awake.
    #[inline(always)]
    pub fn move_boxes(&mut self, index: &mut Index<V>, batch: &mut Batch<V>) {
        let count = batch.moves.len();
        self.moves += count;
        let threads = threads::count_for(count, 16_384);
        if batch.escaped.len() < threads {
            batch.escaped.resize_with(threads, Vec::new);
        }
        let (range, forecast) = self.open(index);
        range.set_all(&forecast, &batch.moves, &mut batch.escaped[..threads]);
        let Some((escaped, others)) = batch.escaped.split_first_mut() else { return };
        others.iter_mut().for_each(|other| escaped.append(other));
        if !escaped.is_empty() {
            self.move_lanes(index, escaped, count);
        }
    }

    /// Gives the tree the new lanes of those of `moved` boxes that `escaped`.
    #[inline(never)]
    fn move_lanes(&mut self, index: &mut Index<V>, escaped: &mut Vec<u32>, moved: usize) {
        escaped.iter().for_each(|&entry| self.roster.mark_dirty(entry));
        let (hierarchy, columns) = (&mut index.hierarchy, &mut self.buffers.0.columns);
        let mut moves = hierarchy.plan_moves(escaped.len(), moved);
        if moves.will_rebuild() {
            // Reading the lanes in order is quicker than writing them to the old tree first.
            columns.reset::<V>(hierarchy.len);
            for ((entry, &place), track) in (0..).zip(&hierarchy.places).zip(&self.tracks) {
                if place != Place::NONE {
                    columns.push(entry, track.lane.bounds());
                }
            }
            hierarchy.build(columns, hierarchy.places.len());
        } else {
            // The order shapes the tree, and must not depend on the number of threads.
            escaped.sort_unstable();
            for &entry in &*escaped {
                let lane = self.tracks[entry as usize].lane.bounds();
                hierarchy.move_in_batch(&mut moves, entry, lane);
            }
            hierarchy.finish_moves(moves, columns);
        }
        self.review_origin(index, escaped.len());
        escaped.clear();
    }
}
