//! The stored forms, in a text format and a binary one.

use planetree::glam::{DVec2, DVec3};
use planetree::{
    Aabb3, BroadPhase, BroadPhase3, HalfSpace3, Layers, Motion, ProxyId, Tree, Tree3, Vector,
};

use crate::brute_force::{assert_sound, broad_pairs, contents, ids, pairs};
use crate::formats::{Format, assert_damage_is_refused_or_harmless};
use crate::scenes::in_row;
use crate::story::{
    assert_scenes_go_on_alike, assert_trees_go_on_alike, news, scene_after, tree_after,
};

const TREE_V1: &str = include_str!("../data/tree_v1.json");
const BROAD_PHASE_V1: &str = include_str!("../data/broad_phase_v1.json");

fn a_copy_stored_at_any_point_goes_on_like_its_original<V: Vector>() {
    for (edits, format) in (0..400).step_by(3).zip(Format::BOTH.into_iter().cycle()) {
        let (tree, scene) = (tree_after::<V>(edits), scene_after::<V>(edits));
        assert_trees_go_on_alike([format.reloaded(&tree), tree]);
        assert_scenes_go_on_alike([format.reloaded(&scene), scene]);
    }
}

in_2d_and_3d!(a_copy_stored_at_any_point_goes_on_like_its_original);

#[test]
fn a_damaged_tree_is_refused_or_works() {
    assert_damage_is_refused_or_harmless(&tree_after::<DVec3>(60), |mut tree| {
        (0..5).for_each(|number| _ = tree.insert(in_row(0.0), number));
        assert_sound(&tree);
        assert_eq!(tree.pairs(), pairs(contents(&tree)));
        ids(&tree).into_iter().for_each(|id| _ = tree.remove(id).unwrap());
        assert_sound(&tree);
    });
}

#[test]
fn a_damaged_broad_phase_is_refused_or_works() {
    assert_damage_is_refused_or_harmless(&scene_after::<DVec3>(60), |mut scene| {
        scene.step();
        (0..5).for_each(|number| _ = scene.insert(in_row(0.0), Motion::Moving, number));
        let ids: Vec<_> = scene.iter().map(|(id, _)| id).collect();
        ids.iter().for_each(|&id| scene.refilter(id).unwrap());
        scene.step();
        assert_eq!(scene.pairs(), broad_pairs(&scene));
        ids.iter().for_each(|&id| _ = scene.remove(id).unwrap());
        scene.step();
        assert_eq!((scene.pairs().len(), scene.pair_count()), (0, 0));
    });
}

#[test]
fn a_later_version_is_refused_by_name() {
    let later = |json: &str| json.replace(r#""version": 1"#, r#""version": 2"#);
    for error in [
        serde_json::from_str::<Tree3<u32>>(&later(TREE_V1)).unwrap_err(),
        serde_json::from_str::<BroadPhase3<u32>>(&later(BROAD_PHASE_V1)).unwrap_err(),
    ] {
        assert!(error.to_string().starts_with("stored form has version 2"), "{error}");
    }
}

fn assert_not_loaded_as<Saved: Vector, Other: Vector>() {
    for (edits, format) in (20..200).zip(Format::BOTH.into_iter().cycle()) {
        let tree = format.save(&tree_after::<Saved>(edits));
        assert!(format.load::<Tree<Other, u32>>(&tree).is_none());
        let scene = format.save(&scene_after::<Saved>(edits));
        assert!(format.load::<BroadPhase<Other, u32>>(&scene).is_none());
    }
}

#[test]
fn the_other_dimension_is_refused() {
    assert_not_loaded_as::<DVec2, DVec3>();
    assert_not_loaded_as::<DVec3, DVec2>();
}

fn id(index: u64, generation: u64) -> ProxyId {
    ProxyId::from_bits(index << 32 | generation).unwrap()
}

/// The fixtures stand for users' files, so they must never be regenerated.
#[test]
fn a_version_1_tree_still_loads() {
    let mut tree: Tree3<u32> = serde_json::from_str(TREE_V1).unwrap();
    let tall = Aabb3::new([0.1, 0.0, 0.0], [1.0, 5_000_000.01, 1.0]).unwrap();
    assert!(tree.iter().eq([(id(0, 1), in_row(0.0), &10), (id(2, 3), tall, &12)]));
    assert_eq!([tree.layers(id(0, 1)), tree.layers(id(2, 3))], [Ok(u64::MAX), Ok(4)]);
    assert_eq!(tree.pairs(), [(id(0, 1), id(2, 3))]);
    assert_eq!(tree.insert(tall, 0), id(1, 2));
}

#[test]
fn a_version_1_broad_phase_still_loads() {
    let mut scene: BroadPhase3<u32> = serde_json::from_str(BROAD_PHASE_V1).unwrap();
    let [floor, resting, ghost, removed] = [0, 1, 2, 3].map(|index| id(index, 1));
    assert_eq!(scene.half_space(floor), HalfSpace3::new(DVec3::Y, 0.0));
    assert_eq!((scene.motion(floor), scene.get(floor)), (Ok(Motion::Fixed), Ok(&10)));
    assert_eq!(scene.aabb(ghost), Ok(in_row(5.0)));
    assert_eq!(scene.layers(ghost), Ok(Layers { member_of: 2, collides_with: 1 }));
    let pairs = vec![(floor, resting), (floor, removed)];
    assert_eq!(news(&scene), [pairs.clone(), vec![], pairs]);

    scene.step();
    assert_eq!(news(&scene), [vec![], vec![(floor, removed)], vec![(floor, resting)]]);
    assert_eq!(scene.insert(in_row(9.0), Motion::Moving, 0), id(3, 2));
}
