//! A tree that has been edited for a long time is nearly as good as a new one.

use std::collections::VecDeque;

use fastrand::Rng;
use planetree::{Aabb, ProxyId, Tree, Tree3, Vector};

use crate::brute_force::{assert_queries_agree, assert_sound, contents, ids, mean_cost};
use crate::scenes::{built, cube, in_row, inserted, point, world_side};

const COUNT: usize = 10_000;
const ROUNDS: usize = 20;

#[derive(Clone, Copy, Debug)]
enum Scene {
    Scattered,
    Clustered,
    /// One box in a hundred is up to a third of the world wide.
    Mixed,
}

impl Scene {
    fn draw<V: Vector>(self, rng: &mut Rng) -> Aabb<V> {
        let side = world_side::<V>(COUNT);
        match self {
            Self::Clustered => {
                let cluster = point::<V>(&mut Rng::with_seed(rng.u64(..20)), side * 4.0);
                cube(cluster + point(rng, side / 4.0) + point(rng, side / 4.0), 1.0)
            }
            Self::Mixed if rng.u32(..100) == 0 => cube(point(rng, side), rng.f64() * side / 3.0),
            Self::Mixed | Self::Scattered => cube(point(rng, side), 0.5 + rng.f64()),
        }
    }
}

/// How many times as many nodes a box query visits in `tree` as in a bulk build of its boxes.
fn cost_over_fresh<V: Vector>(tree: &Tree<V, u32>) -> f64 {
    let boxes: Vec<_> = tree.iter().map(|(_, aabb, _)| aabb).collect();
    let regions: Vec<_> = boxes.iter().step_by(5).map(|aabb| cube(aabb.center(), 2.0)).collect();
    mean_cost(tree, &regions) / mean_cost(&built(&boxes), &regions)
}

fn assert_stays_cheap<V: Vector>(round: impl Fn(&mut Tree<V, u32>, Scene, &mut Rng)) {
    for scene in [Scene::Scattered, Scene::Clustered, Scene::Mixed] {
        let mut rng = Rng::with_seed(5);
        let mut tree = inserted(&Vec::from_iter((0..COUNT).map(|_| scene.draw(&mut rng))));
        for done in 1..=ROUNDS {
            round(&mut tree, scene, &mut rng);
            if done % 5 == 0 {
                let ratio = cost_over_fresh(&tree);
                assert!(ratio <= 1.5, "{scene:?} costs {ratio:.2} times as much in round {done}");
            }
        }
        assert_sound(&tree);
        assert_queries_agree(&tree, &contents(&tree), 5);
    }
}

/// Each box goes on in a straight line of its own, at up to `speed` a move along each axis.
fn flown<V: Vector>(tree: &Tree<V, u32>, speed: f64) -> Vec<(ProxyId, Aabb<V>)> {
    let velocity = |id: ProxyId| point::<V>(&mut Rng::with_seed(id.to_bits()), 2.0 * speed);
    tree.iter().map(|(id, aabb, _)| (id, aabb.translated(velocity(id)).unwrap())).collect()
}

fn replacing_boxes_keeps_queries_cheap<V: Vector>() {
    assert_stays_cheap::<V>(|tree, scene, rng| {
        for id in ids(tree) {
            let number = tree.remove(id).unwrap();
            tree.insert(scene.draw(rng), number);
        }
    });
}

fn teleporting_boxes_keeps_queries_cheap<V: Vector>() {
    assert_stays_cheap::<V>(|tree, scene, rng| {
        ids(tree).into_iter().for_each(|id| tree.update(id, scene.draw(rng)).unwrap());
    });
}

fn creeping_boxes_keep_queries_cheap<V: Vector>() {
    assert_stays_cheap::<V>(|tree, _, _| {
        for _ in 0..5 {
            flown(tree, 0.1).into_iter().for_each(|(id, aabb)| tree.update(id, aabb).unwrap());
        }
    });
}

fn batched_moves_keep_queries_cheap<V: Vector>() {
    assert_stays_cheap::<V>(|tree, _, _| tree.update_many(flown(tree, 0.5)).unwrap());
}

fn growing_and_thinning_out_keeps_queries_cheap<V: Vector>() {
    assert_stays_cheap::<V>(|tree, scene, rng| {
        for number in 0..COUNT as u32 {
            tree.insert(scene.draw(rng), number);
        }
        for id in ids(tree).into_iter().filter(|_| rng.u32(..5) > 0) {
            tree.remove(id).unwrap();
        }
    });
}

fn boxes_that_draw_together_keep_queries_cheap<V: Vector>() {
    assert_stays_cheap::<V>(|tree, _, _| {
        for (id, aabb) in contents(tree) {
            tree.update(id, cube(aabb.center() * 0.9, aabb.size()[0] * 0.9)).unwrap();
        }
    });
}

in_2d_and_3d!(
    replacing_boxes_keeps_queries_cheap,
    teleporting_boxes_keeps_queries_cheap,
    creeping_boxes_keep_queries_cheap,
    batched_moves_keep_queries_cheap,
    growing_and_thinning_out_keeps_queries_cheap,
    boxes_that_draw_together_keep_queries_cheap,
);

#[test]
fn a_side_scroller_stays_level_for_a_million_boxes() {
    let (mut tree, mut alive) = (Tree3::new(), VecDeque::new());
    let mut early = None;
    for number in 1..=1_001_000 {
        alive.push_back(tree.insert(in_row(number.into()), number));
        if alive.len() > 1000 {
            tree.remove(alive.pop_front().unwrap()).unwrap();
        }
        if number % 9973 == 0 {
            assert_sound(&tree);
            let (now, early) = (tree.stats(), *early.get_or_insert(tree.stats()));
            assert!(now.height <= early.height, "{now:?} after {early:?}");
            assert!(now.memory_bytes * 2 <= early.memory_bytes * 3, "{now:?} after {early:?}");
            assert!(cost_over_fresh(&tree) <= 1.5, "after {number} boxes");
        }
    }
    assert_queries_agree(&tree, &contents(&tree), 20);
}
