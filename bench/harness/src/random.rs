//! Seeded numbers, so that every process makes the same inputs.

use std::array::from_fn;

use fastrand::Rng;

use crate::geometry::{length, normalized};

pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

pub fn vector<const D: usize>(rng: &mut Rng, low: f32, high: f32) -> [f32; D] {
    from_fn(|_| between(rng, low, high))
}

/// A unit vector, with every direction as likely.
pub fn direction<const D: usize>(rng: &mut Rng) -> [f32; D] {
    loop {
        let candidate = vector(rng, -1.0, 1.0);
        if (0.1..1.0).contains(&length(candidate)) {
            return normalized(candidate);
        }
    }
}
