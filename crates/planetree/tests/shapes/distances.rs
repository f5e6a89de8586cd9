//! Distances and depths that are known in closed form.

use std::f64::consts::PI;

use planetree::glam::{DQuat, DVec3};
use planetree::{Pose2, Pose3, Shape2, Shape3};

use crate::support::*;

#[test]
fn a_cube_across_a_half_space_is_sunk_by_half_its_side() {
    for site in SITES {
        let (wall, cube, pose) = (half_space(1.0, 0.0, 0.0, 0.0), cube(2.0), site.pose([0.0; 3]));
        for it in assert_distance(wall.at(pose), cube.at(pose), -2.0) {
            assert_eq!(it.normal, DVec3::X);
        }
    }
}

#[test]
fn a_half_space_is_solid_behind_its_offset() {
    let wall = half_space(1.0, 0.0, 0.0, -10.0);
    let contains = |x| wall.at(Pose3::IDENTITY).contains_point([x, 3.0, 4.0]);
    assert_eq!([-11.0, -10.0, -9.0].map(contains), [true, true, false]);
}

#[test]
fn a_cylinder_sinks_as_deep_either_way_up() {
    let cylinder = Shape3::cylinder(0.5, 1.0).unwrap();
    for (site, (floor, y)) in SITES.into_iter().flat_map(|site| floors().map(|it| (site, it))) {
        for turn in [DQuat::IDENTITY, DQuat::from_rotation_x(PI)] {
            let sunk = cylinder.at(site.turned(turn, [0.0, 0.75, 0.0]));
            assert_distance(floor.at(site.pose([0.0, y, 0.0])), sunk, -0.25);
        }
    }
}

#[test]
fn a_shape_resting_exactly_on_a_floor_touches_it() {
    for (site, (floor, y)) in SITES.into_iter().flat_map(|site| floors().map(|it| (site, it))) {
        for body in bodies() {
            let (floor, body) =
                (floor.at(site.pose([0.0, y, 0.0])), body.at(site.pose([3.0, 0.5, 1.0])));
            for it in assert_distance(floor, body, 0.0) {
                assert_vector(it.normal, DVec3::Y);
            }
            for (a, b) in [(floor, body), (body, floor)] {
                assert!(a.overlaps(b), "{a:?} {b:?}");
                assert_near(a.manifold(b, 0.0).unwrap().contacts()[0].distance, 0.0, TOLERANCE);
            }
        }
    }
}

#[test]
fn a_slightly_tilted_half_space_is_right_far_along_it() {
    let (slope, ball) = (half_space(1e-6, 1.0, 0.0, 0.0), Shape3::sphere(0.5).unwrap());
    for x in [-1e6, -1e4, 1e4, 1e6] {
        let ball = ball.at(SITES[0].pose([x, 0.5, 0.0]));
        assert_distance(slope.at(Pose3::IDENTITY), ball, 1e-6 * x);
        assert_eq!(slope.at(Pose3::IDENTITY).manifold(ball, 0.0).is_some(), x < 0.0);
    }
}

#[test]
fn half_spaces_overlap_without_bound_unless_they_face_each_other() {
    let (floor, pose) = (half_space(0.0, 1.0, 0.0, 1.0), Pose3::IDENTITY);
    for other in [half_space(0.0, 1.0, 0.0, -5.0), half_space(1e-9, -1.0, 0.0, -5.0)] {
        let it = floor.at(pose).separation(other.at(pose));
        assert!(it.is_unbounded() && floor.at(pose).overlaps(other.at(pose)));
        assert!(it.points.iter().all(|point| point.is_finite()));
        let contact = floor.at(pose).manifold(other.at(pose), 0.0).unwrap().contacts()[0];
        assert!(contact.distance == f64::NEG_INFINITY && contact.point.is_finite());
        assert!(
            floor.at(pose).cast(DVec3::X, other.at(pose)).unwrap().unwrap().started_penetrating
        );
    }
    for (y, distance) in [(6.0, 4.0), (2.0, 0.0), (-1.0, -3.0)] {
        let ceiling = floor.at(SITES[0].turned(DQuat::from_rotation_z(PI), [7.0, y, 0.0]));
        assert!(!assert_distance(floor.at(pose), ceiling, distance)[0].is_unbounded());
        let hit = floor.at(pose).cast([0.0, 8.0, 0.0], ceiling).unwrap().unwrap();
        assert_near(hit.fraction, distance.max(0.0) / 8.0, 1e-12);
    }
}

