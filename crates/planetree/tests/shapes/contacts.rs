//! What a solver needs of a manifold: contacts all round the load, with ids that last.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, TAU};

use fastrand::Rng;
use planetree::glam::{DQuat, DVec2, DVec3};
use planetree::{ContactId, CustomConvex, Manifold, Pose2, Shape2, Shape3, Vector};

use crate::reference::direction;
use crate::support::*;

const SITE: Site = SITES[0];

fn ids<V: Vector>(manifold: Manifold<V>) -> Vec<ContactId> {
    let mut ids: Vec<_> = manifold.contacts().iter().map(|contact| contact.id).collect();
    ids.sort();
    ids
}

/// The least, over all level directions, of how far the contacts reach from above `center`.
fn footing(manifold: Manifold<DVec3>, center: DVec3) -> f64 {
    let reach = |step: u32| {
        let outward = DQuat::from_rotation_y(TAU * f64::from(step) / 72.0) * DVec3::X;
        manifold
            .contacts()
            .iter()
            .map(|it| (it.point - center).dot(outward))
            .fold(f64::MIN, f64::max)
    };
    (0..72).map(reach).fold(f64::MAX, f64::min)
}

fn prism(sides: u32) -> Shape3 {
    let corner = |i: u32| {
        DQuat::from_rotation_y(TAU * f64::from(i / 2) / f64::from(sides))
            * DVec3::new(0.5, f64::from(i % 2) - 0.5, 0.0)
    };
    Shape3::convex_hull((0..2 * sides).map(corner)).unwrap()
}

#[test]
fn flat_bottoms_stand_on_every_floor_with_ids_that_last() {
    let [_, _, cuboid, cylinder, cone, _, hull] = bodies();
    let rng = &mut Rng::with_seed(1);
    for body in [cuboid, cylinder, cone, hull, prism(6), prism(100)] {
        for (floor, y) in floors() {
            let floor = floor.at(SITE.pose([0.0, y, 0.0]));
            let manifold = |tilt: DVec3| {
                let pose = SITE.turned(DQuat::from_scaled_axis(tilt), [3.0, 0.499, 1.0]);
                floor.manifold(body.at(pose), 0.01).unwrap()
            };
            let level = manifold(DVec3::ZERO);
            assert_eq!(level.contacts().len(), 4);
            assert!(level.contacts().iter().all(|it| (it.distance + 0.001).abs() < 1e-12));
            for _ in 0..20 {
                let tilted = manifold(direction::<DVec3>(rng) * 1e-4);
                assert_vector(tilted.normal(), DVec3::Y);
                assert!(footing(tilted, DVec3::new(3.0, 0.0, 1.0)) > 0.2, "{body:?} {tilted:?}");
                // A prism has more corners than a manifold, so which it stands on may change.
                let is_prism = matches!(body.kind(), planetree::ShapeKind::ConvexHull(it) if it.vertices().len() > 8);
                assert!(is_prism || ids(tilted) == ids(level), "{body:?} {tilted:?}");
            }
        }
    }
}

#[test]
fn boxes_stacked_flush_keep_their_four_contacts_as_they_tremble() {
    let rng = &mut Rng::with_seed(2);
    for shape in [cube(0.5), Shape3::convex_hull(cube_corners(0.5)).unwrap()] {
        let below = shape.at(SITE.pose([0.0; 3]));
        let still = below.manifold(shape.at(SITE.pose([0.0, 1.0, 0.0])), 0.01).unwrap();
        assert_eq!(still.contacts().len(), 4);
        for _ in 0..500 {
            let [tilt, shift] = [(); 2].map(|()| direction::<DVec3>(rng) * 2e-4);
            let pose =
                SITE.turned(DQuat::from_scaled_axis(tilt), (DVec3::Y * 0.999 + shift).into());
            let manifold = below.manifold(shape.at(pose), 0.01).unwrap();
            assert_eq!(ids(manifold), ids(still), "{manifold:?}");
            assert!(footing(manifold, DVec3::ZERO) > 0.49);
        }
    }
}

#[test]
fn rectangles_stacked_flush_keep_their_two_contacts_as_they_tremble() {
    let (square, rng) = (Shape2::rectangle([0.5; 2]).unwrap(), &mut Rng::with_seed(3));
    let on_top = |angle, shift: DVec2| {
        let pose = Pose2::new(angle, DVec2::Y * 0.999 + shift).unwrap();
        square.at(Pose2::IDENTITY).manifold(square.at(pose), 0.01).unwrap()
    };
    assert_eq!(on_top(0.0, DVec2::ZERO).contacts().len(), 2);
    for _ in 0..500 {
        let it = direction::<DVec3>(rng) * 2e-4;
        assert_eq!(ids(on_top(it.z, it.truncate())), ids(on_top(0.0, DVec2::ZERO)));
    }
}

