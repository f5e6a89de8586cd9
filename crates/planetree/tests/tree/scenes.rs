//! Seeded boxes, and trees of them whose payloads count up from 0.

use fastrand::Rng;
use planetree::{Aabb, Tree, Vector};

pub fn cube<V: Vector>(center: V, side: f64) -> Aabb<V> {
    Aabb::from_center(center, V::splat(side / 2.0)).unwrap()
}

/// A unit cube at `x` on the x axis. It touches those at `x - 1` and `x + 1`.
pub fn in_row<V: Vector>(x: f64) -> Aabb<V> {
    cube(V::from_fn(|axis| if axis == 0 { x } else { 0.0 }), 1.0)
}

/// A point in a cube of this side about the origin.
pub fn point<V: Vector>(rng: &mut Rng, side: f64) -> V {
    V::from_fn(|_| (rng.f64() - 0.5) * side)
}

/// The side of a world in which `count` unit cubes each touch about one other.
pub fn world_side<V: Vector>(count: usize) -> f64 {
    2.0 * (count as f64).powf(1.0 / V::DIM as f64)
}

pub fn scattered<V: Vector>(rng: &mut Rng, count: usize) -> Vec<Aabb<V>> {
    let side = world_side::<V>(count);
    (0..count).map(|_| cube(point(rng, side), 0.5 + rng.f64())).collect()
}

pub fn built<V: Vector>(boxes: &[Aabb<V>]) -> Tree<V, u32> {
    boxes.iter().copied().zip(0..).collect()
}

pub fn inserted<V: Vector>(boxes: &[Aabb<V>]) -> Tree<V, u32> {
    let mut tree = Tree::new();
    for (&aabb, number) in boxes.iter().zip(0..) {
        tree.insert(aabb, number);
    }
    tree
}
