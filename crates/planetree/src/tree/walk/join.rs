//! Finding overlapping pairs of entries, within one hierarchy or between two.
//!
//! Pairs of overlapping lanes flow down through stages. A stage opens one lane of each pair and
//! tests the other against all of its children at once. Stages work in batches, so the only
//! branches are those of their loops.

use fearless_simd::{dispatch, mask32x16, prelude::*};

use super::Scope;
use super::buffer::Buffer;
use crate::Vector;
use crate::threads::Share;
use crate::tree::hierarchy::{MAX_HEIGHT, Place, WIDTH, lane_numbers};

/// A stage is run once it holds this many pairs.
const BATCH: usize = 112;

/// The places on the first side, and those on the second.
type Pairs = [Buffer<{ BATCH + WIDTH }>; 2];

/// Takes a batch of places of entries, and returns whether to go on.
pub type Report<'a> = &'a mut dyn FnMut(&[u32], &[u32]) -> bool;

pub struct Join<'a, V: Vector> {
    sides: [Scope<'a, V>; 2],
    /// Stages up to this one open the two sides in turn. Later ones open the `taller`.
    alternating: usize,
    taller: usize,
    report: Report<'a>,
    stopped: bool,
}

impl<'a, V: Vector> Join<'a, V> {
    /// A share of the pairs within `scope`.
    pub fn within(scope: Scope<'a, V>, share: Share, report: Report<'a>) {
        let hierarchy = scope.hierarchy;
        let Some(root) = hierarchy.root else { return };
        let alternating = 2 * (hierarchy.height() - 1);
        let join = Self { sides: [scope; 2], alternating, taller: 0, report, stopped: false };
        join.run(alternating, |join, stages| {
            dispatch!(hierarchy.simd, simd => join.seed_within(simd, stages, root, share));
        });
    }

    /// Each of `places`, which are all at `level` of the first side, against the whole second side.
    pub fn against(
        sides: [Scope<'a, V>; 2],
        level: usize,
        mut places: impl Iterator<Item = Place>,
        report: Report<'a>,
    ) {
        let Some(root) = sides[1].hierarchy.root else { return };
        let root_level = sides[1].hierarchy.height() - 1;
        let (alternating, taller) = (2 * level.min(root_level), usize::from(root_level > level));
        let stage = level + root_level;
        let join = Self { sides, alternating, taller, report, stopped: false };
        join.run(stage, |join, stages| {
            dispatch!(sides[0].hierarchy.simd, simd => {
                while let Some(place) = places.next()
                    && !join.stopped
                {
                    let bounds = sides[0].hierarchy.bounds(place);
                    let hits = sides[1].hierarchy.node(root).overlapping(simd, bounds);
                    join.emit(simd, stages, 1, root, hits, place.0);
                }
            });
        });
    }

    /// Stage `s` holds the pairs that are `s` openings away from being pairs of entries.
    fn run(mut self, last_stage: usize, seed: impl FnOnce(&mut Self, &mut [Pairs])) {
        let mut stages: [Pairs; 2 * MAX_HEIGHT] = [const { [Buffer::new(), Buffer::new()] }; _];
        seed(&mut self, &mut stages[..=last_stage]);
        for stage in (0..=last_stage).rev() {
            dispatch!(self.sides[0].hierarchy.simd, simd => self.drain(simd, &mut stages[..=stage]));
        }
    }

    /// Feeds in the overlapping lanes of `node`, and of every node below it.
    fn seed_within<S: Simd>(&mut self, simd: S, stages: &mut [Pairs], node: u32, share: Share) {
        simd.vectorize(
            #[inline(always)]
            || {
                let hierarchy = self.sides[0].hierarchy;
                if self.stopped || !self.sides[0].admits(node) {
                    return;
                }
                // The top two levels are shared by lane, and whole subtrees below them.
                let is_root = Some(node) == hierarchy.root;
                let is_ours = |place: Place| {
                    share.of == 1
                        || (place.node() as usize + place.lane()) % share.of == share.index
                };
                for place in hierarchy.places_in(node).filter(|&place| is_ours(place)) {
                    let later = lane_numbers(simd).cast_signed().simd_gt(place.lane() as i32);
                    let hits = hierarchy.node(node).overlapping(simd, hierarchy.bounds(place));
                    self.emit(simd, stages, 1, node, hits & later, place.0);
                }
                if let [below @ .., _, _] = stages {
                    let inner = if is_root { share } else { Share::ALL };
                    for place in
                        hierarchy.places_in(node).filter(|&place| is_root || is_ours(place))
                    {
                        self.seed_within(simd, below, hierarchy.child(place), inner);
                    }
                }
            },
        );
    }

    /// Adds to the last stage the pairs of `other` with the `hits` in `node`, on side `opened`.
    #[inline(always)]
    fn emit<S: Simd>(
        &mut self,
        simd: S,
        stages: &mut [Pairs],
        opened: usize,
        node: u32,
        hits: mask32x16<S>,
        other: u32,
    ) {
        let Some(pairs) = stages.last_mut() else { return };
        let places = lane_numbers(simd) + Place::new(node, 0).0;
        let count = pairs[opened].push_chosen(simd, places, hits);
        pairs[1 - opened].push_repeated(other, count);
        if pairs[opened].len() >= BATCH {
            self.drain(simd, stages);
        }
    }

    /// Empties the last stage into the one before it, or reports it if there is none.
    #[inline(never)]
    fn drain<S: Simd>(&mut self, simd: S, stages: &mut [Pairs]) {
        let Some((pairs, below)) = stages.split_last_mut() else { return };
        let stage = below.len();
        if stage == 0 {
            self.stopped = self.stopped || !(self.report)(pairs[0].as_slice(), pairs[1].as_slice());
        } else if !self.stopped {
            let opened = if stage > self.alternating { self.taller } else { stage % 2 };
            let (open_side, other_side) = (self.sides[opened], self.sides[1 - opened]);
            simd.vectorize(
                #[inline(always)]
                || {
                    for (&place, &other) in
                        pairs[opened].as_slice().iter().zip(pairs[1 - opened].as_slice())
                    {
                        let node = open_side.hierarchy.child(Place(place));
                        if open_side.admits(node) {
                            let bounds = other_side.hierarchy.bounds(Place(other));
                            let hits = open_side.hierarchy.node(node).overlapping(simd, bounds);
                            self.emit(simd, below, opened, node, hits, other);
                        }
                    }
                },
            );
        }
        pairs.iter_mut().for_each(|side| side.truncate(0));
    }
}
