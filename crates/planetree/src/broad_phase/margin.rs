//! Margins: a moving box gets a lane larger than itself, and the tree hears of it only when it
//! leaves that lane.

use crate::geometry::{greater, lesser};
use crate::tree::hierarchy::Bounds;
use crate::tree::index::Index;
use crate::{Aabb, Vector};

/// The `moved_at` of an entry that is asleep.
pub const ASLEEP: u32 = u32::MAX;

/// The most updates that a margin is made to last.
const LONGEST_HORIZON: f32 = 256.0;

/// All that a small move reads, in half a cache line.
#[derive(Clone, Copy)]
pub struct Track<V: Vector> {
    /// A copy of the lane in the tree.
    pub lane: Bounds<V>,
    /// A box whose sides add up to less than this has shrunk too much for its lane.
    least_girth: f32,
    /// The step in which it last moved, or [`ASLEEP`].
    pub moved_at: u32,
}

#[inline(always)]
fn girth<V: Vector>(bounds: Bounds<V>) -> f32 {
    (1..V::DIM).fold(bounds.max[0] - bounds.min[0], |sum, axis| {
        sum + (bounds.max[axis] - bounds.min[axis])
    })
}

impl<V: Vector> Track<V> {
    /// A lane with no margin.
    pub fn tight(bounds: Bounds<V>, moved_at: u32) -> Self {
        Self { lane: bounds, least_girth: girth(bounds) * 0.5, moved_at }
    }

    /// Whether the entry is awake, and its lane will do for `bounds`.
    #[inline(always)]
    pub fn suits(&self, bounds: Bounds<V>) -> bool {
        self.lane.contains(bounds) & (girth(bounds) >= self.least_girth) & (self.moved_at != ASLEEP)
    }

    /// A lane for a box that went from `old` to `new`, stretched the way that it is going.
    ///
    /// A lane of length `l` costs a refresh every `l / speed` updates, and in each update a
    /// candidate for every free path in `l`. The sum is least when `l` follows the geometric mean
    /// of the speed and the free path.
    #[inline(always)]
    pub fn predicted(
        index: &Index<V>,
        entry: u32,
        old: Aabb<V>,
        new: Aabb<V>,
        now: u32,
        most_move: bool,
    ) -> Self {
        let bounds = Bounds::rounded(new, index.origin);
        let velocity = V::array(|axis| (new.center()[axis] - old.center()[axis]) as f32);
        let growth =
            greater((girth(bounds) - girth(Bounds::rounded(old, index.origin))) * 0.5, 0.0);
        let speed = (0..V::DIM).fold(growth, |most, axis| greater(most, velocity[axis].abs()));
        let mut track = Self::tight(bounds, now);

        let leaf = index.hierarchy.places[entry as usize].node();
        let free_path = free_path(index.hierarchy.link(leaf).bounds, bounds);
        // A margin would last only a few updates of so fast a box. Where most boxes move, that is
        // worth even less, as refreshing them all is cheap.
        let least_updates = if most_move { 14.0 } else { 4.0 };
        if speed * least_updates >= free_path {
            return track;
        }
        // Boxes that set off together must not all outgrow their lanes in one step.
        let scatter =
            0.6 + (entry.wrapping_add(now).wrapping_mul(0x9e37_79b9) >> 24) as f32 / 320.0;
        let horizon = lesser(1.75 * (free_path / speed).sqrt(), LONGEST_HORIZON) * scatter;
        // A little on every side, for boxes that jitter, turn or grow.
        let all_round = speed * horizon * 0.0625;
        for axis in 0..V::DIM {
            let ahead = velocity[axis] * horizon;
            track.lane.min[axis] += lesser(ahead, 0.0) - all_round;
            track.lane.max[axis] += greater(ahead, 0.0) + all_round;
        }
        track.least_girth -= all_round;
        track
    }
}

/// About how far `mover` goes between two meetings, judged from how crowded its `leaf` is.
///
/// A leaf includes margins, so large margins would lead to larger ones. The cap ends that, and keeps
/// a lane within a few times the size of its box.
#[inline(always)]
fn free_path<V: Vector>(leaf: Bounds<V>, mover: Bounds<V>) -> f32 {
    let size = girth(mover) / V::DIM as f32 + f32::MIN_POSITIVE;
    let per_reach = 0.5 / size;
    let cells = (0..V::DIM).map(|axis| (leaf.max[axis] - leaf.min[axis]) * per_reach + 0.75);
    size * lesser(cells.product::<f32>() * (2.0 / 13.0), 4.0)
}
