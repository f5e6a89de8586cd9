//! Visiting entries in the order of their distance. It is the fastest way to several results, as
//! few are found only to be displaced.

use fearless_simd::{dispatch, prelude::*, u32x16};

use super::buffer::Buffer;
use super::ordered::{Visit, key_after, limit_key};
use super::{Aim, Gauge, Scope};
use crate::Vector;
use crate::tree::hierarchy::{ENTRY, Place, WIDTH, lane_numbers};

/// The low bits of a key hold the row and lane that it stands for, and the others its distance.
const ADDRESS: u32 = (WIDTH * WIDTH) as u32 - 1;

#[inline(never)]
pub fn best_first<V: Vector>(
    scope: Scope<'_, V>,
    (aim, origin): (&impl Aim<V>, &V),
    limit: f64,
    visit: Visit<'_>,
) {
    let Some(root) = scope.hierarchy.root else { return };
    dispatch!(scope.hierarchy.simd, simd => {
        let gauge = aim.gauge(limit, *origin);
        Search { scope, gauge, limit: limit_key(&gauge, limit, ADDRESS), visit }.below(simd, root)
    });
}

struct Search<'a, V: Vector, G> {
    scope: Scope<'a, V>,
    gauge: G,
    limit: u32,
    visit: Visit<'a>,
}

impl<V: Vector, G: Gauge<V>> Search<'_, V, G> {
    /// Always takes the nearest child of all the nodes opened so far, which needs no sorting and
    /// no branch on which node that is. Once it has a row for 16 nodes, it searches each further
    /// one apart, so it recurses at most once a level.
    ///
    /// Returns the new limit, or `None` to stop.
    #[inline(always)]
    fn below<S: Simd>(mut self, simd: S, top: u32) -> Option<u32> {
        let hierarchy = self.scope.hierarchy;
        let none = u32x16::splat(simd, u32::MAX);
        let mut nodes = [0; WIDTH];
        let mut rows = Buffer::<[u32; WIDTH], WIDTH>::new();
        // For each row, the least key not yet taken.
        let mut fronts = none;
        let (mut node, mut key) = (top, u32::MAX);
        loop {
            let row = rows.len() as u32;
            let distances = self.gauge.lower_bounds(simd, hierarchy.node(node)).to_bits();
            let keys = (distances & (i32::MAX as u32 & !ADDRESS))
                | (lane_numbers(simd) | (row * WIDTH as u32));
            let nearest = keys.reduce_min();
            key = key.min(nearest);
            fronts = lane_numbers(simd).simd_eq(row).select(u32x16::splat(simd, nearest), fronts);
            nodes[row as usize % WIDTH] = node;
            rows.push(keys.to_array());
            node = loop {
                if key > self.limit {
                    return Some(self.limit);
                }
                let row = (key & ADDRESS) / WIDTH as u32;
                let place = Place::new(nodes[row as usize], key as usize % WIDTH);
                let child = hierarchy.child(place);
                let next =
                    key_after(u32x16::load_array_ref(simd, &rows.as_slice()[row as usize]), key);
                let this_row = lane_numbers(simd).simd_eq(row);
                key = this_row.select(none, fronts).reduce_min().min(next);
                fronts = this_row.select(u32x16::splat(simd, next), fronts);
                if !self.scope.admits(child) {
                } else if child & ENTRY != 0 {
                    let distance = (self.visit)(place);
                    if distance < 0.0 {
                        return None;
                    }
                    self.limit = limit_key(&self.gauge, distance, ADDRESS);
                } else if rows.len() < WIDTH {
                    break child;
                } else {
                    self.limit = Search { visit: self.visit, ..self }.apart(simd, child)?;
                }
            };
        }
    }

    #[inline(never)]
    fn apart<S: Simd>(self, simd: S, top: u32) -> Option<u32> {
        simd.vectorize(
            #[inline(always)]
            || self.below(simd, top),
        )
    }
}
