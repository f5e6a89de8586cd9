//! Margins: a moving box gets a lane larger than itself, and the tree hears of it only when it
//! leaves that lane.

use super::reach::Reach;
use crate::Vector;
use crate::geometry::{greater, lesser};
use crate::tree::hierarchy::{Bounds, Hierarchy};

/// The `moved_at` of an entry that is asleep.
pub const ASLEEP: u32 = u32::MAX;

/// The most updates that a margin is made to last.
const LONGEST_HORIZON: f32 = 256.0;

/// All that a small move reads, in half a cache line.
#[derive(Clone, Copy)]
pub struct Track<V: Vector> {
    /// A copy of the lane in the tree.
    pub lane: Reach<V>,
    /// A box with a face further than this inside its lane has shrunk too much for it.
    slack: f32,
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
    #[inline(always)]
    pub fn tight(bounds: Bounds<V>, moved_at: u32) -> Self {
        Self { lane: bounds.into(), slack: girth(bounds) * (0.25 / V::DIM as f32), moved_at }
    }

    #[inline(always)]
    pub fn suits(&self, rounded: &Reach<V>) -> bool {
        self.lane.hugs(rounded, self.slack)
    }
}

/// What the margins of a step depend on.
pub struct Forecast<'a, V: Vector> {
    pub hierarchy: &'a Hierarchy<V>,
    pub origin: V,
    pub now: u32,
    /// Whether most boxes moved before the last step.
    pub most_move: bool,
}

impl<V: Vector> Forecast<'_, V> {
    /// A lane for a box that went from `old` to `new`, stretched the way that it is going.
    ///
    /// A lane of length `l` costs a refresh every `l / speed` updates, and in each update a
    /// candidate for every free path in `l`. The sum is least when `l` follows the geometric mean
    /// of the speed and the free path.
    #[inline(always)]
    pub fn track(&self, entry: u32, old: Bounds<V>, new: Bounds<V>) -> Track<V> {
        let velocity = V::array(|axis| {
            ((new.min[axis] - old.min[axis]) + (new.max[axis] - old.max[axis])) * 0.5
        });
        let growth = greater((girth(new) - girth(old)) * 0.5, 0.0);
        let speed = (0..V::DIM).fold(growth, |most, axis| greater(most, velocity[axis].abs()));
        let tight = Track::tight(new, self.now);

        let leaf = self.hierarchy.places[entry as usize].node();
        let free_path = free_path(self.hierarchy.link(leaf).bounds, new);
        // A margin would last only a few updates of so fast a box. Where most boxes move, that is
        // worth even less, as refreshing them all is cheap.
        let least_updates = if self.most_move { 14.0 } else { 4.0 };
        if speed * least_updates >= free_path {
            return tight;
        }
        // Boxes that set off together must not all outgrow their lanes in one step.
        let scatter =
            0.6 + (entry.wrapping_add(self.now).wrapping_mul(0x9e37_79b9) >> 24) as f32 / 320.0;
        let horizon = lesser(1.75 * (free_path / speed).sqrt(), LONGEST_HORIZON) * scatter;
        // A little on every side, for boxes that jitter, turn or grow.
        let all_round = speed * horizon * 0.0625;
        let ahead = |axis: usize| velocity[axis] * horizon;
        let lane = Bounds {
            min: V::array(|axis| new.min[axis] + (lesser(ahead(axis), 0.0) - all_round)),
            max: V::array(|axis| new.max[axis] + (greater(ahead(axis), 0.0) + all_round)),
        };
        Track { lane: lane.into(), slack: tight.slack + speed * horizon + 2.0 * all_round, ..tight }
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
