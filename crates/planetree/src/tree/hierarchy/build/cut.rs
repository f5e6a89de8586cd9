//! Choosing where to cut a span of boxes in two, so that each side can fill whole nodes.

use fearless_simd::Simd;

use super::columns::{Columns, Span};
use super::{Target, fewest_load, most_load};
use crate::Vector;
use crate::geometry::{greater, lesser};

/// The boxes whose key is below `pivot` number `below`, and are to make `parts` nodes.
#[derive(Clone, Copy)]
pub struct Cut {
    pub pivot: f32,
    pub below: usize,
    pub parts: usize,
}

/// How many boxes may go below a cut that gives `parts` nodes to that side.
#[derive(Clone, Copy)]
struct Share {
    parts: usize,
    ideal: usize,
    least: usize,
    most: usize,
}

impl Share {
    /// The share nearest to `below` of `len` boxes. Unless `generous`, it leaves most of the
    /// freedom to later cuts, which would otherwise have to be exact.
    #[inline(always)]
    fn near(below: usize, len: usize, target: Target, generous: bool) -> Self {
        let mean = len as f32 / target.parts as f32;
        let parts = ((below as f32 / mean + 0.5) as usize).clamp(1, target.parts - 1);
        let rest = target.parts - parts;
        let ideal = (len as u64 * parts as u64 / target.parts as u64) as usize;
        let (fewest, most) = (fewest_load(target.level), most_load(target.level));
        let mut least = greater(parts * fewest, len.saturating_sub(rest * most));
        let mut most = lesser(parts * most, len - rest * fewest);
        if !generous {
            let room = greater(most_load(target.level) as f32 - mean, 0.0);
            let play = lesser(room, mean * 0.25) * (0.75 + 0.25 * lesser(parts, rest) as f32);
            least = greater(least, ideal.saturating_sub(play as usize));
            most = lesser(most, ideal + play as usize);
        }
        Self { parts, ideal, least: lesser(least, ideal), most: greater(most, ideal) }
    }

    #[inline(always)]
    fn allows(self, below: usize) -> bool {
        (self.least <= below) & (below <= self.most)
    }
}

/// Cuts across the longest side of the box around the centres, near its middle. If `sort_out`,
/// it may cut off the boxes that are too large for any one of the nodes instead.
#[inline(always)]
pub fn choose<S: Simd, V: Vector>(
    simd: S,
    columns: &mut Columns,
    span: Span,
    target: Target,
    sort_out: bool,
) -> Cut {
    let centres = columns.centres::<S, V>(simd, span);
    let (mut axis, mut low, mut high) = (0, centres.min[0], centres.max[0]);
    for other in 1..V::DIM {
        if centres.max[other] - centres.min[other] > high - low {
            (axis, low, high) = (other, centres.min[other], centres.max[other]);
        }
    }
    if sort_out && let Some(cut) = cut_off_giants::<S, V>(simd, columns, span, target, high - low) {
        return cut;
    }
    let pivot = (low + high) * 0.5;
    let tally = columns.key_by_centre(simd, span, axis, pivot);
    // A cut through a gap between clusters is worth uneven nodes.
    let in_gap =
        (tally.first_above - tally.last_below) * lesser(span.len, 256) as f32 > (high - low) * 8.0;
    let share = Share::near(tally.below, span.len, target, in_gap);
    if share.allows(tally.below) {
        return Cut { pivot, below: tally.below, parts: share.parts };
    }
    let range = match tally.below < share.ideal {
        true => [(tally.first_above, tally.below), (high, span.len)],
        false => [(low, 0), (tally.last_below, tally.below)],
    };
    search(simd, columns, span, share, range)
}

/// Gives the largest boxes nodes of their own: each would swell the node that it fell in.
#[inline(always)]
fn cut_off_giants<S: Simd, V: Vector>(
    simd: S,
    columns: &mut Columns,
    span: Span,
    target: Target,
    doubled_extent: f32,
) -> Option<Cut> {
    let (mean, largest) = columns.key_by_size::<S, V>(simd, span);
    let pivot = greater(doubled_extent * 0.2, mean * 3.0);
    if largest <= pivot {
        return None;
    }
    // Their own nodes would cover all the space once more, so they must cover more than that now.
    let share_of_space = |size: f32| lesser(size * 2.0 / doubled_extent, 1.0).powi(2);
    let giants = columns.keys(span.len).iter().filter(|&&size| size >= pivot);
    if giants.map(|&size| share_of_space(size)).sum::<f32>() < 2.0 {
        return None;
    }
    let tally = columns.tally(simd, span.len, pivot);
    let mut share = Share::near(tally.below, span.len, target, true);
    if share.allows(tally.below) {
        return Some(Cut { pivot, below: tally.below, parts: share.parts });
    }
    share.ideal = tally.below.clamp(share.least, share.most);
    let pivot = columns.key_at_rank(span.len, share.ideal);
    Some(cut_at_key(simd, columns, span, share, pivot))
}

/// Finds a pivot that `share` allows, by interpolation. `range` holds the least key still in
/// question with the count before it, and the greatest with the count up to it.
#[inline(always)]
fn search<S: Simd>(
    simd: S,
    columns: &mut Columns,
    span: Span,
    share: Share,
    range: [(f32, usize); 2],
) -> Cut {
    let [(mut low, mut before), (mut high, mut through)] = range;
    for _ in 0..6 {
        if low == high {
            break;
        }
        let fraction = (share.ideal - before) as f32 / (through - before) as f32;
        let pivot = low + (high - low) * fraction;
        let tally = columns.tally(simd, span.len, pivot);
        if share.allows(tally.below) {
            return Cut { pivot, below: tally.below, parts: share.parts };
        } else if tally.below < share.ideal {
            (low, before) = (tally.first_above, tally.below);
        } else {
            (high, through) = (tally.last_below, tally.below);
        }
    }
    let pivot = if low == high { low } else { columns.key_at_rank(span.len, share.ideal) };
    cut_at_key(simd, columns, span, share, pivot)
}

/// Cuts at exactly the ideal share, among the boxes whose key is `pivot`.
#[inline(always)]
fn cut_at_key<S: Simd>(
    simd: S,
    columns: &mut Columns,
    span: Span,
    share: Share,
    pivot: f32,
) -> Cut {
    let below = columns.tally(simd, span.len, pivot).below;
    columns.lower_ties(simd, span.len, pivot, share.ideal - below);
    Cut { pivot, below: share.ideal, parts: share.parts }
}
