//! `World::eject`, checked by the world's contacts.

use fastrand::Rng;
use planetree::{Collider, ColliderId, EjectSettings, Ejection, HalfSpace, Layers, Pose, World};

use crate::level::{open_box, scatter};
use crate::support::*;

in_2d_and_3d!(
    a_thousand_mixed_shapes_find_room_in_an_open_box,
    an_overfull_open_box_spills_upward,
    shapes_in_one_place_come_apart,
    meshes_come_apart,
    two_balls_give_way_equally_and_a_bystander_stays,
    a_ball_that_comes_up_lifts_the_one_above,
    a_stuck_ball_is_named_and_does_not_jitter,
    an_overfull_closed_box_names_all_that_penetrate,
    a_crowd_does_not_leak_through_thin_walls,
    a_limit_makes_it_gradual,
    sensors_layers_and_the_pair_filter_count,
    a_moving_half_space_ejects_and_stays,
);

fn ball<V: Dimension>(world: &mut World<V>, x: f64, y: f64) -> ColliderId {
    world.insert(Collider::moving(V::ball(0.5)).at(at(x, y, 0.0)), ()).unwrap()
}

fn penetrating<V: Dimension>(world: &World<V>) -> Vec<(ColliderId, ColliderId)> {
    world.contacts().filter(|it| it.distance() < -2e-6).map(|it| (it.a, it.b)).collect()
}

/// Ejects, and checks the report, the contacts, and that a second call has nothing to do.
#[track_caller]
fn eject_all<V: Dimension>(world: &mut World<V>) -> Ejection<V> {
    let before = world.clone();
    let ejection = world.eject();
    assert_eq!((&ejection.stuck, &ejection.unfinished), (&vec![], &vec![]));
    assert_eq!(penetrating(world), []);
    let change = |(id, it, _): (_, &Collider<V>, _)| {
        (id, it.pose.translation() - before.pose(id).unwrap().translation())
    };
    let changes: Vec<_> = world.iter().map(change).filter(|it| it.1 != V::ZERO).collect();
    assert_eq!(ejection.moved, changes);
    assert_eq!(world.eject().moved, []);
    ejection
}

fn longest_move<V: Dimension>(ejection: &Ejection<V>) -> f64 {
    ejection.moved.iter().map(|(_, step)| step.length()).fold(0.0, f64::max)
}

fn a_thousand_mixed_shapes_find_room_in_an_open_box<V: Dimension>() {
    let side = 1000_f64.powf(1.0 / V::DIM as f64);
    let mut world = open_box::<V>(side);
    scatter(&mut world, 1000, side, 1);
    assert!(penetrating(&world).len() > 500);
    let mut twin = world.clone();
    let ejection = eject_all(&mut world);
    assert!(longest_move(&ejection) < 2.0, "{}", longest_move(&ejection));
    assert_eq!(twin.eject(), ejection);
}

fn an_overfull_open_box_spills_upward<V: Dimension>() {
    let mut world = open_box::<V>(3.0);
    scatter(&mut world, 150, 3.0, 2);
    eject_all(&mut world);
}

fn shapes_in_one_place_come_apart<V: Dimension>() {
    for count in [2, 20, 300] {
        let mut world = World::<V>::new();
        (0..count).for_each(|_| _ = ball(&mut world, 0.0, 0.0));
        assert!(longest_move(&eject_all(&mut world)) < 25.0);
    }
}

fn meshes_come_apart<V: Dimension>() {
    let (mut rng, mut world) = (Rng::with_seed(3), open_box::<V>(5.0));
    for _ in 0..12 {
        let (cube, place) = (V::box_mesh(V::splat(0.5), true), point(&mut rng, 3.0));
        world.insert(Collider::moving(cube).at(V::turned(&mut rng, place)), ()).unwrap();
    }
    assert!(longest_move(&eject_all(&mut world)) < 3.0);
}

fn two_balls_give_way_equally_and_a_bystander_stays<V: Dimension>() {
    let mut world = World::<V>::new();
    let [left, right, _] = [0.0, 0.5, 1.76].map(|x| ball(&mut world, x, 0.0));
    ball(&mut world, 2.76, 0.0);
    let moved = eject_all(&mut world).moved;
    assert_eq!(moved.iter().map(|it| it.0).collect::<Vec<_>>(), [left, right]);
    assert_near(moved[0].1, v(-0.25, 0.0, 0.0), 1e-9);
    assert_near(moved[1].1, v(0.25, 0.0, 0.0), 1e-9);
}

