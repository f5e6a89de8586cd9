//! Goes through the pairs of a scene without ever holding them all.

use std::ops::ControlFlow::{Break, Continue};

use planetree::{Aabb, Tree, Vector};
use rayon::prelude::*;

use super::listing::Collector;
use super::measure::{Gauge, Verdict};
use super::{Exempt, Overlap};
use crate::limits::{MAX_MESH_PAIRS, MAX_PAIRS};
use crate::progress::Stage;
use crate::{CheckError, Kind, OnProgress};

/// Pairs that are shared out among the threads at once, or counted between reports of progress.
const BATCH: usize = 1 << 14;

pub(super) struct Found<'a> {
    pub penetrating: Collector<Overlap>,
    pub touching: Collector<Overlap>,
    pub close: Collector<Overlap>,
    is_offender: &'a mut [bool],
}

impl<'a> Found<'a> {
    pub fn new(limit: usize, is_offender: &'a mut [bool]) -> Self {
        let [penetrating, touching, close] = [(); 3].map(|()| Collector::new(limit));
        Self { penetrating, touching, close, is_offender }
    }

    #[inline]
    fn add(&mut self, a: usize, b: usize, verdict: Verdict) {
        match verdict {
            Verdict::Penetrating(depth) => {
                self.penetrating.push(Overlap { a, b, depth });
                (self.is_offender[a], self.is_offender[b]) = (true, true);
            }
            Verdict::Touching => self.touching.push(Overlap { a, b, depth: 0.0 }),
            Verdict::Close(depth) => self.close.push(Overlap { a, b, depth }),
            Verdict::Apart => {}
        }
    }
}

/// Pairs of boxes are judged as they come. Those with a mesh wait, so that too many of them are
/// refused before any is worked on.
pub(super) fn find<V: Vector>(
    tree: &Tree<V, ()>,
    gauge: &Gauge<V>,
    exempt: Exempt,
    found: &mut Found,
    progress: OnProgress,
) -> Result<(), CheckError> {
    refuse_heaps(tree, gauge.boxes)?;
    let stage = Stage::begin("finding pairs", 0, progress);
    let (mut count, mut waiting) = (0, Vec::new());
    let walk = tree.for_each_pair(|a, b| {
        let (a, b) = (a.index().min(b.index()), a.index().max(b.index()));
        match [a, b].map(|object| gauge.bodies.kind(object)) {
            _ if exempt.is_fixed(a) && exempt.is_fixed(b) => {}
            [Kind::Box, Kind::Box] => found.add(a, b, gauge.between_boxes(a, b)),
            [Kind::NoTriangles, _] | [_, Kind::NoTriangles] => {}
            _ if waiting.len() as u64 == MAX_MESH_PAIRS => {
                return Break(CheckError::TooManyMeshPairs);
            }
            _ => waiting.push((a, b)),
        }
        count += 1;
        if count % BATCH as u64 == 0 {
            stage.advance(BATCH);
        }
        if count > MAX_PAIRS { Break(CheckError::TooManyPairs) } else { Continue(()) }
    });
    if let Break(error) = walk {
        return Err(error);
    }

    let stage = Stage::begin("testing triangles", waiting.len() as u64, progress);
    for batch in waiting.chunks(BATCH) {
        // One pair can take a thousand times as long as the next.
        let pairs = batch.par_iter().with_max_len(1);
        let verdicts =
            pairs.map(|&(a, b)| gauge.between_shapes(a, b).inspect(|_| stage.advance(1)));
        for (&(a, b), verdict) in batch.iter().zip(verdicts.collect::<Result<Vec<_>, _>>()?) {
            found.add(a, b, verdict);
        }
    }
    Ok(())
}

/// Boxes that share a point all overlap, so a few probes refuse the worst scenes at once.
fn refuse_heaps<V: Vector>(tree: &Tree<V, ()>, boxes: &[Aabb<V>]) -> Result<(), CheckError> {
    for aabb in boxes.iter().step_by(boxes.len() / 16 + 1) {
        let crowd = tree.overlaps(Aabb::from_point(aabb.center())?).count() as u64;
        if crowd * crowd.saturating_sub(1) / 2 > MAX_PAIRS {
            return Err(CheckError::TooManyPairs);
        }
    }
    Ok(())
}
