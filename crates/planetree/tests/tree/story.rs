//! Seeded runs of every kind of edit, for comparing two trees or two broad phases.

use fastrand::Rng;
use planetree::{BroadPhase, HalfSpace, Layers, Motion, ProxyId, Tree, Vector};

use crate::brute_force::{Pair, contents, ids};
use crate::scenes::{cube, point};

const WORLD: f64 = 5.0;

/// Makes one edit, which depends only on `seed` and on what the tree holds.
fn edit_tree<V: Vector>(tree: &mut Tree<V, u32>, seed: u32) {
    let mut rng = Rng::with_seed(seed.into());
    let spot = cube(point(&mut rng, WORLD), 1.0);
    match (rng.u32(..6), rng.choice(ids(tree))) {
        (0 | 1, Some(id)) => _ = tree.remove(id).unwrap(),
        (2, Some(id)) => tree.update(id, spot).unwrap(),
        _ => _ = tree.insert_on_layers(spot, rng.u64(1..4), seed),
    }
}

pub fn tree_after<V: Vector>(edits: u32) -> Tree<V, u32> {
    let mut tree = Tree::new();
    (0..edits).for_each(|seed| edit_tree(&mut tree, seed));
    tree
}

#[track_caller]
pub fn assert_trees_go_on_alike<V: Vector>(mut trees: [Tree<V, u32>; 2]) {
    for seed in 1000..1100 {
        let [first, second] = trees.each_mut().map(|tree| {
            let payloads: Vec<_> = tree.iter().map(|(.., &data)| data).collect();
            let state = (contents(tree), payloads, tree.pairs(), tree.on_layers(1).pairs());
            edit_tree(tree, seed);
            state
        });
        assert_eq!(first, second);
    }
}

/// Like [`edit_tree`]. One edit in five is a step with a veto.
fn edit_scene<V: Vector>(scene: &mut BroadPhase<V, u32>, seed: u32) {
    let mut rng = Rng::with_seed(seed.into());
    let spot = cube(point(&mut rng, WORLD), 2.0);
    let solid = HalfSpace::new(point::<V>(&mut rng, 1.0), -0.5).unwrap();
    let motion = if rng.u32(..4) == 0 { Motion::Fixed } else { Motion::Moving };
    let layers = Layers { member_of: rng.u64(1..4), collides_with: rng.u64(1..4) };
    let ids: Vec<ProxyId> = scene.iter().map(|(id, _)| id).collect();
    match (rng.u32(..20), rng.choice(ids)) {
        (0..4, _) => _ = scene.step_with(|(_, a), (_, b)| !(a ^ b ^ seed).is_multiple_of(3)),
        (4..7, Some(id)) => _ = scene.remove(id).unwrap(),
        (7..11, Some(id)) => match scene.aabb(id) {
            Ok(old) => scene.update(id, old.translated(spot.center() * 0.1).unwrap()).unwrap(),
            Err(_) => scene.update_half_space(id, solid).unwrap(),
        },
        (11, Some(id)) => scene.set_layers(id, layers).unwrap(),
        (12, Some(id)) => scene.set_motion(id, motion).unwrap(),
        (13, Some(id)) => scene.refilter(id).unwrap(),
        (14, _) => _ = scene.insert_half_space(solid, motion, seed),
        _ => _ = scene.insert_on_layers(spot, motion, layers, seed),
    }
}

pub fn scene_after<V: Vector>(edits: u32) -> BroadPhase<V, u32> {
    let mut scene = BroadPhase::new();
    (0..edits).for_each(|seed| edit_scene(&mut scene, seed));
    scene
}

/// The last step's began and ended pairs, and the current ones.
pub fn news<V: Vector>(scene: &BroadPhase<V, u32>) -> [Vec<Pair>; 3] {
    [scene.events().began, scene.events().ended, scene.pairs()].map(<[_]>::to_vec)
}

#[track_caller]
pub fn assert_scenes_go_on_alike<V: Vector>(mut scenes: [BroadPhase<V, u32>; 2]) {
    for seed in 1000..1100 {
        let [first, second] = scenes.each_mut().map(|scene| {
            let item = |(id, &data)| (id, data, scene.aabb(id), scene.half_space(id));
            let state = (scene.iter().map(item).collect::<Vec<_>>(), news(scene));
            edit_scene(scene, seed);
            state
        });
        assert_eq!(first, second);
    }
}
