//! Rays and moving shapes whose hits are known in closed form.

use planetree::glam::{DQuat, DVec3};
use planetree::{Ray3, Shape3};

use crate::support::*;

#[test]
fn no_ray_passes_between_two_triangles() {
    let (low, high) = ([-5.0, -5.0, 0.0], [5.0, 5.0, 0.0]);
    let halves = [
        Shape3::triangle(low, [5.0, -5.0, 0.0], high),
        Shape3::triangle(low, high, [-5.0, 5.0, 0.0]),
    ]
    .map(Result::unwrap);
    let cast = |pose, ray| halves.iter().find_map(|half| half.at(pose).cast_ray(ray, 100.0));
    for site in SITES {
        let ray =
            Ray3::new(site.point([0.0, 0.0, 10.0]), [0.30458447, 0.30458447, -0.9024725]).unwrap();
        let hit = cast(site.pose([0.0; 3]), ray).unwrap();
        assert_vector(ray.at(hit.distance), site.point([3.375, 3.375, 0.0]));

        let pose = site.turned(DQuat::from_scaled_axis(DVec3::new(0.3, 0.2, 0.1)), [0.0; 3]);
        for along in (-490..490).map(|step| f64::from(step) / 100.0) {
            let origin = site.point([1.0, -2.0, 10.0]);
            let ray =
                Ray3::new(origin, pose.transform_point([along, along, 0.0]) - origin).unwrap();
            assert!(cast(pose, ray).is_some());
        }
    }
}

#[test]
fn a_distant_ray_along_the_axis_hits_the_cap() {
    for site in SITES {
        let ray = Ray3::new(site.point([0.0, 1000.0, 0.0]), DVec3::NEG_Y).unwrap();
        let cylinder = Shape3::cylinder(0.5, 0.5).unwrap();
        let hit = cylinder.at(site.pose([0.0; 3])).cast_ray(ray, 2000.0).unwrap();
        assert_eq!((hit.distance, hit.normal, hit.started_inside), (999.5, DVec3::Y, false));
        for body in bodies() {
            let body = body.at(site.pose([0.0; 3]));
            assert_near(body.cast_ray(ray, 2000.0).unwrap().distance, 999.5, TOLERANCE);
            assert_eq!(body.cast_ray(ray, 999.0), None);
        }
    }
}

#[test]
fn a_ray_that_starts_inside_hits_at_once_and_says_so() {
    for body in bodies().into_iter().chain([half_space(0.0, 1.0, 0.0, 0.0)]) {
        let ray = Ray3::new([0.0, -0.4, 0.0], [1.0, 2.0, 3.0]).unwrap();
        let hit = body.at(SITES[0].pose([0.0; 3])).cast_ray(ray, 0.0).unwrap();
        assert!(hit.distance == 0.0 && hit.started_inside && hit.normal.is_normalized());
    }
}

#[test]
fn a_ray_in_a_face_hits_its_edge() {
    for (shape, zero) in
        [cube(0.5), Shape3::convex_hull(cube_corners(0.5)).unwrap()].iter().zip([0.0, -0.0])
    {
        let ray = Ray3::new([-1.5, 0.5, 0.0], [1.0, zero, zero]).unwrap();
        assert_eq!(shape.at(SITES[0].pose([0.0; 3])).cast_ray(ray, 9.0).unwrap().distance, 1.0);
    }
}

#[test]
fn a_fall_does_not_depend_on_the_size_of_the_floor() {
    for (site, half) in
        SITES.into_iter().flat_map(|site| [5.0, 500.0, 50_000.0].map(|it| (site, it)))
    {
        let (floor, ball) =
            (Shape3::cuboid([half, 0.5, half]).unwrap(), Shape3::sphere(0.5166).unwrap());
        let (floor, ball) =
            (floor.at(site.pose([0.0, -0.5, 0.0])), ball.at(site.pose([0.0, 1.18, 0.0])));
        for hit in [ball.cast(DVec3::NEG_Y, floor), floor.cast(DVec3::Y, ball)] {
            assert_near(hit.unwrap().unwrap().fraction, 0.6634, TOLERANCE);
        }
    }
}

