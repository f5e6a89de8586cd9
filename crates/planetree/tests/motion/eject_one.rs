//! `Scene::eject`, against closed forms and plain searches.

use fastrand::Rng;
use planetree::glam::DVec3;
use planetree::{Compound, EjectSettings, Error, HeightField, Pose, Posed, Shape, World, World3};

use crate::support::*;

in_2d_and_3d!(
    a_shape_a_kilometre_deep_rises_along_the_normal,
    a_ball_leaves_a_corner_and_a_sharp_wedge_by_the_shortest_way,
    half_spaces_give_the_move_that_alternating_projections_find,
    one_convex_obstacle_gives_its_separation,
    a_ball_between_facing_half_spaces_is_stuck_on_both,
    a_ball_that_just_fits_is_not_stuck,
    a_shape_leaves_a_solid_mesh_by_the_nearest_face,
    a_shape_stays_in_a_sealed_room,
    a_box_sunk_in_tiles_comes_straight_up,
    a_ball_squeezed_between_two_others_leaves_sideways,
    every_way_out_of_clutter_is_clear_and_short,
    a_limit_cuts_the_move_short_and_says_so,
    a_tolerance_leaves_shallow_overlaps_alone,
);

/// The translation, which is checked to clear everything.
#[track_caller]
fn way_out<V: Dimension>(world: &World<V>, shape: Posed<'_, V>) -> V {
    let way_out = world.scene().eject(shape).unwrap();
    assert!(way_out.is_clear(), "{way_out:?}");
    let after = shape.shape.at(shape.pose.translated(way_out.translation).unwrap());
    let clearance = clearance(world, after);
    assert!(clearance >= -2e-6, "{way_out:?} leaves a distance of {clearance}");
    way_out.translation
}

fn a_shape_a_kilometre_deep_rises_along_the_normal<V: Dimension>() {
    let (mut rng, mut world) = (Rng::with_seed(1), World::<V>::new());
    let normal = v::<V>(0.6, 0.8, 0.0);
    wall(&mut world, normal, 0.0);
    for center in [V::ZERO, v(4e6, -3e6, -4e6)] {
        for _ in 0..20 {
            let (shape, pose) = (mixed_shape(&mut rng), V::turned(&mut rng, center - normal * 1e3));
            let step = way_out(&world, shape.at(pose));
            assert_near(step, normal * step.length(), 1e-9);
            assert!(clearance(&world, shape.at(pose.translated(step).unwrap())).abs() < 1e-8);
        }
    }
}

fn a_ball_leaves_a_corner_and_a_sharp_wedge_by_the_shortest_way<V: Dimension>() {
    let (ball, mut corner, mut wedge) = (V::ball(0.5), World::<V>::new(), World::<V>::new());
    for axis in 0..V::DIM {
        wall(&mut corner, V::from_fn(|i| f64::from(i == axis)), 0.0);
    }
    assert_near(way_out(&corner, ball.at(at(-1.0, 0.25, -3.0))), v(1.5, 0.25, 3.5), 1e-12);

    let (sine, cosine) = 2.5_f64.to_radians().sin_cos();
    wall(&mut wedge, v(sine, cosine, 0.0), 0.0);
    wall(&mut wedge, v(sine, -cosine, 0.0), 0.0);
    assert_near(way_out(&wedge, ball.at(at(1.0, 0.1, 7.0))), v(0.5 / sine - 1.0, -0.1, 0.0), 1e-9);
}

/// Dykstra's method comes to the nearest point of an intersection by another road.
fn half_spaces_give_the_move_that_alternating_projections_find<V: Dimension>() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..100 {
        let mut world = World::<V>::new();
        let normals = [(); 7].map(|()| point::<V>(&mut rng, 2.0)).map(|it| it / it.length());
        normals.iter().for_each(|&normal| _ = wall(&mut world, normal, -1.5));
        let start = point::<V>(&mut rng, 10.0);
        let (mut center, mut taken) = (start, [V::ZERO; 7]);
        for _ in 0..3000 {
            for (&normal, taken) in normals.iter().zip(&mut taken) {
                let free = center - *taken;
                *taken = normal * (-1.0 - normal.dot(free)).max(0.0);
                center = free + *taken;
            }
        }
        let pose = Pose::from_translation(start).unwrap();
        assert_near(way_out(&world, V::ball(0.5).at(pose)), center - start, 1e-6);
    }
}