fn a_ball_that_comes_up_lifts_the_one_above<V: Dimension>() {
    let mut world = World::<V>::new();
    wall(&mut world, v(0.0, 1.0, 0.0), 0.0);
    let [low, high] = [0.2, 1.2].map(|y| ball(&mut world, 0.0, y));
    eject_all(&mut world);
    assert_near(world.pose(low).unwrap().translation(), v(0.0, 0.5, 0.0), 1e-6);
    assert_near(world.pose(high).unwrap().translation(), v(0.0, 1.5, 0.0), 1e-6);
}

fn a_stuck_ball_is_named_and_does_not_jitter<V: Dimension>() {
    let mut world = World::<V>::new();
    let [floor, roof] = [1.0, -1.0].map(|sign| wall(&mut world, v(0.0, sign, 0.0), -0.4));
    let stuck = ball(&mut world, 0.0, 0.2);
    for _ in 0..2 {
        let ejection = world.eject();
        assert_eq!(ejection.stuck, [(stuck, floor), (stuck, roof)]);
        assert!(ejection.moved.is_empty() && !ejection.is_clear());
    }
}

fn an_overfull_closed_box_names_all_that_penetrate<V: Dimension>() {
    let mut world = open_box::<V>(2.0);
    wall(&mut world, v(0.0, -1.0, 0.0), -1.0);
    scatter(&mut world, 40, 2.0, 4);
    let ejection = world.eject();
    let named = |(a, b)| ejection.stuck.contains(&(a, b)) || ejection.stuck.contains(&(b, a));
    assert!(!ejection.is_clear() && ejection.unfinished.is_empty());
    assert!(penetrating(&world).into_iter().all(named));
}

fn a_crowd_does_not_leak_through_thin_walls<V: Dimension>() {
    let mut world = World::<V>::new();
    fix(&mut world, V::box_mesh(V::splat(1.5), false), Pose::IDENTITY);
    scatter(&mut world, 60, 2.0, 5);
    world.eject();
    assert!(world.iter().all(|(_, it, _)| it.pose.translation().max_abs() < 1.5));
}

fn a_limit_makes_it_gradual<V: Dimension>() {
    let mut world = open_box::<V>(8.0);
    scatter(&mut world, 40, 10.0, 6);
    let settings = EjectSettings { limit: 0.05, ..EjectSettings::default() };
    let calls = (1..200).find(|_| {
        let ejection = world.eject_with(settings).unwrap();
        assert!(longest_move(&ejection) <= 0.05 + 1e-12 && ejection.stuck.is_empty());
        let named = |(a, b)| [(a, b), (b, a)].iter().any(|it| ejection.unfinished.contains(it));
        assert!(penetrating(&world).into_iter().all(named));
        ejection.is_clear()
    });
    assert!(calls.is_some_and(|calls| calls > 20), "{calls:?}");
}

fn sensors_layers_and_the_pair_filter_count<V: Dimension>() {
    let mut world = World::<V>::new();
    let [_, sensor, ghost, friend] = [0.0, 0.1, 0.2, 0.3].map(|x| ball(&mut world, x, 0.0));
    world.set_sensor(sensor, true).unwrap();
    world.set_layers(ghost, Layers { member_of: 1, collides_with: 0 }).unwrap();
    world.set_pair_filter(move |_, (second, ())| second != friend);
    assert_eq!(eject_all(&mut world).moved, []);
}

fn a_moving_half_space_ejects_and_stays<V: Dimension>() {
    let mut world = World::<V>::new();
    let solid = HalfSpace::new(v::<V>(0.0, 1.0, 0.0), 0.0).unwrap();
    world.insert(Collider::moving(solid), ()).unwrap();
    wall(&mut world, v(1.0, 0.0, 0.0), -5.0);
    let id = ball(&mut world, 0.0, -2.0);
    assert_eq!(eject_all(&mut world).moved, [(id, v(0.0, 2.5, 0.0))]);
}
