//! Work that the `rayon` feature spreads over threads. Results never depend on how many.

#[cfg(feature = "rayon")]
use rayon::prelude::*;

/// How many threads to use for a job of `size`, given the `least` size that is worth waking any.
#[inline]
pub fn count_for(size: usize, least: usize) -> usize {
    if size < least {
        return 1;
    }
    #[cfg(feature = "rayon")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "rayon"))]
    1
}

/// Runs `job` on each item and its position: on threads if there is more than one of them.
#[inline]
pub fn for_each<I: Send>(threads: usize, items: &mut [I], job: impl Fn(usize, &mut I) + Sync) {
    let job = |(position, item)| job(position, item);
    if threads > 1 {
        #[cfg(feature = "rayon")]
        return items.par_iter_mut().enumerate().for_each(job);
    }
    items.iter_mut().enumerate().for_each(job);
}

/// Runs both jobs, on two threads if it can.
#[inline]
pub fn join(first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    #[cfg(feature = "rayon")]
    rayon::join(first, second);
    #[cfg(not(feature = "rayon"))]
    (first(), second());
}

/// What `job` adds to a list for each of `shares` shares of some work, in their order.
pub fn gather<O: Send>(shares: usize, job: impl Fn(usize, &mut Vec<O>) + Sync) -> Vec<O> {
    let mut outputs: Vec<Vec<O>> = (0..shares).map(|_| Vec::new()).collect();
    for_each(shares, &mut outputs, job);
    let joined = outputs.into_iter().reduce(|mut all, output| {
        all.extend(output);
        all
    });
    joined.unwrap_or_default()
}

/// What `job` adds to a list for each item and its position, in the order of the items.
pub fn flat_map<I: Sync, O: Send>(
    items: &[I],
    job: impl Fn(usize, &I, &mut Vec<O>) + Sync,
) -> Vec<O> {
    // More shares than threads, as queries differ in cost.
    let shares = count_for(items.len(), 1024) * 4 - 3;
    gather(shares, |share, output| {
        let range = Share { index: share, of: shares }.range(items.len());
        output.reserve(range.len());
        range.for_each(|position| job(position, &items[position], output));
    })
}

/// One of several equal parts of a job.
#[derive(Clone, Copy)]
pub struct Share {
    pub index: usize,
    pub of: usize,
}

impl Share {
    pub const ALL: Self = Self { index: 0, of: 1 };

    #[inline]
    pub fn range(self, len: usize) -> std::ops::Range<usize> {
        let size = if self.of == 1 { len } else { len.div_ceil(self.of) };
        len.min(self.index * size)..len.min((self.index + 1) * size)
    }
}
