//! Emptying a tree, stale ids, and calls that fail.

use fastrand::Rng;
use planetree::glam::DVec3;
use planetree::{
    Aabb3, BroadPhase3, Error, HalfSpace3, Layers, MAX_COORDINATE, Motion, ProxyId, Ray3, Tree3,
    Vector, box_distance,
};

use crate::brute_force::{assert_queries_agree, assert_sound, broad_pairs, contents, ids};
use crate::scenes::{built, in_row, inserted, scattered};

fn a_tree_can_be_emptied_and_filled_again<V: Vector>() {
    let mut rng = Rng::with_seed(1);
    let boxes = scattered::<V>(&mut rng, 5000);
    let mut tree = inserted(&boxes);
    let mut doomed = ids(&tree);
    rng.shuffle(&mut doomed);
    for id in doomed {
        if tree.len().is_power_of_two() {
            assert_sound(&tree);
            assert_queries_agree(&tree, &contents(&tree), 3);
        }
        assert_eq!(tree.remove(id), Ok(id.index() as u32));
    }
    assert_eq!((tree.len(), tree.height(), tree.bounds()), (0, 0, None));

    let id = tree.insert(boxes[0], 7);
    assert!(tree.overlaps(boxes[0]).eq([(id, &7)]));
}

in_2d_and_3d!(a_tree_can_be_emptied_and_filled_again);

#[test]
fn a_box_removed_before_any_query_leaves_no_trace() {
    let (mut tree, spot) = (Tree3::new(), in_row(0.0));
    let id = tree.insert(spot, 0);
    tree.remove(id).unwrap();
    assert_sound(&tree);
    assert_eq!((tree.overlaps(spot).count(), tree.pairs()), (0, vec![]));
    let ray = Ray3::new([-5.0, 0.0, 0.0], DVec3::X).unwrap();
    assert_eq!(tree.cast_ray(ray, f64::INFINITY, box_distance), None);
    assert_eq!(tree.nearest(DVec3::ZERO, f64::INFINITY, box_distance), Ok(None));

    let mut scene = BroadPhase3::new();
    let [_, id] = [0, 1].map(|number| scene.insert(spot, Motion::Moving, number));
    scene.remove(id).unwrap();
    let events = scene.step();
    assert_eq!((events.began.len(), events.ended.len()), (0, 0));
}

#[track_caller]
fn assert_stale(tree: &mut Tree3<u32>, id: ProxyId) {
    let (before, spot) = (contents(tree), in_row(9.0));
    let errors = [
        tree.get(id).err(),
        tree.get_mut(id).err(),
        tree.aabb(id).err(),
        tree.layers(id).err(),
        tree.update(id, spot).err(),
        tree.update_many([(id, spot)]).err(),
        tree.set_layers(id, 1).err(),
        tree.remove(id).err(),
    ];
    errors.into_iter().for_each(|error| assert_eq!(error, Some(Error::StaleId { id })));
    assert!(!tree.contains(id));
    assert_eq!(contents(tree), before);
}

#[test]
fn an_id_is_stale_after_removal_reuse_and_clear() {
    let mut tree = Tree3::new();
    let first = tree.insert(in_row(0.0), 0);
    tree.remove(first).unwrap();
    assert_stale(&mut tree, first);

    let second = tree.insert(in_row(1.0), 1);
    assert_eq!(second.index(), first.index());
    assert_stale(&mut tree, first);

    tree.clear();
    assert_stale(&mut tree, second);
    tree.insert_many([(in_row(2.0), 2)]);
    assert_stale(&mut tree, first);
    assert_stale(&mut tree, second);
    assert_stale(&mut tree, ProxyId::from_bits(u64::MAX).unwrap());
}

