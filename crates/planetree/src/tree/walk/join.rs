//! Finding overlapping pairs of entries, within one hierarchy or between two.
//!
//! Pairs of overlapping lanes flow down through stages. A stage opens one lane of each pair and
//! tests the other against all of its children at once. Stages work in batches, so the only
//! branches are those of their loops.

use fearless_simd::{dispatch, prelude::*, u32x8};

use super::Scope;
use super::buffer::Buffer;
use crate::Vector;
use crate::threads::Share;
use crate::tree::hierarchy::{Lanes, MAX_HEIGHT, Place, WIDTH};

/// A stage is run once it holds this many pairs.
const BATCH: usize = 128;
/// The most pairs in a stage, and so in one report.
pub const MOST_REPORTED: usize = BATCH + WIDTH;

/// Enough for a tree of three levels.
const FEW_STAGES: usize = 5;

/// One lane, and the lanes of a node that overlap it, as a byte for each half of the node.
#[derive(Clone, Copy)]
struct Fan {
    hub: Place,
    node: u32,
    halves: [u32; 2],
}

impl Fan {
    /// The fan, and whether it has any lanes.
    #[inline(always)]
    fn new(hub: Place, node: u32, halves: [u32; 2]) -> (Self, bool) {
        (Self { hub, node, halves }, halves[0] | halves[1] != 0)
    }
}

/// The numbers of the set bits of each byte.
static SET_BITS: [[u32; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut position = 0;
    while position < 256 * 8 {
        let (byte, bit) = (position / 8, position % 8);
        if byte >> bit & 1 == 1 {
            table[byte][(byte & ((1_usize << bit) - 1)).count_ones() as usize] = bit as u32;
        }
        position += 1;
    }
    table
};

/// Pairs that came from fans.
struct Stage {
    hubs: Buffer<Place, MOST_REPORTED>,
    spokes: Buffer<Place, MOST_REPORTED>,
}

impl Stage {
    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, fan: Fan) {
        let first = u32x8::splat(simd, Place::new(fan.node, 0).0);
        let mut total = 0;
        for (bits, first) in [(fan.halves[0] as u8, first), (fan.halves[1] as u8, first + 8)] {
            let places = u32x8::load_array_ref(simd, &SET_BITS[usize::from(bits)]) + first;
            self.spokes.push_first(places.to_array().map(Place), bits.count_ones() as usize);
            total += bits.count_ones() as usize;
        }
        self.hubs.push_first([fan.hub; WIDTH], total);
    }
}

/// Takes the places of pairs of entries, those on the first side and those on the second, and
/// returns whether to go on.
pub type Report<'a> = &'a mut dyn FnMut(&[Place], &[Place]) -> bool;

/// Stage `s` holds the pairs that are `s` openings away from being pairs of entries.
pub struct Join<'a, V: Vector> {
    /// The second is at least as tall as the first.
    sides: [Scope<'a, V>; 2],
    /// Stages up to this one open the hub, so the sides take turns. Those above open the second
    /// side, until it is level with the first.
    alternating: usize,
    report: Report<'a>,
    stopped: bool,
}

impl<'a, V: Vector> Join<'a, V> {
    /// A share of the pairs within `scope`.
    pub fn within(scope: Scope<'a, V>, share: Share, report: Report<'a>) {
        let hierarchy = scope.hierarchy;
        let Some(root) = hierarchy.root else { return };
        let alternating = 2 * (hierarchy.height() - 1);
        let join = Self { sides: [scope; 2], alternating, report, stopped: false };
        join.run(alternating, |join, stages| {
            dispatch!(hierarchy.simd, simd => join.seed_within(simd, stages, root, share));
        });
    }

