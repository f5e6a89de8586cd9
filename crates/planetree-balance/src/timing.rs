//! Times from several rounds, and when two of them really differ.

use serde::Serialize;

/// Medians that are closer than this share of the greater one count as equal.
const TIE: f64 = 0.05;

/// Nanoseconds for one operation, over the rounds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Timing {
    /// The middle round.
    pub median: f64,
    /// The lower quartile.
    pub low: f64,
    /// The upper quartile.
    pub high: f64,
}

impl Timing {
    /// There must be a sample. Quartiles round outward, so of three they are the extremes.
    pub(crate) fn of(mut samples: Vec<f64>) -> Self {
        samples.sort_by(f64::total_cmp);
        let last = samples.len() - 1;
        let median = 0.5 * (samples[last / 2] + samples[last.div_ceil(2)]);
        Self { median, low: samples[last / 4], high: samples[last - last / 4] }
    }

    /// How much longer this takes than `other`, or 0 if the difference is slight or within noise.
    pub(crate) fn excess_over(self, other: Self) -> f64 {
        let excess = self.median - other.median;
        let is_slight = excess.abs() < TIE * self.median.max(other.median);
        let is_noise = self.low <= other.high && other.low <= self.high;
        if is_slight || is_noise { 0.0 } else { excess }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_disturbed_round_changes_nothing() {
        let timing = Timing::of(vec![12.0, 9000.0, 10.0, 13.0, 11.0]);
        assert_eq!(timing, Timing { median: 12.0, low: 11.0, high: 13.0 });
        assert_eq!(Timing::of(vec![4.0, 1.0, 2.0, 3.0]).median, 2.5);
    }

    #[test]
    fn slight_or_noisy_differences_are_ties() {
        let base = Timing::of(vec![99.0, 100.0, 101.0]);
        let excess = |samples: [f64; 3]| Timing::of(samples.to_vec()).excess_over(base);
        assert_eq!(excess([103.0, 104.0, 105.0]), 0.0);
        assert_eq!(excess([100.0, 150.0, 160.0]), 0.0);
        assert_eq!(excess([140.0, 150.0, 160.0]), 50.0);
        assert_eq!(excess([70.0, 80.0, 90.0]), -20.0);
    }
}
