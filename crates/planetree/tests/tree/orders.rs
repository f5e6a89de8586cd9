//! Orders of arrival that turn a tree without upkeep into a list.

use fastrand::Rng;
use planetree::glam::DVec3;
use planetree::{Aabb3, MAX_COORDINATE, Tree3, max_height};

use crate::brute_force::{assert_queries_agree, assert_sound};
use crate::scenes::{cube, in_row, point};

fn assert_stays_shallow(mut nth_box: impl FnMut(u32) -> Aabb3) {
    for (count, samples) in [(100, 100), (1_000_000, 2)] {
        let (mut tree, mut boxes) = (Tree3::new(), Vec::new());
        for number in 0..count {
            let aabb = nth_box(number);
            boxes.push((tree.insert(aabb, number), aabb));
            assert!(tree.height() <= max_height(tree.len()), "after {number} boxes");
        }
        assert_sound(&tree);
        assert_queries_agree(&tree, &boxes, samples);
    }
}

#[test]
fn the_height_bound_is_the_documented_formula() {
    let lens = [0, 1, 7, 8, 31, 32, 100, 1_000_000];
    assert_eq!(lens.map(max_height), [0, 1, 1, 2, 2, 3, 3, 10]);
}

#[test]
fn a_row_stays_shallow() {
    assert_stays_shallow(|n| in_row(n.into()));
}

#[test]
fn a_row_in_reverse_stays_shallow() {
    assert_stays_shallow(|n| in_row(1e6 - f64::from(n)));
}

#[test]
fn a_diagonal_stays_shallow() {
    assert_stays_shallow(|n| cube(DVec3::splat(n.into()), 1.0));
}

#[test]
fn identical_boxes_stay_shallow() {
    assert_stays_shallow(|_| in_row(3.0));
}

#[test]
fn nested_boxes_stay_shallow() {
    assert_stays_shallow(|n| cube(DVec3::ZERO, f64::from(n) + 1.0));
}

#[test]
fn boxes_at_doubling_distances_stay_shallow() {
    assert_stays_shallow(|n| in_row(((1_u64 << (n % 51)) as f64).min(MAX_COORDINATE - 0.5)));
}

#[test]
fn flat_boxes_in_one_plane_stay_shallow() {
    let (mut rng, flat) = (Rng::with_seed(1), DVec3::new(1.0, 0.0, 1.0));
    assert_stays_shallow(|_| {
        Aabb3::from_center(point::<DVec3>(&mut rng, 1000.0) * flat, flat).unwrap()
    });
}

#[test]
fn points_stay_shallow() {
    let mut rng = Rng::with_seed(1);
    assert_stays_shallow(|_| cube(point(&mut rng, 100.0), 0.0));
}
