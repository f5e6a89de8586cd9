//! Margins: a moving box gets a lane larger than itself, and the tree hears of it only when it
//! leaves that lane.

use crate::geometry::{greater, lesser};
use crate::tree::hierarchy::Bounds;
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
    /// A lane of length `l` costs a refresh every `l / speed` updates, and candidates in
    /// proportion to `l / spacing` in each. The sum is least when `l` follows the geometric mean
    /// of speed and spacing. The spacing is judged from the box's `leaf`.
    #[inline(always)]
    pub fn predicted(
        old: Aabb<V>,
        new: Aabb<V>,
        bounds: Bounds<V>,
        leaf: Bounds<V>,
        entry: u32,
        now: u32,
    ) -> Self {
        let velocity = V::array(|axis| (new.center()[axis] - old.center()[axis]) as f32);
        let speed = (0..V::DIM).fold(0.0, |most, axis| greater(most, velocity[axis].abs()));
        let leaf_side = if V::DIM == 2 { leaf.area() / 2.0 } else { (leaf.area() / 3.0).sqrt() };
        let mut track = Self::tight(bounds, now);
        // A margin would not outlast a few updates of so fast a box.
        if speed * 10.0 >= leaf_side {
            return track;
        }
        // Boxes that set off together must not all outgrow their lanes in one step.
        let scatter = 0.5
            + (entry.wrapping_add(now).wrapping_mul(0x9e37_79b9) >> 8) as f32 / (1 << 24) as f32;
        let horizon = lesser(2.0 * (leaf_side / speed).sqrt(), LONGEST_HORIZON) * scatter;
        // A little on every side, for boxes that jitter, turn or grow.
        let growth = greater((new.size() - old.size()).max_abs() as f32, 0.0);
        let all_round = lesser(greater(speed, growth) * horizon, leaf_side) * 0.1;
        for axis in 0..V::DIM {
            let ahead = velocity[axis] * horizon;
            track.lane.min[axis] += lesser(ahead, 0.0) - all_round;
            track.lane.max[axis] += greater(ahead, 0.0) + all_round;
        }
        track.least_girth -= all_round;
        track
    }
}