#[test]
fn a_cast_from_inside_is_flagged_and_has_the_normal_of_the_way_out() {
    for (site, half) in
        SITES.into_iter().flat_map(|site| [5.0, 500.0, 50_000.0].map(|it| (site, it)))
    {
        let (floor, ball) =
            (Shape3::cuboid([half, 0.5, half]).unwrap(), Shape3::sphere(1.0).unwrap());
        let (floor, ball) =
            (floor.at(site.pose([0.0, -0.5, 0.0])), ball.at(site.pose([0.0, 0.8, 0.0])));
        for (a, b, sign) in [(ball, floor, 1.0), (floor, ball, -1.0)] {
            let hit = a.cast(DVec3::new(0.1, 1.0, 0.0) * sign, b).unwrap().unwrap();
            assert!(hit.fraction == 0.0 && hit.started_penetrating);
            assert_vector(hit.normal, DVec3::NEG_Y * sign);
        }
    }
}

#[test]
fn a_resting_shape_hits_only_when_it_moves_inward() {
    let tilts = [DQuat::IDENTITY, DQuat::from_scaled_axis(DVec3::new(0.4, 1.0, -0.7))];
    for (site, (floor, y)) in SITES.into_iter().flat_map(|site| floors().map(|it| (site, it))) {
        for (body, tilt) in bodies().iter().flat_map(|body| tilts.map(|it| (body, it))) {
            let pose = |offset: [f64; 3]| site.turned(tilt, (tilt * DVec3::from(offset)).into());
            let (floor, body) = (floor.at(pose([0.0, y, 0.0])), body.at(pose([1.0, 0.5, 2.0])));
            for (a, b, sign) in [(body, floor, 1.0), (floor, body, -1.0)] {
                let cast = |by: [f64; 3]| a.cast(tilt * DVec3::from(by) * sign, b).unwrap();
                for free in [
                    [9.0, 0.0, 2.0],
                    [0.0, 1.0, 0.0],
                    [200.0, 0.0, 0.0],
                    [0.0; 3],
                    [0.0, 6.925e-42, 0.0],
                ] {
                    assert_eq!(cast(free), None, "{a:?} {b:?} {free:?}");
                }
                for inward in [[0.0, -1.0, 0.0], [5.0, -0.01, 0.0], [0.0, -1e-7, 0.0]] {
                    let hit = cast(inward).unwrap();
                    assert!(hit.fraction * -inward[1] < TOLERANCE && !hit.started_penetrating);
                    assert_vector(hit.normal, tilt * DVec3::NEG_Y * sign);
                }
            }
        }
    }
}

#[test]
fn a_box_at_the_edge_of_the_next_tile_slides_on() {
    let (cube, site) = (cube(0.5), SITES[0]);
    let (mover, tile) = (cube.at(site.pose([0.0, 1.0, 0.0])), cube.at(site.pose([1.0, 0.0, 0.0])));
    assert_eq!(mover.cast(DVec3::X, tile), Ok(None));
    assert_eq!(mover.cast(DVec3::NEG_Y, tile), Ok(None));
    assert_eq!(mover.cast([1.0, -1.0, 0.0], tile).unwrap().unwrap().fraction, 0.0);
}

#[test]
fn a_cast_of_next_to_no_length_hits_only_what_it_is_in() {
    for (a, b) in bodies().iter().flat_map(|a| bodies().map(|b| (a, b))) {
        for tiny in [0.0, 6.925e-42, 1e-320] {
            let cast = |y| {
                a.at(SITES[0].pose([0.0; 3]))
                    .cast([0.0, tiny, 0.0], b.at(SITES[0].pose([0.0, y, 0.0])))
            };
            assert_eq!(cast(2.0), Ok(None));
        }
    }
    let (cube, pose) = (cube(1.0), SITES[0].pose([0.0; 3]));
    assert!(cube.at(pose).cast(DVec3::ZERO, cube.at(pose)).unwrap().unwrap().started_penetrating);
}

#[test]
fn a_fast_shape_stops_at_a_thin_wall() {
    let wall = Shape3::triangle([-9.0, 0.0, -9.0], [9.0, 0.0, -9.0], [0.0, 0.0, 9.0]).unwrap();
    for (site, body) in SITES.into_iter().flat_map(|site| bodies().map(|it| (site, it))) {
        let body = body.at(site.pose([0.0, 10.5, 0.0]));
        let hit = body.cast([0.0, -1e6, 0.0], wall.at(site.pose([0.0; 3]))).unwrap().unwrap();
        assert_near(hit.fraction * 1e6, 10.0, TOLERANCE);
    }
}
