//! Averages, and timing within one process.

use std::time::Instant;

/// The value with `fraction` of the others below it, interpolated. `None` without values.
pub fn percentile(mut values: Vec<f64>, fraction: f64) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    let rank = values.len().checked_sub(1)? as f64 * fraction;
    let (below, above) = (values[rank.floor() as usize], values[rank.ceil() as usize]);
    Some(below + (above - below) * rank.fract())
}

/// The middle value.
pub fn median(values: Vec<f64>) -> Option<f64> {
    percentile(values, 0.5)
}

/// The mean for ratios: 2 and 1/2 give 1.
pub fn geometric_mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let logs: Vec<f64> = values.into_iter().map(f64::ln).collect();
    (!logs.is_empty()).then(|| (logs.iter().sum::<f64>() / logs.len() as f64).exp())
}

/// How long `work` takes.
#[inline]
pub fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// Runs `round` for each of two rivals in turn, and gives the medians of what it returns.
///
/// It is told the rival and the round. Round 0 is a warm-up and does not count.
pub fn interleaved(rounds: u64, mut round: impl FnMut(usize, u64) -> f64) -> [f64; 2] {
    let times: Vec<_> = (0..=rounds).map(|nth| [round(0, nth), round(1, nth)]).skip(1).collect();
    [0, 1].map(|rival| median(times.iter().map(|it| it[rival]).collect()).unwrap_or(f64::NAN))
}