#[test]
fn shapes_that_overlap_in_part_bear_on_that_part() {
    let (cube, cylinder) = (cube(0.5), Shape3::cylinder(0.5, 0.5).unwrap());
    for (below, above) in [&cube, &cylinder].into_iter().flat_map(|a| [(a, &cube), (a, &cylinder)])
    {
        for (angle, x) in [(0.0, 0.0), (FRAC_PI_4, 0.0), (0.0, 0.3), (0.4, 0.3)] {
            let above = above.at(SITE.turned(DQuat::from_rotation_y(angle), [x, 0.999, 0.0]));
            let manifold = below.at(SITE.pose([0.0; 3])).manifold(above, 0.01).unwrap();
            assert!(
                footing(manifold, DVec3::X * 0.5 * x) > 0.15,
                "{below:?} {above:?} {manifold:?}"
            );
        }
    }
}

#[test]
fn round_shapes_lying_down_bear_at_both_ends() {
    let lying = |y| SITE.turned(DQuat::from_rotation_z(FRAC_PI_2), [0.0, y, 0.0]);
    let logs = [Shape3::capsule(0.5, 2.0).unwrap(), Shape3::cylinder(0.5, 2.0).unwrap()];
    let floors = floors().map(|(floor, y)| (floor, SITE.pose([0.0, y, 0.0])));
    for (floor, pose) in floors.into_iter().chain(logs.clone().map(|log| (log, lying(-0.5)))) {
        for log in &logs {
            let manifold = floor.at(pose).manifold(log.at(lying(0.49)), 0.0).unwrap();
            let [first, second] = manifold.contacts() else { panic!("{floor:?} {manifold:?}") };
            assert_near((first.point.x - second.point.x).abs(), 4.0, TOLERANCE);
        }
    }
}

#[test]
fn the_margin_decides_which_contacts_are_predicted() {
    let tilted = SITE.turned(DQuat::from_rotation_z(0.1), [0.0, 0.6, 0.0]);
    for (floor, y) in floors() {
        let count = |margin| {
            let manifold =
                floor.at(SITE.pose([0.0, y, 0.0])).manifold(cube(0.5).at(tilted), margin);
            manifold.map_or(0, |it| it.contacts().len())
        };
        // The lower edge is 0.0526 above the floor, and the upper 0.1524.
        assert_eq!([0.0, 0.05, 0.06, 0.15, 0.16, f64::NAN].map(count), [0, 0, 2, 2, 4, 0]);
    }
}

#[test]
fn a_hull_of_rounded_corners_still_has_flat_faces() {
    let turn = DQuat::from_scaled_axis(DVec3::new(0.3, 0.5, 0.7));
    let hull =
        Shape3::convex_hull(cube_corners(0.5).iter().map(|&it| (turn * it).as_vec3())).unwrap();
    let pose = SITE.turned(turn.inverse(), [0.0, 0.499, 0.0]);
    let manifold =
        half_space(0.0, 1.0, 0.0, 0.0).at(SITE.pose([0.0; 3])).manifold(hull.at(pose), 0.0);
    assert!(footing(manifold.unwrap(), DVec3::ZERO) > 0.49);
}

#[test]
fn a_custom_shape_stands_on_the_face_that_it_gives() {
    struct Tile;
    const CORNERS: [[f64; 3]; 4] =
        [[1.0, 0.0, 1.0], [1.0, 0.0, -1.0], [-1.0, 0.0, -1.0], [-1.0, 0.0, 1.0]];
    impl CustomConvex<DVec3> for Tile {
        fn support(&self, direction: DVec3) -> DVec3 {
            direction.signum().with_y(0.0)
        }

        fn face(&self, _: DVec3, corner: &mut dyn FnMut(DVec3, u32)) {
            (0..).zip(CORNERS).for_each(|(name, point)| corner(point.into(), name));
        }
    }
    let tile = Shape3::custom(Tile).unwrap();
    for (floor, y) in floors() {
        let manifold = floor
            .at(SITE.pose([0.0, y, 0.0]))
            .manifold(tile.at(SITE.pose([0.0, 0.001, 0.0])), 0.01);
        assert_near(footing(manifold.unwrap(), DVec3::ZERO), 1.0, TOLERANCE);
    }
}
