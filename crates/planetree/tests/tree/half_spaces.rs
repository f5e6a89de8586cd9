//! Half-spaces are as good far along them as near the origin.

use planetree::glam::DVec3;
use planetree::{BroadPhase3, HalfSpace3, Motion, Tree3};

use crate::brute_force::{broad_pairs, sorted_ids};
use crate::scenes::cube;

const TILT: f64 = 1e-6;

/// A floor that falls by `TILT` along x, a ceiling at y = 10, and walls at z = ±5.
fn corridor() -> [HalfSpace3; 4] {
    [
        ([TILT, 1.0, 0.0], 0.0),
        ([0.0, -1.0, 0.0], -10.0),
        ([0.0, 0.0, 1.0], -5.0),
        ([0.0, 0.0, -1.0], -5.0),
    ]
    .map(|(normal, offset)| HalfSpace3::new(normal, offset).unwrap())
}

/// The centres of unit cubes at `x` that are `gap` clear of each side of the corridor.
fn beside_each_side(x: f64, gap: f64) -> [DVec3; 4] {
    let (floor, reach) = (-TILT * (x - 0.5), 0.5 + gap);
    [(floor + reach, 0.0), (10.0 - reach, 0.0), (5.0, reach - 5.0), (5.0, 5.0 - reach)]
        .map(|(y, z)| DVec3::new(x, y, z))
}

#[test]
fn contacts_are_exact_far_along_a_slightly_tilted_floor() {
    let (mut scene, mut tree) = (BroadPhase3::new(), Tree3::new());
    let sides = corridor().map(|solid| scene.insert_half_space(solid, Motion::Fixed, 0));
    let mut contacts = Vec::new();
    for x in [0.0, 1e4, -1e4, 1e6, -1e6] {
        for (x, gap) in [(x, 1e-9), (x + 2.0, -1e-9)] {
            for (side, center) in sides.into_iter().zip(beside_each_side(x, gap)) {
                let id = scene.insert(cube(center, 1.0), Motion::Moving, 0);
                tree.insert(cube(center, 1.0), id.index() as u32);
                contacts.extend((gap < 0.0).then_some((side, id)));
            }
        }
    }
    contacts.sort_unstable();
    assert_eq!(scene.step().began, contacts);

    for (solid, expected) in corridor().into_iter().zip(contacts.chunks(5)) {
        let expected: Vec<_> = expected.iter().map(|&(_, id)| id).collect();
        assert_eq!(sorted_ids(scene.boxes().overlaps(solid)), expected);
        let found = sorted_ids(tree.overlaps(solid)).into_iter().map(|id| tree.get(id).unwrap());
        assert!(found.map(|&index| index as usize).eq(expected.iter().map(|id| id.index())));
    }
}

#[test]
fn boxes_clear_of_all_half_spaces_cost_no_pair_and_no_search() {
    let mut scene = BroadPhase3::new();
    corridor().into_iter().for_each(|solid| _ = scene.insert_half_space(solid, Motion::Fixed, 0));
    let along = |number: u32| cube(DVec3::new(f64::from(number) * 200.0 - 1e6, 5.0, 0.0), 1.0);
    scene.insert_many(Motion::Moving, (0..=10_000).map(|number| (along(number), number)));
    assert_eq!(scene.step().began, []);
    for solid in corridor() {
        assert!(scene.boxes().overlap_cost(solid).nodes_visited <= 1, "{solid}");
    }
}

#[test]
fn a_box_flying_level_meets_a_slightly_tilted_floor_where_it_should() {
    let mut scene = BroadPhase3::new();
    let floor = scene.insert_half_space(corridor()[0], Motion::Fixed, 0_u32);
    // Its underside is at y = 1, which the floor reaches at x = -1,000,000.
    let at = |x: f64| cube(DVec3::new(x + 0.5, 1.5, 0.0), 1.0);
    let flyer = scene.insert(at(0.0), Motion::Moving, 1);
    for centimetres in (1..200).rev() {
        scene.update(flyer, at(f64::from(centimetres) / 100.0 - 1e6)).unwrap();
        assert_eq!(scene.step().began, []);
    }
    scene.update(flyer, at(-0.01 - 1e6)).unwrap();
    assert_eq!(scene.step().began, [(floor, flyer)]);
}

#[test]
fn a_thousand_half_spaces_pair_with_boxes_and_never_with_each_other() {
    let mut scene = BroadPhase3::new();
    let facing = |turn: f64| HalfSpace3::new([turn.cos(), turn.sin(), 0.0], -10.0).unwrap();
    for number in 0..1000_u32 {
        scene.insert_half_space(facing(number.into()), Motion::Moving, number);
    }
    let id = scene.insert(cube(DVec3::ZERO, 1.0), Motion::Fixed, 0);
    assert_eq!(scene.step().began, []);
    for x in 1..30 {
        scene.update(id, cube(DVec3::X * f64::from(x), 1.0)).unwrap();
        scene.step();
        assert_eq!(scene.pairs(), broad_pairs(&scene));
    }
    assert!(scene.pair_count() > 300);
}
