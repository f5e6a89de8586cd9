//! Finds the best normal on a circle of normals, by branch and bound.
//!
//! Along the circle, the gap that one pair of points allows is a sine wave, and the gap between the
//! shapes is the least of all such waves. So the waves at the two ends of an arc bound it from above.

use glam::DVec2;

use crate::geometry::directions::{split, unit};

/// How many times an arc is halved while it is known to hold a peak.
const DEEPEST: u32 = 56;

/// The function `swing · u + level` of a unit vector `u`.
#[derive(Clone, Copy)]
pub struct Wave {
    pub swing: DVec2,
    pub level: f64,
}

impl Wave {
    fn at(self, u: DVec2) -> f64 {
        self.swing.dot(u) + self.level
    }

    fn slope(self, u: DVec2) -> f64 {
        u.perp_dot(self.swing)
    }
}

type Sample = (DVec2, Wave);

pub struct Ring<'a> {
    /// The wave that is least at a place.
    pub wave: &'a dyn Fn(DVec2) -> Wave,
    pub tolerance: f64,
    /// How many times an arc is halved on the mere chance of a peak. Between shapes that are round
    /// about one centre, the bound is too weak to rule any out.
    pub patience: u32,
    /// The value to beat.
    pub best: f64,
    /// Where it was beaten.
    pub found: Option<DVec2>,
}

impl Ring<'_> {
    /// Searches between places that run anticlockwise, at most a quarter turn apart. Up to five.
    pub fn search(&mut self, stops: &[DVec2]) {
        let mut samples = [self.sample(stops[0]); 5];
        for (sample, &stop) in samples.iter_mut().zip(stops).skip(1) {
            *sample = self.sample(stop);
        }
        for ends in samples[..stops.len()].windows(2) {
            self.refine(ends[0], ends[1], 0);
        }
    }

    fn sample(&mut self, u: DVec2) -> Sample {
        let wave = (self.wave)(u);
        if wave.at(u) > self.best {
            (self.best, self.found) = (wave.at(u), Some(u));
        }
        (u, wave)
    }

    fn refine(&mut self, start: Sample, end: Sample, depth: u32) {
        let has_peak =
            |(u, from): Sample, (v, to): Sample| from.slope(u) > 0.0 && to.slope(v) < 0.0;
        if depth >= if has_peak(start, end) { DEEPEST } else { self.patience } {
            return;
        }
        let top = top_of_bound(start, end);
        if start.1.at(top).min(end.1.at(top)) <= self.best + self.tolerance {
            return;
        }
        let middle = self.sample(top);
        let mut halves = [(start, middle), (middle, end)];
        if middle.1.slope(top) > 0.0 {
            halves.reverse();
        }
        for (start, end) in halves {
            self.refine(start, end, depth + 1);
        }
    }
}

/// Where, between the ends, the lesser of their two waves may be higher than at the ends.
fn top_of_bound((u, first): Sample, (v, second): Sample) -> DVec2 {
    let crossing = split(first.swing - second.swing).map(|(direction, length)| {
        let cosine = ((second.level - first.level) / length).clamp(-1.0, 1.0);
        direction * cosine - direction.perp() * (1.0 - cosine * cosine).sqrt()
    });
    let middle = unit(u + v);
    let crossing = match crossing {
        Some(it) if u.perp_dot(it) < 0.0 && it.dot(middle) > 0.0 => u,
        Some(it) if it.perp_dot(v) < 0.0 && it.dot(middle) > 0.0 => v,
        Some(it) if it.dot(middle) > 0.0 => it,
        _ => middle,
    };
    let peak = |wave: Wave, from: DVec2, to: DVec2| {
        (wave.slope(from) > 0.0 && wave.slope(to) < 0.0).then(|| unit(wave.swing))
    };
    let height = |it: &DVec2| first.at(*it).min(second.at(*it));
    let peaks = [peak(first, u, crossing), peak(second, crossing, v)].into_iter().flatten();
    peaks.fold(crossing, |best, it| if height(&it) > height(&best) { it } else { best })
}
