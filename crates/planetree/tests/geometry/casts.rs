//! Rays and moving boxes.

use planetree::glam::DVec3;
use planetree::{Aabb, Aabb3, HalfSpace3, Ray, Ray3, Sweep, Sweep3};

use crate::support::*;

in_2d_and_3d!(
    a_sweep_stops_where_stepping_first_touches,
    a_ray_enters_a_box_by_its_nearest_face,
    a_ray_aimed_at_a_plane_hits_it_from_either_side,
);

const FOREVER: f64 = f64::INFINITY;

fn ray(origin: [f64; 3], direction: [f64; 3]) -> Ray3 {
    Ray3::new(origin, direction).unwrap()
}

fn unit_cube() -> Aabb3 {
    Aabb3::new(DVec3::ZERO, DVec3::ONE).unwrap()
}

fn floor() -> HalfSpace3 {
    HalfSpace3::new(DVec3::Y, 0.0).unwrap()
}

fn a_sweep_stops_where_stepping_first_touches<V: Space>() {
    for_random_cases(|rng| {
        // With these speeds, boxes on the grid can first touch only at a multiple of 1/8.
        let moved = V::from_fn(|_| rng.choice([-8.0, -2.0, -0.0, 0.0, 1.0, 4.0]).unwrap());
        let (start, target) = (grid_aabb::<V>(rng), grid_aabb(rng));
        let mut times = (0..=8).map(|step| f64::from(step) / 8.0);
        let first = times.find(|&time| start.translated(moved * time).unwrap().overlaps(target));
        assert_eq!(Sweep::new(start, moved).unwrap().cast(target), first);
    });
}

fn a_ray_enters_a_box_by_its_nearest_face<V: Space>() {
    for_random_cases(|rng| {
        let ray = Ray::<V>::new(vector::<V>(rng), vector::<V>(rng)).unwrap();
        let target: Aabb<V> = aabb(rng);
        let to_face = |corner: V, axis| (corner - ray.origin())[axis] / ray.direction()[axis];
        let faces = (0..V::DIM).flat_map(|i| [to_face(target.min(), i), to_face(target.max(), i)]);
        let on_box = |&distance: &f64| distance >= 0.0 && target.distance(ray.at(distance)) < 1e-12;
        let nearest = faces.chain([0.0]).filter(on_box).reduce(f64::min);
        assert_eq!(ray.cast(target, FOREVER), nearest);
        if let Some(distance) = nearest {
            assert_eq!(ray.cast(target, distance), nearest);
            assert_eq!(ray.cast(target, distance.next_down()), None);
        }
    });
}

fn a_ray_aimed_at_a_plane_hits_it_from_either_side<V: Space>() {
    for_random_cases(|rng| {
        let (solid, height) = (half_space::<V>(rng), number(rng));
        let plane = solid.boundary();
        let [foot, target] = [(); 2].map(|()| plane.project(vector::<V>(rng)));
        let origin = foot + plane.normal() * height;
        let toward = Ray::new(origin, target - origin).unwrap();

        let hit = plane.cast_ray(toward, FOREVER).unwrap();
        let length = (target - origin).length();
        assert_near(hit.distance, length, ROUNDING * length / height.abs());
        assert_eq!(hit.normal, plane.normal() * height.signum());
        assert!(!hit.started_inside);
        assert_eq!(plane.cast_ray(toward, hit.distance), Some(hit));
        assert_eq!(plane.cast_ray(toward, hit.distance.next_down()), None);
        assert_eq!(plane.cast_ray(Ray::new(origin, origin - target).unwrap(), FOREVER), None);

        let ahead = if height > 0.0 { solid } else { solid.opposite() };
        assert_eq!(ahead.cast_ray(toward, FOREVER), Some(hit));
    });
}

#[test]
fn a_ray_that_starts_in_a_half_space_hits_at_zero_and_says_so() {
    for y in [-1000.0, 0.0] {
        for direction in [[0.0, 1.0, 0.0], [0.0, -1.0, 0.0], [1.0, 0.0, 0.0]] {
            let hit = floor().cast_ray(ray([3.0, y, 0.0], direction), 0.0).unwrap();
            assert_eq!((hit.distance, hit.normal, hit.started_inside), (0.0, DVec3::Y, true));
        }
    }
}

#[test]
fn a_parallel_ray_hits_a_plane_only_if_it_lies_in_it() {
    let cast = |y, climb| {
        let hit = floor().boundary().cast_ray(ray([0.0, y, 0.0], [1.0, climb, 0.0]), FOREVER);
        hit.map(|hit| hit.distance)
    };
    for zero in [0.0, -0.0] {
        assert_eq!([cast(1.0, zero), cast(-1.0, zero), cast(0.0, zero)], [None, None, Some(0.0)]);
    }
    assert_eq!(cast(1.0, -5e-324), None, "the distance does not fit an f64");
}

#[test]
fn nothing_is_within_a_negative_or_nan_distance() {
    let inside = ray([0.5, 0.0, 0.5], [0.0, -1.0, 0.0]);
    for max_distance in [-1.0, f64::NAN] {
        assert_eq!(floor().cast_ray(inside, max_distance), None);
        assert_eq!(floor().boundary().cast_ray(inside, max_distance), None);
        assert_eq!(inside.cast(unit_cube(), max_distance), None);
    }
}

#[test]
fn a_ray_hits_a_flat_box() {
    let flat = Aabb3::new([-1.0, -1.0, 1.0], [1.0, 1.0, 1.0]).unwrap();
    assert_eq!(ray([0.0; 3], [0.0, 0.0, 1.0]).cast(flat, FOREVER), Some(1.0));
}

#[test]
fn a_ray_that_lies_in_a_face_hits() {
    for zero in [0.0, -0.0] {
        assert_eq!(ray([-1.0, 1.0, 0.5], [1.0, zero, zero]).cast(unit_cube(), FOREVER), Some(1.0));
    }
}

#[test]
fn a_tiny_direction_is_still_a_direction() {
    assert_eq!(ray([0.0; 3], [0.0, 5e-324, 0.0]).direction(), DVec3::Y);
    let creep = Sweep3::new(unit_cube(), [0.0, 6.925e-42, 0.0]).unwrap();
    assert_eq!(creep.cast(unit_cube().translated([0.0, 2.0, 0.0]).unwrap()), None);
}

#[test]
fn bad_rays_and_sweeps_are_refused() {
    assert_refused(Ray3::new(DVec3::ZERO, DVec3::ZERO), "ray direction has zero length");
    for (result, what) in [
        (Ray3::new(DVec3::ZERO, DVec3::NAN).map(drop), "ray direction"),
        (Ray3::new(DVec3::NAN, DVec3::X).map(drop), "ray origin"),
        (Sweep3::new(unit_cube(), DVec3::NAN).map(drop), "displacement"),
    ] {
        assert_refused(result, &format!("{what} must be a finite number, but is NaN"));
    }
}