#[test]
fn cuboids_face_to_face_touch_on_that_face() {
    for site in SITES {
        let (cube, [left, right]) = (cube(0.5), [0.5, 1.5].map(|x| site.pose([x, 0.5, 0.5])));
        for it in assert_distance(cube.at(left), cube.at(right), 0.0) {
            assert_eq!((it.distance, it.normal), (0.0, DVec3::X));
            assert_eq!(it.points.map(|point| point.x - site.0.x), [1.0; 2]);
        }
    }
}

#[test]
fn concentric_shapes_have_a_depth_and_a_normal() {
    let cylinder = |radius, half_height| Shape3::cylinder(radius, half_height).unwrap();
    let sphere = |radius| Shape3::sphere(radius).unwrap();
    for pose in SITES.map(|site| site.pose([0.0; 3])) {
        assert_distance(cylinder(100.0, 50.0).at(pose), cylinder(1.0, 1.5).at(pose), -51.5);
        assert_distance(cylinder(1.0, 5.0).at(pose), cylinder(0.5, 5.0).at(pose), -1.5);
        assert_distance(cylinder(1e3, 5e3).at(pose), cube(1e-3).at(pose), -1e3 - 1e-3);
        assert_distance(sphere(1.0).at(pose), sphere(0.25).at(pose), -1.25);
    }
}

#[test]
fn a_capsule_in_a_large_cuboid_comes_out_by_the_top() {
    for (site, half_height) in SITES.into_iter().flat_map(|site| [(site, 0.5), (site, 0.0)]) {
        let (capsule, floor) = (Shape3::capsule(0.5, half_height).unwrap(), cube(50.0));
        for y in (-50..=50).map(|step| f64::from(step) / 100.0) {
            let (floor, capsule) =
                (floor.at(site.pose([0.0, -50.0, 0.0])), capsule.at(site.pose([0.0, y, 0.0])));
            for it in assert_distance(floor, capsule, y - 0.5 - half_height) {
                assert_vector(it.normal, DVec3::Y);
            }
        }
    }
}

#[test]
fn a_circle_centred_on_a_corner_is_sunk_by_its_radius() {
    let (circle, square) = (Shape2::circle(1.0).unwrap(), Shape2::rectangle([2.0, 3.0]).unwrap());
    for (x, y) in [(0.0, 0.0), (5e6, 100.0)] {
        let pose = |dx, dy| Pose2::from_translation([x + dx, y + dy]).unwrap();
        assert_distance(square.at(pose(0.0, 0.0)), circle.at(pose(2.0, 3.0)), -1.0);
    }
}

#[test]
fn a_triangle_of_no_area_is_its_longest_edge() {
    let line = Shape3::triangle([0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [1.0, 0.0, 0.0]).unwrap();
    let point = Shape3::triangle([2.0, 0.0, 0.0], [2.0, 0.0, 0.0], [2.0, 0.0, 0.0]).unwrap();
    for (site, body) in SITES.into_iter().flat_map(|site| bodies().map(|it| (site, it))) {
        for thin in [&line, &point] {
            assert_distance(thin.at(site.pose([0.0; 3])), body.at(site.pose([2.0, 3.0, 0.0])), 2.5);
        }
    }
}

#[test]
fn flat_shapes_in_one_plane_touch_or_are_apart() {
    let triangle = Shape3::triangle([0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]).unwrap();
    for (x, distance) in [(0.0, 0.0), (0.5, 0.0), (3.0, 2.0)] {
        let (a, b) = (triangle.at(Pose3::IDENTITY), triangle.at(SITES[0].pose([x, 0.0, 0.0])));
        assert_distance(a, b, distance);
        assert_eq!(a.overlaps(b), distance == 0.0);
    }
}