#[test]
fn a_broad_phase_refuses_an_id_before_and_after_its_slot_is_reused() {
    let (mut scene, spot) = (BroadPhase3::new(), in_row(0.0));
    let floor = HalfSpace3::new(DVec3::Y, 0.0).unwrap();
    let id = scene.insert(spot, Motion::Moving, 0);
    scene.remove(id).unwrap();
    for _ in 0..2 {
        let errors = [
            scene.get(id).err(),
            scene.aabb(id).err(),
            scene.update(id, spot).err(),
            scene.update_many([(id, spot)]).err(),
            scene.update_half_space(id, floor).err(),
            scene.set_layers(id, Layers::ALL).err(),
            scene.set_motion(id, Motion::Fixed).err(),
            scene.refilter(id).err(),
            scene.remove(id).err(),
        ];
        errors.into_iter().for_each(|error| assert_eq!(error, Some(Error::StaleId { id })));
        scene.step();
        scene.insert(spot, Motion::Moving, 1);
    }
    assert!(scene.iter().any(|(other, _)| other.index() == id.index()));
}

/// No `Aabb` can hold such numbers, so they never reach a tree, alone or in a batch.
#[test]
fn bad_numbers_make_no_box() {
    let with_max_y = |y| Aabb3::new([0.0; 3], [1.0, y, 1.0]);
    for y in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        assert!(matches!(with_max_y(y), Err(Error::NotFinite { .. })));
    }
    assert!(matches!(with_max_y(-1.0), Err(Error::Inverted { axis: 'y', .. })));
    assert!(matches!(with_max_y(MAX_COORDINATE.next_up()), Err(Error::OutOfRange { .. })));
}

/// Moves of all `ids` to new places, with `bad` in the middle.
fn batch_with(bad: ProxyId, ids: &[ProxyId]) -> Vec<(ProxyId, Aabb3)> {
    let places = scattered(&mut Rng::with_seed(2), ids.len());
    let mut moves: Vec<_> = ids.iter().copied().zip(places).collect();
    moves.insert(ids.len() / 2, (bad, in_row(0.0)));
    moves
}

#[test]
fn a_stale_id_in_a_batch_moves_nothing() {
    let mut tree = built(&scattered(&mut Rng::with_seed(1), 3000));
    let id = ids(&tree)[0];
    tree.remove(id).unwrap();
    let before = (contents(&tree), tree.stats(), tree.pairs());
    assert_eq!(tree.update_many(batch_with(id, &ids(&tree))), Err(Error::StaleId { id }));
    assert!(before == (contents(&tree), tree.stats(), tree.pairs()));
}

#[test]
fn a_failed_batch_causes_no_events() {
    let (mut scene, boxes) = (BroadPhase3::new(), scattered(&mut Rng::with_seed(1), 3000));
    let ids = scene.insert_many(Motion::Moving, boxes.iter().copied().zip(0..));
    let floor = scene.insert_half_space(HalfSpace3::new(DVec3::Y, 0.0).unwrap(), Motion::Fixed, 0);
    let stale = scene.insert(boxes[0], Motion::Moving, 0);
    scene.remove(stale).unwrap();
    scene.step();

    let wrong_kind = Error::WrongKind { id: floor, expected: "box" };
    for (bad, error) in [(stale, Error::StaleId { id: stale }), (floor, wrong_kind)] {
        assert_eq!(scene.update_many(batch_with(bad, &ids)), Err(error));
        for (&id, &aabb) in ids.iter().zip(&boxes) {
            assert_eq!(scene.aabb(id), Ok(aabb));
            assert!(scene.boxes().overlaps(aabb).any(|(found, _)| found == id));
        }
        let events = scene.step();
        assert_eq!((events.began.len(), events.ended.len()), (0, 0));
        assert!(scene.pairs() == broad_pairs(&scene));
    }
}

#[test]
fn the_last_entry_for_an_id_in_a_batch_wins() {
    let (mut tree, mut scene) = (Tree3::new(), BroadPhase3::new());
    let (a, b) = (tree.insert(in_row(0.0), 0), scene.insert(in_row(0.0), Motion::Moving, 0));
    scene.step();
    let moves = |id| [50.0, -50.0, 0.25].map(|x| (id, in_row(x)));
    tree.update_many(moves(a)).unwrap();
    scene.update_many(moves(b)).unwrap();
    assert_eq!([tree.aabb(a), scene.aabb(b)], [Ok(in_row(0.25)), Ok(in_row(0.25))]);
}
