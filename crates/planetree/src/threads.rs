//! Work that the `rayon` feature spreads over threads. Results never depend on how many.

#[cfg(feature = "rayon")]
use rayon::prelude::*;

/// Whether a job of `size` is worth waking other threads, given the `least` size that is.
#[inline]
pub fn worthwhile(size: usize, least: usize) -> bool {
    #[cfg(feature = "rayon")]
    return size >= least && rayon::current_num_threads() > 1;
    #[cfg(not(feature = "rayon"))]
    return (size, least).0 == usize::MAX;
}

/// What `job` adds to a list for each item and its position, in the order of the items.
pub fn flat_map<I: Sync, O: Send>(
    items: &[I],
    job: impl Fn(usize, &I, &mut Vec<O>) + Sync,
) -> Vec<O> {
    let run = |first: usize, items: &[I]| {
        let mut output = Vec::with_capacity(items.len());
        (first..).zip(items).for_each(|(position, item)| job(position, item, &mut output));
        output
    };
    #[cfg(feature = "rayon")]
    if worthwhile(items.len(), 1024) {
        const CHUNK: usize = 256;
        let chunks = items.par_chunks(CHUNK).enumerate();
        let outputs: Vec<_> = chunks.map(|(chunk, items)| run(chunk * CHUNK, items)).collect();
        let mut all = Vec::with_capacity(outputs.iter().map(Vec::len).sum());
        outputs.into_iter().for_each(|output| all.extend(output));
        return all;
    }
    run(0, items)
}

/// Runs `job` on each item.
pub fn for_each<I: Send>(items: &mut [I], job: impl Fn(&mut I) + Sync + Send) {
    #[cfg(feature = "rayon")]
    if worthwhile(items.len(), 2) {
        return items.par_iter_mut().for_each(job);
    }
    items.iter_mut().for_each(job);
}

pub fn sort(keys: &mut [u64]) {
    #[cfg(feature = "rayon")]
    if worthwhile(keys.len(), 16_384) {
        return keys.par_sort_unstable();
    }
    keys.sort_unstable();
}
