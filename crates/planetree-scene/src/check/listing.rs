//! Lists that keep only their worst entries, so that memory does not grow with the count.

use std::cmp::Ordering;

/// The first findings in order, and how many there are in all.
#[derive(Clone, Debug, PartialEq)]
pub struct Listing<T> {
    /// The deepest first; then by object.
    pub listed: Vec<T>,
    /// The full count, which is more than `listed.len()` if the limit was reached.
    pub total: u64,
}

impl<T> Listing<T> {
    /// How many findings the limit left out.
    pub fn unlisted(&self) -> u64 {
        self.total - self.listed.len() as u64
    }
}

/// Findings have a total order, so what is listed does not depend on the order they are found in.
pub(super) trait Finding: Copy {
    fn depth(&self) -> f64;
    fn tie_break(&self) -> (usize, usize);

    #[inline]
    fn order(&self, other: &Self) -> Ordering {
        other
            .depth()
            .total_cmp(&self.depth())
            .then_with(|| self.tie_break().cmp(&other.tie_break()))
    }
}

pub(super) struct Collector<T> {
    listing: Listing<T>,
    limit: usize,
    /// The best finding dropped so far. Whatever comes after it need not be kept.
    cutoff: Option<T>,
}

impl<T: Finding> Collector<T> {
    pub fn new(limit: usize) -> Self {
        Self { listing: Listing { listed: Vec::new(), total: 0 }, limit, cutoff: None }
    }

    #[inline]
    pub fn push(&mut self, finding: T) {
        self.listing.total += 1;
        if self.cutoff.is_none_or(|cutoff| finding.order(&cutoff).is_lt()) {
            self.listing.listed.push(finding);
            // Trimming only at twice the limit makes it constant work for each finding.
            if self.listing.listed.len() / 2 > self.limit {
                self.trim();
            }
        }
    }

    fn trim(&mut self) {
        let listed = &mut self.listing.listed;
        if listed.len() > self.limit {
            self.cutoff = Some(*listed.select_nth_unstable_by(self.limit, T::order).1);
            listed.truncate(self.limit);
        }
    }

    pub fn finish(mut self) -> Listing<T> {
        self.trim();
        self.listing.listed.sort_unstable_by(T::order);
        self.listing
    }
}