    /// Each of `places` against the whole second side. They are all at `level` of the first side,
    /// which is no higher than the root of the second.
    pub fn against(
        sides: [Scope<'a, V>; 2],
        level: usize,
        places: impl Iterator<Item = Place>,
        report: Report<'a>,
    ) {
        let [first, second] = sides.map(|side| side.hierarchy);
        let Some(root) = second.root else { return };
        let join = Self { sides, alternating: 2 * level, report, stopped: false };
        join.run(level + second.height() - 1, |join, stages| {
            dispatch!(first.simd, simd => {
                for hub in places {
                    let halves = second.node(root).overlapping(simd, first.bounds(hub));
                    join.feed(simd, stages, &[Fan { hub, node: root, halves }]);
                }
            });
        });
    }

    #[inline(always)]
    fn run(mut self, last_stage: usize, seed: impl FnOnce(&mut Self, &mut [Stage])) {
        let stage = |_| Stage { hubs: Buffer::new(), spokes: Buffer::new() };
        // Each stage is on other cache lines, so a small tree had better not touch them all.
        let stages: &mut [Stage] = if last_stage < FEW_STAGES {
            &mut std::array::from_fn::<_, FEW_STAGES, _>(stage)
        } else {
            &mut std::array::from_fn::<_, { 2 * MAX_HEIGHT }, _>(stage)
        };
        seed(&mut self, &mut stages[..=last_stage]);
        for stage in (0..=last_stage).rev() {
            dispatch!(self.sides[0].hierarchy.simd, simd => self.drain(simd, &mut stages[..=stage]));
        }
    }

    /// Feeds in the overlapping lanes of `node`, and of every node below it.
    fn seed_within<S: Simd>(&mut self, simd: S, stages: &mut [Stage], node: u32, share: Share) {
        simd.vectorize(
            #[inline(always)]
            || {
                let scope = self.sides[0];
                // The top two levels are shared by lane, and whole subtrees below them.
                let is_root = Some(node) == scope.hierarchy.root;
                let used = scope.hierarchy.link(node).used;
                let ours = if share.of == 1 {
                    used
                } else {
                    let ours = used.filter(|lane| (node as usize + lane) % share.of == share.index);
                    Lanes(ours.fold(0, |lanes, lane| lanes | 1 << lane))
                };
                self.seed_lanes(simd, stages, node, ours);
                let [below @ .., _, _] = stages else { return };
                let (lanes, share) = if is_root { (used, share) } else { (ours, Share::ALL) };
                for child in lanes.map(|lane| scope.hierarchy.node(node).children[lane]) {
                    if self.stopped || !scope.admits(child) {
                        continue;
                    }
                    if below.len() == 1 && share.of == 1 {
                        self.seed_lanes(simd, below, child, Lanes::ALL);
                    } else {
                        self.seed_within(simd, below, child, share);
                    }
                }
            },
        );
    }

    /// Feeds in the overlaps of `hubs` with the later lanes of their own node.
    #[inline(always)]
    fn seed_lanes<S: Simd>(&mut self, simd: S, stages: &mut [Stage], index: u32, hubs: Lanes) {
        let node = self.sides[0].hierarchy.node(index);
        let mut fans = Buffer::<Fan, WIDTH>::new();
        let fan = |lane: usize, [lower, upper]: [u32; 2]| {
            let later = u32::MAX << (lane + 1);
            let (fan, any) =
                Fan::new(Place::new(index, lane), index, [lower & later, upper & later >> 8]);
            (fan, any & (hubs.0 >> lane & 1 != 0))
        };
        // Two loops, so that the second tests only the upper half of each row.
        for lane in 0..7 {
            let (fan, wanted) = fan(lane, node.overlapping(simd, node.lane(lane)));
            fans.push_if(fan, wanted);
        }
        for lane in 7..WIDTH - 1 {
            let (fan, wanted) = fan(lane, [0, node.overlapping(simd, node.lane(lane))[1]]);
            fans.push_if(fan, wanted);
        }
        self.feed(simd, stages, fans.as_slice());
    }

    /// Adds pairs to the last stage.
    #[inline(always)]
    fn feed<S: Simd>(&mut self, simd: S, stages: &mut [Stage], fans: &[Fan]) {
        let mut fans = fans.iter();
        while let Some(stage) = stages.last_mut() {
            while stage.hubs.len() < BATCH {
                let Some(&fan) = fans.next() else { return };
                stage.add(simd, fan);
            }
            self.drain(simd, stages);
        }
    }

    /// Empties the last stage into the one before it, or reports it if there is none.
    #[inline(never)]
    fn drain<S: Simd>(&mut self, simd: S, stages: &mut [Stage]) {
        let Some((stage, below)) = stages.split_last_mut() else { return };
        let (hubs, spokes, number) = (stage.hubs.as_slice(), stage.spokes.as_slice(), below.len());
        if hubs.is_empty() || self.stopped {
        } else if number == 0 {
            self.stopped = !(self.report)(hubs, spokes);
        } else {
            let (side, opened, others) = if number > self.alternating {
                (1, spokes, hubs)
            } else {
                (number % 2, hubs, spokes)
            };
            let (scope, other_nodes) =
                (self.sides[side], &self.sides[1 - side].hierarchy.nodes[..]);
            let nodes = &scope.hierarchy.nodes[..];
            simd.vectorize(
                #[inline(always)]
                || {
                    let mut fans = Buffer::<Fan, MOST_REPORTED>::new();
                    fans.extend_if(opened.iter().zip(others).map(
                        #[inline(always)]
                        |(&place, &hub)| {
                            let node = nodes[place.node() as usize].children[place.lane()];
                            let bounds = other_nodes[hub.node() as usize].lane(hub.lane());
                            let (fan, any) =
                                Fan::new(hub, node, nodes[node as usize].overlapping(simd, bounds));
                            (fan, any & scope.admits(node))
                        },
                    ));
                    self.feed(simd, below, fans.as_slice());
                },
            );
        }
        stage.hubs.truncate(0);
        stage.spokes.truncate(0);
    }
}
