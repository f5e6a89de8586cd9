//! The right contacts, from looking at every pair.

use planetree::{Collider, ColliderId, Manifold, Motion, ShapeKind, Vector, World};

pub type Pair = (ColliderId, ColliderId);
/// The pairs that touch, sorted. Those with a sensor have no manifolds.
pub type Touches<V> = Vec<(Pair, Vec<Manifold<V>>)>;

fn is_half_space<V: Vector>(collider: &Collider<V>) -> bool {
    matches!(collider.shape.kind(), ShapeKind::HalfSpace(_))
}

/// The pair filter of the tests.
pub fn keeps((_, a): (ColliderId, &u32), (_, b): (ColliderId, &u32)) -> bool {
    (a + 2 * b) % 7 > 0
}

pub fn expected_touches<V: Vector>(world: &World<V, u32>) -> Touches<V> {
    let (all, mut touches) = (Vec::from_iter(world.iter()), Vec::new());
    for (position, &(a, first, of_a)) in all.iter().enumerate() {
        for &(b, second, of_b) in &all[position + 1..] {
            if [first.motion, second.motion] == [Motion::Fixed; 2]
                || (is_half_space(first) && is_half_space(second))
                || !first.layers.meets(second.layers)
                || !keeps((a, of_a), (b, of_b))
            {
                continue;
            }
            let mut manifolds = Vec::new();
            let touch = if first.is_sensor || second.is_sensor {
                first.posed().overlaps(second.posed())
            } else {
                first.posed().manifolds(second.posed(), world.margin(), &mut manifolds);
                !manifolds.is_empty()
            };
            touches.extend(touch.then_some(((a, b), manifolds)));
        }
    }
    touches
}

pub fn reported_touches<V: Vector>(world: &World<V, u32>) -> Touches<V> {
    assert!(world.contacts().map(|pair| (pair.a, pair.b)).is_sorted());
    assert!(world.sensor_pairs().is_sorted());
    let solid = world.contacts().map(|pair| ((pair.a, pair.b), pair.manifolds.to_vec()));
    let mut touches: Vec<_> = solid.chain(world.sensor_pairs().map(|ids| (ids, vec![]))).collect();
    touches.sort_by_key(|&(ids, _)| ids);
    touches
}

/// The pairs of `touches` that are not in `others`.
pub fn missing_from<V>(others: &Touches<V>, touches: &Touches<V>) -> Vec<Pair> {
    let is_missing = |ids: &Pair| others.binary_search_by_key(ids, |&(ids, _)| ids).is_err();
    touches.iter().map(|&(ids, _)| ids).filter(is_missing).collect()
}

#[track_caller]
pub fn assert_same_touches<V: Vector>(actual: &Touches<V>, expected: &Touches<V>) {
    assert_eq!(missing_from(actual, expected), [], "missing");
    assert_eq!(missing_from(expected, actual), [], "extra");
    assert_eq!(actual.len(), expected.len());
    actual.iter().zip(expected).for_each(|(actual, expected)| assert_eq!(actual, expected));
}
