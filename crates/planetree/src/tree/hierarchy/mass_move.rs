//! Moving many entries, in the cheapest of three ways: one at a time, by refitting the nodes around
//! them, or by building the tree anew.

use fearless_simd::{Simd, dispatch};

use super::{Bounds, Columns, HOME_LEVEL, Hierarchy, bytes};
use crate::Vector;

/// Relocating an entry costs about as much as building a tree from this many.
pub const RELOCATION_COST: usize = 3;

/// Relocating an entry costs about as much as refitting a tree of this many.
const RELOCATION_IN_REFITS: usize = 64;

/// Relocations between two looks at whether a rebuild would be cheaper.
const TRIAL: usize = 64;

/// Refitted leaves may grow to this multiple of their area, on average, before a rebuild.
const MOST_SWELLING: f32 = 1.3;

/// Leaves can also decay without growing, if the whole scene contracts.
const MOST_REFITS: u8 = 128;

/// After a batch that ruined a new tree by itself, so many more are taken to do the same.
const HASTY_REBUILDS: u8 = 15;

/// What is known from earlier batches.
#[derive(Clone, Default)]
pub struct Drift {
    /// For each leaf, its least area since the tree was built. 0 if that is not known.
    least_areas: Vec<f32>,
    refits: u8,
    hasty_rebuilds: u8,
}

impl Drift {
    pub fn forget_leaves(&mut self) {
        self.least_areas.clear();
        self.refits = 0;
    }

    pub fn memory_bytes(&self) -> usize {
        bytes(&self.least_areas)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Singly,
    Refit,
    Rebuild,
}

/// The progress of a batch of moves.
pub struct Moves {
    way: Way,
    count: usize,
    done: usize,
    relocated: usize,
}

impl Moves {
    pub fn will_rebuild(&self) -> bool {
        self.way == Way::Rebuild
    }
}

impl<V: Vector> Hierarchy<V> {
    /// Starts a batch of `count` new lanes, which came from the moves of `moved` boxes.
    #[inline]
    pub fn plan_moves(&mut self, count: usize, moved: usize) -> Moves {
        let way = if count * RELOCATION_COST > self.len && self.drift.hasty_rebuilds > 0 {
            self.drift.hasty_rebuilds -= 1;
            Way::Rebuild
        } else if moved * 2 > self.len && count * RELOCATION_IN_REFITS > self.len + 128 {
            // Only where most move: a few that keep moving would soon swell all their leaves.
            Way::Refit
        } else {
            Way::Singly
        };
        Moves { way, count, done: 0, relocated: 0 }
    }

    /// The tree may be broken from here until [`Self::finish_moves`], but its lanes are right.
    #[inline(always)]
    pub fn move_in_batch(&mut self, moves: &mut Moves, entry: u32, bounds: Bounds<V>) {
        let place = self.places[entry as usize];
        let leaf = self.link(place.node()).bounds;
        let stays = match moves.way {
            Way::Singly => leaf.contains(bounds),
            Way::Refit => leaf.grown_by(leaf.cube(), 0.5).contains(bounds),
            Way::Rebuild => true,
        };
        moves.done += 1;
        if stays {
            self.overwrite(place, bounds);
        } else if self.update_escaped(entry, bounds) {
            moves.relocated += 1;
            if moves.relocated.is_multiple_of(TRIAL) {
                let share = moves.relocated as f64 / moves.done as f64;
                if share * ((moves.count - moves.done) * RELOCATION_COST) as f64 > self.len as f64 {
                    (moves.way, self.drift.hasty_rebuilds) = (Way::Rebuild, HASTY_REBUILDS);
                }
            }
        }
    }

    #[inline]
    pub fn finish_moves(&mut self, moves: Moves, columns: &mut Columns) {
        if moves.way == Way::Rebuild || (moves.way == Way::Refit && !self.refit()) {
            self.rebuild(columns);
        }
    }

    /// Fits all nodes to their lanes, and says whether the tree is still good.
    fn refit(&mut self) -> bool {
        let Some(root) = self.root else { return true };
        let unknown = self.nodes.len().saturating_sub(self.drift.least_areas.len());
        self.drift.least_areas.reserve_exact(unknown);
        self.drift.least_areas.resize(self.nodes.len(), 0.0);
        let excess = dispatch!(self.simd, simd => self.refit_below(simd, root));
        self.drift.refits += 1;
        if excess > 0.0 && self.drift.refits == 1 {
            self.drift.hasty_rebuilds = HASTY_REBUILDS;
        }
        excess <= 0.0 && self.drift.refits < MOST_REFITS
    }

    /// Returns the sum over the leaves of their swelling past [`MOST_SWELLING`].
    fn refit_below<S: Simd>(&mut self, simd: S, node: u32) -> f32 {
        simd.vectorize(
            #[inline(always)]
            || {
                let (level, mut excess) = (self.link(node).level, 0.0);
                if level > 0 {
                    for place in self.places_in(node) {
                        excess += match level {
                            1 => self.refit_leaf(simd, self.child(place)),
                            _ => self.refit_below(simd, self.child(place)),
                        };
                    }
                }
                self.tighten(simd, node);
                if level >= HOME_LEVEL {
                    self.find_home(node);
                }
                excess
            },
        )
    }

    #[inline(always)]
    fn refit_leaf<S: Simd>(&mut self, simd: S, leaf: u32) -> f32 {
        let (old, new) = (self.link(leaf).bounds, self.node(leaf).bounds(simd));
        self.set_bounds(leaf, new);
        let area = new.area() + f32::MIN_POSITIVE;
        let least = &mut self.drift.least_areas[leaf as usize];
        *least = area.min(if *least > 0.0 { *least } else { old.area() + f32::MIN_POSITIVE });
        area / *least - MOST_SWELLING
    }
}
