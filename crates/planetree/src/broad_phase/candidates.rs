//! Pairs whose lanes overlap. Until either lane changes, no other pair can come to touch.

use super::roster::{AWAKE, DIRTY, Roster};
use crate::tree::slots::pair_key;

/// Set on `b` if the two touched at the last step.
const TOUCHING: u32 = 1 << 31;

/// Results are gathered this many at a time, without a branch on each.
const CHUNK: usize = 128;

#[derive(Clone, Copy)]
struct Candidate {
    a: u32,
    b: u32,
}

impl Candidate {
    #[inline(always)]
    fn new(a: u32, b: u32, touching: bool) -> Self {
        Self { a, b: if touching { b | TOUCHING } else { b } }
    }

    #[inline(always)]
    fn parts(self) -> (u32, u32, bool) {
        (self.a, self.b & !TOUCHING, self.b & TOUCHING != 0)
    }
}

/// Some of the candidates, and what a step found among them. A pair may be listed as both ended
/// and begun, in which case it did neither.
#[derive(Clone, Default)]
pub struct Candidates {
    list: Vec<Candidate>,
    pub began: Vec<u64>,
    pub ended: Vec<u64>,
}

/// Adds the items whose flag is set.
#[inline(always)]
fn extend_where<T: Copy>(
    list: &mut Vec<T>,
    items: impl ExactSizeIterator<Item = (T, bool)>,
    filler: T,
) {
    let mut len = list.len();
    list.resize(len + items.len(), filler);
    for (item, wanted) in items {
        list[len] = item;
        len += usize::from(wanted);
    }
    list.truncate(len);
}

impl Candidates {
    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// Adds the `pairs` whose flag is set. Those that touch have begun, if `announce`.
    #[inline(always)]
    pub fn add(
        &mut self,
        pairs: impl ExactSizeIterator<Item = (u32, u32, bool)>,
        announce: bool,
        touch: impl Fn(u32, u32) -> bool,
    ) {
        let start = self.list.len();
        let pairs = pairs.map(|(a, b, wanted)| (Candidate { a, b }, wanted));
        extend_where(&mut self.list, pairs, Candidate { a: 0, b: 0 });
        for candidate in &mut self.list[start..] {
            *candidate = Candidate::new(candidate.a, candidate.b, touch(candidate.a, candidate.b));
        }
        if announce {
            let added = self.list[start..].iter().map(|candidate| candidate.parts());
            extend_where(&mut self.began, added.map(|(a, b, now)| (pair_key(a, b), now)), 0);
        }
    }

    /// Drops the candidates of dirty entries. Those that touched have ended, for now.
    #[inline(always)]
    pub fn drop_dirty(&mut self, roster: &Roster) {
        let (mut kept, mut ended) = (0, [0; CHUNK]);
        for start in (0..self.list.len()).step_by(CHUNK) {
            let mut count = 0;
            for position in start..self.list.len().min(start + CHUNK) {
                let candidate = self.list[position];
                let (a, b, touched) = candidate.parts();
                let dirty = roster.either(a, b) & DIRTY != 0;
                self.list[kept] = candidate;
                kept += usize::from(!dirty);
                ended[count % CHUNK] = candidate.a as u64 | (b as u64) << 32;
                count += usize::from(dirty & touched);
            }
            self.ended.extend(
                ended[..count].iter().map(|&both| pair_key(both as u32, (both >> 32) as u32)),
            );
        }
        self.list.truncate(kept);
    }

    #[inline(always)]
    pub fn retest(&mut self, touch: impl Fn(u32, u32) -> bool) {
        for candidate in &mut self.list {
            let (a, b, touched) = candidate.parts();
            if touch(a, b) != touched {
                candidate.b ^= TOUCHING;
                if touched { &mut self.ended } else { &mut self.began }.push(pair_key(a, b));
            }
        }
    }

    /// Forgets the candidates between two sleepers. Waking either finds them again.
    pub fn drop_asleep(&mut self, roster: &Roster) {
        self.list.retain(|candidate| roster.either(candidate.a, candidate.parts().1) & AWAKE != 0);
    }

    /// Takes over what `other` found.
    #[inline(always)]
    pub fn take_events(&mut self, other: &mut Self) {
        self.began.append(&mut other.began);
        self.ended.append(&mut other.ended);
    }
}
