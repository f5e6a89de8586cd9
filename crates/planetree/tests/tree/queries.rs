//! Layers, stopping early, and odd arguments.

use std::ops::ControlFlow;

use fastrand::Rng;
use planetree::glam::DVec3;
use planetree::{Error, Ray3, Tree, Vector, box_distance};

use crate::brute_force::{ids, sorted_ids};
use crate::scenes::{built, cube, in_row, scattered};

fn a_layer_filter_skips_subtrees_without_that_layer<V: Vector>() {
    const RARE: u64 = 1 << 63;
    let mut tree = Tree::<V, u32>::new();
    for (aabb, number) in scattered(&mut Rng::with_seed(1), 20_000).into_iter().zip(0..) {
        tree.insert_on_layers(aabb, if number % 2000 == 0 { RARE } else { 1 }, number);
    }
    let all = tree.bounds().unwrap();
    let rare: Vec<_> = ids(&tree).into_iter().step_by(2000).collect();
    let visited = |tree: &Tree<V, u32>| tree.on_layers(RARE).overlap_cost(all).nodes_visited;
    assert_eq!(sorted_ids(tree.on_layers(RARE).overlaps(all)), rare);
    assert_eq!(tree.overlap_cost(all).nodes_visited, tree.stats().nodes);
    assert!(visited(&tree) <= rare.len() * tree.height());

    rare[..5].iter().for_each(|&id| tree.set_layers(id, 1).unwrap());
    rare[5..].iter().for_each(|&id| _ = tree.remove(id).unwrap());
    assert!(visited(&tree) <= 1);
    let ray = planetree::Ray::new(all.min(), all.size()).unwrap();
    assert!(tree.on_layers(RARE).ray_cost(ray, f64::INFINITY).nodes_visited <= 1);
}

in_2d_and_3d!(a_layer_filter_skips_subtrees_without_that_layer);

#[test]
fn a_closure_is_not_called_again_after_it_breaks() {
    let spot = cube(DVec3::ZERO, 1.0);
    let (tree, mut calls) = (built(&[spot; 500]), 0);
    let mut every_third = || {
        calls += 1;
        if calls % 3 == 0 { ControlFlow::Break(calls) } else { ControlFlow::Continue(()) }
    };
    assert_eq!(tree.for_each_overlap(spot, |_, _| every_third()), ControlFlow::Break(3));
    assert_eq!(tree.for_each_pair(|_, _| every_third()), ControlFlow::Break(6));
    assert_eq!(tree.for_each_pair_with(&tree, |_, _| every_third()), ControlFlow::Break(9));
    assert_eq!(calls, 9);
}

#[test]
fn odd_counts_distances_and_answers_give_no_nan() {
    let tree = built(&[in_row::<DVec3>(2.0), in_row(4.0)]);
    let k_nearest = |k| tree.k_nearest(DVec3::ZERO, k, f64::INFINITY, box_distance).unwrap().len();
    assert_eq!([0, 1, 2, 3, usize::MAX].map(k_nearest), [0, 1, 2, 2, 2]);

    let ray = Ray3::new(DVec3::ZERO, DVec3::X).unwrap();
    for distance in [-1.0, f64::NAN] {
        assert_eq!(tree.cast_ray(ray, distance, box_distance), None);
        let nearest = tree.nearest(DVec3::ZERO, distance, box_distance);
        assert!(matches!(nearest, Err(Error::Negative { .. })));
    }
    assert!(matches!(tree.nearest(DVec3::NAN, 1.0, box_distance), Err(Error::NotFinite { .. })));

    let given = |answer| Some(tree.cast_ray(ray, f64::INFINITY, |_, _| Some(answer))?.distance);
    assert_eq!([f64::NAN, f64::INFINITY, -3.0].map(given), [None, None, Some(1.5)]);
}
