//! Visiting the children of each node nearest first, skipping whatever is past a limit that keeps
//! shrinking. It is the fastest way to one result.

use fearless_simd::{dispatch, prelude::*, u32x16};

use super::buffer::Buffer;
use super::{Aim, Gauge, Meter, Scope};
use crate::Vector;
use crate::geometry::lesser;
use crate::tree::hierarchy::{ENTRY, MAX_HEIGHT, Place, WIDTH, keys};

/// Is given each entry that may be within the limit. Returns the new limit, or less than 0 to stop.
pub type Visit<'a> = &'a mut dyn FnMut(Place) -> f64;

/// The greatest key within `limit`, if the bits of `address` are not part of the distance.
#[inline(always)]
pub fn limit_key<V: Vector>(gauge: &impl Gauge<V>, limit: f64, address: u32) -> u32 {
    lesser(gauge.scale(limit).abs(), f32::MAX).to_bits() | address
}

/// The least of `keys` above `key`, or `u32::MAX`.
#[inline(always)]
pub fn key_after<S: Simd>(keys: u32x16<S>, key: u32) -> u32 {
    // The others wrap around to the top, and saturate on the way back.
    (keys - (key + 1)).reduce_min().saturating_add(key + 1)
}

/// A node with children still to take.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
struct Frame {
    keys: [u32; WIDTH],
    node: u32,
    next: u32,
}

#[inline(never)]
pub fn depth_first<V: Vector, A: Aim<V>>(
    scope: Scope<'_, V>,
    (aim, origin): (&A, &V),
    limit: f64,
    meter: &mut impl Meter,
    visit: Visit<'_>,
) {
    const LANE: u32 = WIDTH as u32 - 1;
    let nodes = &scope.hierarchy.nodes[..];
    let Some(mut index) = scope.hierarchy.root else { return };
    dispatch!(scope.hierarchy.simd, simd => {
        let gauge = aim.gauge(limit, *origin);
        let mut limit = limit_key(&gauge, limit, LANE);
        let mut stack = Buffer::<Frame, MAX_HEIGHT>::new();
        loop {
            meter.visit(stack.len() + 1);
            let mut node = &nodes[index as usize];
            let mut row = keys(simd, gauge.lower_bounds(simd, node));
            let mut key = row.reduce_min();
            index = loop {
                while key > limit {
                    let Some(frame) = stack.pop() else { return };
                    (index, key) = (frame.node, frame.next);
                    (node, row) = (&nodes[index as usize], u32x16::load_array(simd, frame.keys));
                }
                let (lane, next) = ((key & LANE) as usize, key_after(row, key));
                let child = node.children[lane];
                stack.push_if(Frame { keys: row.to_array(), node: index, next }, next <= limit);
                if !scope.admits(child) {
                } else if child & ENTRY == 0 {
                    break child;
                } else {
                    let distance = visit(Place::new(index, lane));
                    if distance < 0.0 {
                        return;
                    }
                    limit = limit_key(&gauge, distance, LANE);
                }
                key = u32::MAX;
            };
        }
    });
}