fn one_convex_obstacle_gives_its_separation<V: Dimension>() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..300 {
        let (mut world, shape) = (World::<V>::new(), mixed_shape::<V>(&mut rng));
        let place = point(&mut rng, 0.8);
        fix(&mut world, mixed_shape(&mut rng), V::turned(&mut rng, place));
        let shape = shape.at(V::turned(&mut rng, V::ZERO));
        let depth = (-clearance(&world, shape)).max(0.0);
        assert!((way_out(&world, shape).length() - depth).abs() < 1e-5);
    }
}

fn a_ball_between_facing_half_spaces_is_stuck_on_both<V: Dimension>() {
    let mut world = World::<V>::new();
    let both = [1.0, -1.0].map(|sign| wall(&mut world, v(0.6 * sign, 0.8 * sign, 0.0), -0.4));
    for height in [0.0, 0.3] {
        let way_out = world.scene().eject(V::ball(0.5).at(at(0.0, height, 0.0))).unwrap();
        assert_eq!((way_out.translation, &way_out.stuck[..]), (V::ZERO, &both[..]));
        assert!(!way_out.is_clear());
    }
}

fn a_ball_that_just_fits_is_not_stuck<V: Dimension>() {
    let mut world = World::<V>::new();
    for sign in [1.0, -1.0] {
        wall(&mut world, v(0.6 * sign, 0.8 * sign, 0.0), -0.5);
    }
    assert_near(way_out(&world, V::ball(0.5).at(at(3.0, 4.0, 0.0))), v(-3.0, -4.0, 0.0), 1e-6);
}

fn a_shape_leaves_a_solid_mesh_by_the_nearest_face<V: Dimension>() {
    let mut world = World::<V>::new();
    fix(&mut world, V::box_mesh(V::splat(5.0), true), Pose::IDENTITY);
    for shape in [V::ball(0.5), V::cuboid(V::splat(0.5)), V::box_mesh(V::splat(0.5), true)] {
        assert_near(way_out(&world, shape.at(at(2.0, 1.0, 0.5))), v(3.5, 0.0, 0.0), 1e-4);
    }
}

fn a_shape_stays_in_a_sealed_room<V: Dimension>() {
    let mut world = World::<V>::new();
    let room = fix(&mut world, V::box_mesh(v(3.0, 1.0, 3.0), false), Pose::IDENTITY);
    assert_eq!(way_out(&world, V::ball(0.5).at(at(0.0, 0.0, 0.0))), V::ZERO);
    assert_near(way_out(&world, V::ball(0.5).at(at(2.8, -0.7, 0.0))), v(-0.3, 0.2, 0.0), 1e-6);
    assert_eq!(world.scene().eject(V::ball(1.2).at(at(0.0, 0.1, 0.0))).unwrap().stuck, [room]);
}

fn a_box_sunk_in_tiles_comes_straight_up<V: Dimension>() {
    let places = floor_plan::<V>(15).map(|[x, z]| at::<V>(x - 7.0, -0.5, z - 7.0));
    let tiles: Vec<_> = places.map(|it| (V::cuboid(V::splat(0.5)), it)).collect();
    let (mut apart, mut joined) = (World::<V>::new(), World::<V>::new());
    tiles.iter().for_each(|(shape, pose)| _ = fix(&mut apart, shape.clone(), *pose));
    fix(&mut joined, Compound::new(tiles).unwrap(), Pose::IDENTITY);
    for world in [apart, joined] {
        for (x, depth) in [(0.12, 0.1), (0.5, 0.3), (0.3, 0.7)] {
            let step = way_out(&world, V::cuboid(V::splat(0.4)).at(at(x, 0.4 - depth, x)));
            assert_near(step, v(0.0, depth, 0.0), 1e-5);
        }
    }
}

