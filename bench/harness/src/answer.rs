//! What a round found, and who is right when libraries differ.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// `f32` and `f64` arithmetic may disagree on whether a grazing ray hits, this often.
const GRAZING_RAYS: f64 = 0.002;
const RELATIVE_ERROR: f32 = 1e-3;

/// A count and a checksum of ids, in any order. Cheap enough to be filled while timing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Digest {
    count: u64,
    sum: u64,
}

impl Digest {
    /// Adds a pair in either order.
    #[inline]
    pub fn add_pair(&mut self, a: u32, b: u32) {
        self.add((u64::from(a) + 1) * (u64::from(b) + 1));
    }

    /// How many were added.
    pub fn count(self) -> u64 {
        self.count
    }

    /// Adds one value.
    #[inline]
    pub fn add(&mut self, value: u64) {
        self.count += 1;
        self.sum = self.sum.wrapping_add(value);
    }
}

/// The pairs that began and ended in a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Changes {
    /// They overlap now, and did not.
    pub began: Digest,
    /// They overlapped, and do not now.
    pub ended: Digest,
}

/// The result of a round.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Answer {
    /// One for each query, world or frame. They must be equal.
    Ids(Vec<Digest>),
    /// One for each ray; infinite for a miss.
    Hits(Vec<f32>),
    /// One for each point.
    Distances(Vec<f32>),
}

impl Answer {
    /// Whether the two differ by no more than rounding explains.
    pub fn agrees_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Ids(a), Self::Ids(b)) => a == b,
            (Self::Hits(a), Self::Hits(b)) => are_close(a, b, GRAZING_RAYS),
            (Self::Distances(a), Self::Distances(b)) => are_close(a, b, 0.0),
            _ => false,
        }
    }
}

fn are_close(a: &[f32], b: &[f32], outliers: f64) -> bool {
    let close = |(a, b): &(&f32, &f32)| a == b || (*a - *b).abs() <= RELATIVE_ERROR * a.min(**b);
    let apart = a.len() - a.iter().zip(b).filter(close).count();
    a.len() == b.len() && apart as f64 <= outliers * a.len() as f64
}

/// The answer that most libraries give. Each library has one vote; a tie goes to the last.
pub fn consensus<'a>(answers: &[(&str, &'a Answer)]) -> Option<&'a Answer> {
    let votes = |answer: &&Answer| {
        let backers = answers.iter().filter(|(_, other)| answer.agrees_with(other));
        backers.map(|(library, _)| library).collect::<BTreeSet<_>>().len()
    };
    answers.iter().map(|&(_, answer)| answer).max_by_key(votes)
}
