//! The stored form.

use fastrand::Rng;
use planetree::glam::{DVec2, DVec3};
use planetree::{Collider, ColliderId, CustomConvex, Motion, Shape3, World, World2, World3};

use crate::formats::{Format, assert_damage_is_refused_or_harmless};
use crate::model::{assert_same_touches, expected_touches, keeps, reported_touches};
use crate::random::{Dimension, Region, point};
use crate::story::{assert_go_on_alike, edit, filled, ids, world_after};

fn reloaded<V: Dimension>(format: Format, world: &World<V, u32>) -> World<V, u32> {
    let mut loaded = format.reloaded(world);
    loaded.set_pair_filter(keeps);
    loaded
}

fn a_copy_stored_at_any_point_goes_on_like_its_original<V: Dimension>() {
    for (edits, format) in (0..40).zip(Format::BOTH.into_iter().cycle()) {
        let mut world = world_after::<V>(edits);
        if edits % 4 == 0 {
            world.set_reuse_distance(0.1).unwrap();
        }
        assert_go_on_alike([reloaded(format, &world), world]);
    }
}

in_2d_and_3d!(a_copy_stored_at_any_point_goes_on_like_its_original);

#[test]
fn a_shared_shape_is_stored_once_and_stays_shared() {
    let mut rng = Rng::with_seed(1);
    let hull = Shape3::convex_hull((0..500).map(|_| point::<DVec3>(&mut rng, 1.0).normalize()));
    let (hull, mut world) = (Collider::fixed(hull.unwrap()), World3::new());
    let mut size_with = |more| {
        world.insert_many(vec![(hull.clone(), 0_u32); more]).unwrap();
        Format::Postcard.save(&Format::Postcard.reloaded(&world)).len()
    };
    let (one, fifty) = (size_with(1), size_with(49));
    assert!(one > 500 * 24 && fifty < 2 * one, "{one}, {fifty}");
}

#[test]
fn a_damaged_world_is_refused_or_works() {
    let region = Region::for_count(DVec2::ZERO, 3);
    let mut world = filled(region, 6, 1);
    world.step();
    (0..4).for_each(|seed| edit(&mut world, region, seed));
    assert_damage_is_refused_or_harmless(&world, |mut world| {
        world.set_pair_filter(keeps);
        assert_same_touches(&reported_touches(&world), &expected_touches(&world));
        world.step();
        assert_same_touches(&reported_touches(&world), &expected_touches(&world));
        ids(&world).into_iter().for_each(|id| _ = world.remove(id).unwrap());
        world.step();
        assert_eq!(reported_touches(&world), []);
    });
}

#[test]
fn a_custom_shape_and_the_other_dimension_are_errors() {
    struct Ball;
    impl CustomConvex<DVec3> for Ball {
        fn support(&self, direction: DVec3) -> DVec3 {
            direction
        }
    }
    let mut world = world_after::<DVec3>(5);
    assert!(Format::Json.load::<World2<u32>>(&Format::Json.save(&world)).is_none());
    world.insert(Collider::moving(Shape3::custom(Ball).unwrap()), 0).unwrap();
    let error = serde_json::to_string(&world).unwrap_err();
    assert_eq!(error.to_string(), "a custom shape cannot be stored");
}

/// The fixture stands for users' files, so it must never be regenerated.
#[test]
fn a_version_1_world_still_loads() {
    let json = include_str!("../data/world_v1.json");
    let mut world: World3<u32> = serde_json::from_str(json).unwrap();
    let [floor, ball, sensor] = [0, 1, 2].map(|at| ColliderId::from_bits(at << 32 | 1).unwrap());
    assert_eq!((world.margin(), world.get(ball)), (0.25, Ok(&11)));
    assert_eq!(world.collider(floor).unwrap().motion, Motion::Fixed);
    assert_eq!(world.events().began, [(floor, ball)]);

    // The sensor was added after the last step.
    assert_eq!(world.step().began, [(ball, sensor)]);
    assert_eq!(world.contact(floor, ball).unwrap().distance(), 0.125);
    assert!(world.sensor_pairs().eq([(ball, sensor)]));

    let later = json.replacen(r#""version": 1"#, r#""version": 2"#, 1);
    let error = serde_json::from_str::<World3<u32>>(&later).unwrap_err();
    assert!(error.to_string().starts_with("stored form has version 2"), "{error}");
}