fn a_ball_squeezed_between_two_others_leaves_sideways<V: Dimension>() {
    let mut world = World::<V>::new();
    for x in [0.8, -0.8] {
        fix(&mut world, V::ball(0.5), at(x, 0.0, 0.0));
    }
    for height in [0.0, 1e-7, 0.01] {
        let step = way_out(&world, V::ball(0.5).at(at(0.0, height, 0.0)));
        assert!((step.length() - 0.6 + height).abs() < 1e-3, "{step:?}");
    }
}

fn every_way_out_of_clutter_is_clear_and_short<V: Dimension>() {
    let (mut rng, mut ours, mut sampled) = (Rng::with_seed(4), 0.0, 0.0);
    for _ in 0..60 {
        let mut world = World::<V>::new();
        wall(&mut world, v(0.0, 1.0, 0.0), -1.0);
        for _ in 0..8 {
            let shape = match rng.u32(..4) {
                0 => V::box_mesh(V::splat(0.4), true),
                _ => mixed_shape(&mut rng),
            };
            let place = point(&mut rng, 2.5);
            fix(&mut world, shape, V::turned(&mut rng, place));
        }
        let (shape, pose) = (mixed_shape::<V>(&mut rng), V::turned(&mut rng, V::ZERO));
        ours += way_out(&world, shape.at(pose)).length();
        let mut tries: Vec<V> =
            (0..2000).map(|it| point(&mut rng, 0.003 * f64::from(it))).collect();
        tries.sort_by(|a, b| a.length().total_cmp(&b.length()));
        let is_clear = |step: &V| {
            world.scene().overlaps(shape.at(pose.translated(*step).unwrap())).unwrap().is_empty()
        };
        sampled += tries.into_iter().find(is_clear).unwrap().length();
    }
    assert!(ours < 1.1 * sampled, "{ours} in all, where 2,000 tries each gave {sampled}");
}

fn a_limit_cuts_the_move_short_and_says_so<V: Dimension>() {
    let mut world = World::<V>::new();
    let floor = wall(&mut world, v(0.0, 1.0, 0.0), 0.0);
    let settings = EjectSettings { limit: 0.25, ..EjectSettings::default() };
    let eject = |y| world.scene().eject_with(V::ball(0.5).at(at(0.0, y, 0.0)), settings).unwrap();
    assert_eq!((eject(-0.5).translation, eject(-0.5).unfinished), (v(0.0, 0.25, 0.0), vec![floor]));
    assert!(!eject(-0.5).is_clear() && eject(0.25).is_clear());
}

fn a_tolerance_leaves_shallow_overlaps_alone<V: Dimension>() {
    let mut world = World::<V>::new();
    wall(&mut world, v(0.0, 1.0, 0.0), 0.0);
    let settings = EjectSettings { tolerance: 0.1, ..EjectSettings::default() };
    let eject = |y| world.scene().eject_with(V::ball(0.5).at(at(0.0, y, 0.0)), settings).unwrap();
    assert_eq!((eject(0.45).translation, eject(0.25).translation), (V::ZERO, v(0.0, 0.25, 0.0)));
}

#[test]
fn a_shape_far_under_a_terrain_comes_up() {
    let mut world = World3::new();
    let heights = (0..41 * 41).map(|it| 0.3 * f64::from(it % 41).sin());
    fix(&mut world, HeightField::new(heights, [41, 41], [1.0, 1.0]).unwrap(), at(0.0, 0.0, 0.0));
    let middle = world.iter().next().unwrap().1.posed().aabb().unwrap().unwrap().center();
    let step = way_out(&world, Shape::capsule(0.3, 0.6).unwrap().at(at(middle.x, -8.0, middle.z)));
    assert!((8.5..9.3).contains(&step.y), "{step}");
}

#[test]
fn bad_settings_are_refused() {
    let (mut world, good) = (World3::<()>::new(), EjectSettings::default());
    let ball = DVec3::ball(1.0);
    for bad in [-1.0, f64::NAN] {
        let error = world.eject_with(EjectSettings { limit: bad, ..good }).unwrap_err();
        assert!(matches!(error, Error::Negative { what: "limit", .. }));
        let settings = EjectSettings { tolerance: bad, ..good };
        let error = world.scene().eject_with(ball.at(Pose::IDENTITY), settings).unwrap_err();
        assert!(error.to_string().starts_with("tolerance must be"));
    }
}
