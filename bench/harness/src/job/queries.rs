//! Querying an index.

use std::hint::black_box;

use fastrand::Rng;

use super::Sample;
use super::tree::Subject;
use crate::answer::{Answer, Digest};
use crate::cell::Query;
use crate::contender::Index;
use crate::geometry::Bounds;
use crate::probes::NEIGHBORS;
use crate::stats::seconds;

const QUERIES_PER_ROUND: usize = 2048;
/// Run first, off the clock: another process has had the caches since the last round.
const WARM_UP_QUERIES: usize = 1024;
/// A search for all pairs is run once off the clock too, if it has no more boxes than this.
const MOST_BOXES_TO_WARM: usize = 20_000;

impl<const D: usize, I: Index<D>> Subject<D, I> {
    #[inline]
    fn digest_of(&mut self, area: &I::Aabb) -> Digest {
        let mut found = Digest::default();
        self.index.overlaps(area, |id| found.add(id.into()));
        found
    }

    /// Every id in the index.
    pub fn contents(&mut self) -> Digest {
        self.digest_of(&Bounds::around([0.0; D], [1e15; D]).into())
    }

    fn digest_of_pairs(&mut self) -> Digest {
        let mut found = Digest::default();
        self.index.pairs(&self.boxes, |a, b| found.add_pair(a, b));
        found
    }
}

/// Shows whether an edit left the right boxes in the right places.
pub(super) fn spot_check<const D: usize, I: Index<D>>(
    subjects: &mut [Subject<D, I>],
    rng: &mut Rng,
) -> Answer {
    let check = |nth: usize| {
        let subject = &mut subjects[nth % subjects.len()];
        subject.digest_of(&subject.world.probe_box(rng).into())
    };
    Answer::Ids((0..256).map(check).collect())
}

pub(super) fn time<const D: usize, I: Index<D>>(
    subjects: &mut [Subject<D, I>],
    query: Query,
    rng: &mut Rng,
) -> Sample {
    match query {
        Query::Pairs => time_pairs(subjects),
        Query::Box => time_each(
            subjects,
            |it| it.world.probe_box(rng).into(),
            Subject::digest_of,
            Answer::Ids,
        ),
        Query::ShortRay | Query::LongRay => time_each(
            subjects,
            |it| match query {
                Query::ShortRay => it.world.short_ray(rng).into(),
                _ => it.world.long_ray(rng, it.diagonal).into(),
            },
            |it, ray| it.index.cast(ray, &it.boxes),
            Answer::Hits,
        ),
        Query::Nearest => time_nearest::<D, I, 1>(subjects, rng),
        Query::KNearest => time_nearest::<D, I, NEIGHBORS>(subjects, rng),
    }
}

fn time_nearest<const D: usize, I: Index<D>, const K: usize>(
    subjects: &mut [Subject<D, I>],
    rng: &mut Rng,
) -> Sample {
    time_each(
        subjects,
        |it| it.world.probe_point(rng).into(),
        |it, point| it.index.nearest::<K>(point, &it.boxes),
        Answer::Distances,
    )
}

fn time_each<S, Input, Output>(
    subjects: &mut [S],
    mut input: impl FnMut(&S) -> Input,
    ask: impl Fn(&mut S, &Input) -> Output,
    answer: fn(Vec<Output>) -> Answer,
) -> Sample {
    let mut outputs = Vec::with_capacity(QUERIES_PER_ROUND);
    let mut total = 0.0;
    let batches = [WARM_UP_QUERIES, QUERIES_PER_ROUND].map(|count| {
        let each = count / subjects.len();
        let inputs = |subject| (0..each.max(1)).map(|_| input(subject)).collect::<Vec<_>>();
        subjects.iter().map(inputs).collect::<Vec<_>>()
    });
    for batch in &batches {
        black_box(&mut outputs).clear();
        total = seconds(|| {
            for (subject, inputs) in subjects.iter_mut().zip(batch) {
                outputs.extend(inputs.iter().map(|input| ask(subject, input)));
            }
        });
    }
    Sample { seconds: total / outputs.len() as f64, answer: answer(outputs) }
}

fn time_pairs<const D: usize, I: Index<D>>(subjects: &mut [Subject<D, I>]) -> Sample {
    let boxes = subjects.len() * subjects[0].boxes.len();
    let mut found = Vec::with_capacity(subjects.len());
    let mut total = 0.0;
    for _ in 0..if boxes <= MOST_BOXES_TO_WARM { 2 } else { 1 } {
        black_box(&mut found).clear();
        total = seconds(|| found.extend(subjects.iter_mut().map(Subject::digest_of_pairs)));
    }
    Sample { seconds: total / boxes as f64, answer: Answer::Ids(found) }
}
