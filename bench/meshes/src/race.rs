//! Timing several libraries on the same cases, in turn.

use std::hint::black_box;

use anyhow::{Result, ensure};
use harness::stats::{median, seconds};

use crate::model::SIZE;

/// Runs every case, and gives a number for each.
pub type Job<'a> = Box<dyn FnMut(&mut Vec<f64>) + 'a>;

pub fn job<'a, C: 'a>(
    cases: impl IntoIterator<Item = C>,
    mut query: impl FnMut(&C) -> f64 + 'a,
) -> Job<'a> {
    let cases: Vec<C> = cases.into_iter().collect();
    Box::new(move |answers| answers.extend(cases.iter().map(|case| query(black_box(case)))))
}

/// The seconds that a case takes planetree, and each peer's name and least time.
///
/// Fails unless each peer's answers are within 1e-4 of the model's size of planetree's in all but one case in fifty:
/// `f32` judges some grazes differently.
pub fn race<'a>(
    rounds: u32,
    ours: Job<'a>,
    peers: Vec<(&'static str, Job<'a>)>,
) -> Result<(f64, Vec<(&'static str, f64)>)> {
    let mut runners: Vec<_> =
        [("planetree", ours)].into_iter().chain(peers).map(|it| (it, Vec::new())).collect();
    let (mut expected, mut answers) = (Vec::new(), Vec::new());
    (runners[0].0.1)(&mut expected);
    for ((name, job), _) in &mut runners[1..] {
        answers.clear();
        job(&mut answers);
        let agrees = |(a, b): &(&f64, &f64)| a == b || (*a - *b).abs() <= 1e-4 * SIZE;
        let wrong = expected.len() - answers.iter().zip(&expected).filter(agrees).count();
        ensure!(
            50 * wrong <= expected.len(),
            "{name} differs in {wrong} of {} cases",
            expected.len()
        );
    }
    for _ in 0..rounds {
        for ((_, job), times) in &mut runners {
            answers.clear();
            times.push(seconds(|| job(&mut answers)) / expected.len() as f64);
        }
    }
    let mut times: Vec<_> =
        runners.into_iter().filter_map(|((name, _), it)| Some((name, median(it)?))).collect();
    let (_, ours) = times.remove(0);
    times.sort_by(|a, b| b.0.cmp(a.0).then(a.1.total_cmp(&b.1)));
    times.dedup_by_key(|it| it.0);
    Ok((ours, times))
}
