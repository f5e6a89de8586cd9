//! Moving many entries: one at a time while that is cheaper than building the tree anew.

use super::{Bounds, Columns, Hierarchy};
use crate::Vector;

/// Relocating an entry costs about as much as building a tree from this many.
pub const RELOCATION_COST: usize = 3;

/// Moves between two looks at how many of them leave their leaves.
const TRIAL: usize = 64;

/// The progress of a batch of moves.
pub struct Moves {
    remaining: usize,
    done: usize,
    relocated: usize,
    rebuilding: bool,
}

impl<V: Vector> Hierarchy<V> {
    pub fn plan_moves(&self, count: usize) -> Moves {
        Moves { remaining: count, done: 0, relocated: 0, rebuilding: false }
    }

    /// The tree may be broken from here until [`Self::finish_moves`], but its lanes are right.
    #[inline(always)]
    pub fn move_in_batch(&mut self, moves: &mut Moves, entry: u32, bounds: Bounds<V>) {
        if moves.rebuilding {
            return self.overwrite(self.places[entry as usize], bounds);
        }
        (moves.done, moves.remaining) = (moves.done + 1, moves.remaining - 1);
        if !self.update_in_place(entry, bounds) && self.update_escaped(entry, bounds) {
            moves.relocated += 1;
            if moves.relocated.is_multiple_of(TRIAL) {
                let expected = moves.remaining as f64 * moves.relocated as f64 / moves.done as f64;
                moves.rebuilding = expected * RELOCATION_COST as f64 > self.len as f64;
            }
        }
    }

    pub fn finish_moves(&mut self, moves: Moves, columns: &mut Columns) {
        if moves.rebuilding {
            self.rebuild(columns);
        }
    }
}
