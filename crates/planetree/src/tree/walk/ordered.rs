//! Visiting entries near first, skipping whatever is past a limit that keeps shrinking.

use fearless_simd::{dispatch, prelude::*, u32x16};

use super::{Gauge, Meter, Scope};
use crate::Vector;
use crate::geometry::lesser;
use crate::tree::hierarchy::{ENTRY, MAX_HEIGHT, Place, WIDTH, keys};

/// Calls `visit` for each entry that may be within the limit. It returns the new limit, or a
/// negative number to stop. The children of each node are taken nearest first.
#[inline(never)]
pub fn nearest_first<V: Vector, G: Gauge<V>>(
    scope: Scope<'_, V>,
    gauge: &G,
    limit: f64,
    meter: &mut impl Meter,
    visit: &mut dyn FnMut(Place) -> f64,
) {
    let hierarchy = scope.hierarchy;
    let Some(root) = hierarchy.root else { return };
    let key_of =
        |limit: f64| lesser(gauge.scale(limit).abs(), f32::MAX).to_bits() | (WIDTH as u32 - 1);
    dispatch!(hierarchy.simd, simd => {
        let mut limit = key_of(limit);
        // For each ancestor of `node`, the keys of the children not yet taken.
        let mut stack = [(0, [0; WIDTH]); MAX_HEIGHT];
        let mut depth = 0;
        let mut node = root;
        meter.visit(1);
        let mut waiting = keys(simd, gauge.lower_bounds(simd, hierarchy.node(node)));
        loop {
            let key = waiting.reduce_min();
            if key > limit {
                if depth == 0 {
                    return;
                }
                depth -= 1;
                node = stack[depth].0;
                waiting = u32x16::load_array_ref(simd, &stack[depth].1);
                continue;
            }
            waiting |= waiting.simd_eq(key).to_vector().cast_unsigned();
            let place = Place::new(node, key as usize % WIDTH);
            let child = hierarchy.child(place);
            if !scope.admits(child) {
                continue;
            }
            if child & ENTRY != 0 {
                let distance = visit(place);
                if distance < 0.0 {
                    return;
                }
                limit = key_of(distance);
            } else {
                stack[depth] = (node, waiting.to_array());
                depth += 1;
                node = child;
                meter.visit(depth + 1);
                waiting = keys(simd, gauge.lower_bounds(simd, hierarchy.node(node)));
            }
        }
    });
}
