//! Pairs, and when they begin and end.

use fastrand::Rng;
use planetree::glam::{DVec2, DVec3};
use planetree::{BroadPhase2, BroadPhase3, Motion, Vector};

use crate::brute_force::{broad_pairs, ids};
use crate::scenes::{cube, in_row, inserted, point, scattered};
use crate::story::{
    assert_scenes_go_on_alike, assert_trees_go_on_alike, news, scene_after, tree_after,
};

#[test]
fn a_box_inside_another_is_a_pair() {
    let boxes = [12.0, 16.0].map(|side| cube(DVec2::ZERO, side));
    for boxes in [boxes, [boxes[1], boxes[0]]] {
        let tree = inserted(&boxes);
        assert_eq!(tree.pairs(), [(ids(&tree)[0], ids(&tree)[1])]);

        let mut scene = BroadPhase2::new();
        let [a, b] = boxes.map(|aabb| scene.insert(aabb, Motion::Moving, 0_u32));
        assert_eq!(scene.step().began, [(a, b)]);
    }
}

#[test]
fn a_pair_ends_in_the_step_in_which_a_box_shrinks_clear() {
    let mut scene = BroadPhase2::new();
    let shrinking = scene.insert(cube(DVec2::ZERO, 16.0), Motion::Moving, 0_u32);
    let neighbour = scene.insert(in_row(6.5), Motion::Fixed, 1);
    assert_eq!(scene.step().began, [(shrinking, neighbour)]);
    for side in (0..64).rev().map(|sixteenths| 12.0 + f64::from(sixteenths) / 16.0) {
        scene.update(shrinking, cube(DVec2::ZERO, side)).unwrap();
        assert_eq!(scene.step().ended, []);
    }
    scene.update(shrinking, cube(DVec2::ZERO, 12.0_f64.next_down())).unwrap();
    assert_eq!(scene.step().ended, [(shrinking, neighbour)]);
}

#[test]
fn no_pair_of_2000_overlapping_boxes_is_dropped() {
    let mut rng = Rng::with_seed(1);
    let boxes: Vec<_> = (0..2000).map(|_| cube(point::<DVec3>(&mut rng, 1.0), 2.0)).collect();
    let tree = inserted(&boxes);
    let ids = ids(&tree);
    let positions = (0..2000).flat_map(|a| (a + 1..2000).map(move |b| (a, b)));
    let all: Vec<_> = positions.map(|(a, b)| (ids[a], ids[b])).collect();
    assert_eq!(all.len(), 1_999_000);
    assert!(tree.pairs() == all);
    let mut visits = 0;
    tree.for_each_pair(|_, _| visits += 1);
    assert_eq!(visits, all.len());

    let mut scene = BroadPhase3::new();
    assert_eq!(scene.insert_many(Motion::Moving, boxes.into_iter().zip(0_u32..)), ids);
    assert!(scene.step().began == all);
    assert!(scene.pairs() == all);
    ids.iter().for_each(|&id| _ = scene.remove(id).unwrap());
    assert!(scene.step().ended == all);
}

#[test]
fn a_giant_box_pairs_with_all_that_it_sweeps_over() {
    let mut scene = BroadPhase3::new();
    scene.insert_many(Motion::Fixed, scattered(&mut Rng::with_seed(1), 2000).into_iter().zip(0..));
    let giant = scene.insert(in_row(0.0), Motion::Moving, 0);
    for x in -14..=14 {
        scene.update(giant, cube(DVec3::X * (f64::from(x) - 1e9), 2e9)).unwrap();
        scene.step();
        assert!(scene.pairs() == broad_pairs(&scene), "at {x}");
    }
    assert_eq!(scene.pair_count(), 2000);
}

#[test]
fn boxes_that_come_and_go_between_steps_cause_only_the_net_events() {
    let mut scene = BroadPhase3::new();
    let [post, first] = [0_u32, 1].map(|data| scene.insert(in_row(0.0), Motion::Moving, data));
    scene.step();
    let mut last = first;
    for data in 2..10_000 {
        scene.remove(last).unwrap();
        last = scene.insert(in_row(0.5), Motion::Moving, data);
    }
    scene.step();
    assert_eq!(news(&scene), [[(post, last)], [(post, first)], [(post, last)]]);
}

#[test]
fn a_veto_stands_until_the_pair_parts_or_is_refiltered() {
    let mut scene = BroadPhase3::new();
    let [a, b] = [0_u32, 1].map(|data| scene.insert(in_row(0.0), Motion::Moving, data));
    assert_eq!(scene.step_with(|_, _| false).began, []);
    scene.update(b, in_row(0.75)).unwrap();
    assert_eq!(scene.step_with(|_, _| true).began, []);

    scene.update(b, in_row(5.0)).unwrap();
    assert_eq!(scene.step_with(|_, _| true).ended, []);
    scene.update(b, in_row(0.0)).unwrap();
    assert_eq!(scene.step_with(|_, _| true).began, [(a, b)]);

    scene.refilter(a).unwrap();
    assert_eq!(scene.step_with(|_, _| false).ended, [(a, b)]);
    scene.refilter(b).unwrap();
    assert_eq!(scene.step().began, [(a, b)]);
}

fn a_clone_made_at_any_point_goes_on_like_its_original<V: Vector>() {
    for edits in (0..400).step_by(7) {
        let (tree, scene) = (tree_after::<V>(edits), scene_after::<V>(edits));
        assert_trees_go_on_alike([tree.clone(), tree]);
        assert_scenes_go_on_alike([scene.clone(), scene]);
    }
}

in_2d_and_3d!(a_clone_made_at_any_point_goes_on_like_its_original);
