//! Making, measuring and printing planes and half-spaces.

use planetree::glam::{DVec2, DVec3};
use planetree::{Aabb3, Error, HalfSpace, HalfSpace2, HalfSpace3, Plane, Plane2, Plane3};

use crate::support::*;

in_2d_and_3d!(
    constructors_agree,
    projection_moves_along_the_normal_to_the_surface,
    a_box_is_as_deep_as_its_deepest_corner,
);

fn solid([a, b, c, d]: [f64; 4]) -> HalfSpace3 {
    HalfSpace3::from_coefficients(a, b, c, d).unwrap()
}

fn constructors_agree<V: Space>() {
    for_random_cases(|rng| {
        let (normal, point) = (vector::<V>(rng), vector::<V>(rng));
        let expected = HalfSpace::<V>::from_normal_and_point(normal, point).unwrap();
        assert_same_vector(expected.normal() * normal.length(), normal);
        assert_near(expected.depth(point), 0.0, ROUNDING);
        assert_near(expected.depth(point - normal), normal.length(), ROUNDING);

        let offset = normal.dot(point);
        assert_same_half_space(HalfSpace::new(normal, offset).unwrap(), expected);
        let with_constant = HalfSpace::from_normal_and_constant(normal, -offset).unwrap();
        assert_same_half_space(with_constant, expected);
        assert_eq!(Plane::new(expected.normal(), expected.offset()), Ok(expected.boundary()));
    });
}

fn projection_moves_along_the_normal_to_the_surface<V: Space>() {
    for_random_cases(|rng| {
        let (solid, height) = (half_space::<V>(rng), number(rng));
        let plane = solid.boundary();
        let foot = plane.project(vector::<V>(rng));
        assert_near(plane.normal().dot(foot), plane.offset(), ROUNDING);
        assert_same_vector(plane.point(), plane.project(V::ZERO));

        let point = foot + plane.normal() * height;
        assert_near(solid.signed_distance(point), height, ROUNDING);
        assert_eq!(solid.depth(point), -plane.signed_distance(point));
        assert_eq!(solid.opposite().depth(point), -solid.depth(point));
        assert_eq!(solid.contains_point(point), height < 0.0);
        assert_same_vector(plane.project(point), foot);
        assert_same_vector(solid.project(point), if height < 0.0 { point } else { foot });
    });
}

fn a_box_is_as_deep_as_its_deepest_corner<V: Space>() {
    for_random_cases(|rng| {
        let on_grid = HalfSpace::new(grid_vector::<V>(rng), rng.i32(-3..=3).into());
        let solid = on_grid.unwrap_or_else(|_| half_space::<V>(rng));
        let aabb = if rng.bool() { grid_aabb(rng) } else { aabb(rng) };
        let depths = || corners(aabb).map(|corner| solid.depth(corner));
        assert_eq!(Some(solid.aabb_depth(aabb)), depths().reduce(f64::max));
        assert_eq!(solid.overlaps(aabb), depths().any(|depth| depth >= 0.0));
        assert_eq!(solid.contains(aabb), depths().all(|depth| depth >= 0.0));
    });
}

#[test]
fn negated_coefficients_give_the_opposite_solid() {
    let one = solid([123.0, 456.0, -789.0, 10.0]);
    let other = solid([-123.0, -456.0, 789.0, -10.0]);
    assert_near(one.offset(), 0.0108747957, 1e-10);
    assert_near(other.offset(), -0.0108747957, 1e-10);
    assert_eq!(one.opposite(), other);
    assert_eq!(one.boundary().point(), other.boundary().point());
    assert!(one.contains_point(DVec3::ZERO) && !other.contains_point(DVec3::ZERO));
}

#[test]
fn a_negative_offset_is_behind_the_origin() {
    let wall = solid([1.0, 0.0, 0.0, -10.0]);
    let depths = [-11.0, -10.0, 0.0].map(|x| wall.depth([x, 5.0, 5.0]));
    assert_eq!(depths, [1.0, 0.0, -10.0]);
    assert!(wall.contains_point([-10.0, 0.0, 0.0]));
}

#[test]
fn a_cube_across_the_boundary_is_half_its_side_deep() {
    let cube = Aabb3::from_center(DVec3::ZERO, [2.0; 3]).unwrap();
    assert_eq!(solid([1.0, 0.0, 0.0, 0.0]).aabb_depth(cube), 2.0);
    assert!(solid([1.0, 0.0, 0.0, -2.0]).overlaps(cube));
    assert!(!solid([1.0, 0.0, 0.0, (-2.0_f64).next_down()]).overlaps(cube));
}

#[test]
fn a_slight_tilt_counts_far_along_the_plane() {
    // The floor is at y = -x / 1,000,000.
    let floor = solid([1e-6, 1.0, 0.0, 0.0]);
    for x in [1e4, -1e4, 1e6, -1e6] {
        for gap in [-1e-9, 1e-9] {
            let min = DVec3::new(x, gap - x * 1e-6, 0.0);
            let object = Aabb3::new(min, min + 1.0).unwrap();
            assert_near(floor.aabb_depth(object), -gap, 1e-15);
            assert_eq!(floor.overlaps(object), gap < 0.0);
        }
    }
}

#[test]
fn a_normal_may_have_any_length() {
    for size in [5e-324, 1e-300, 1e-160, 1e-3, 1e160, 1e300, f64::MAX / 8.0] {
        let scaled = solid([3.0, 0.0, -4.0, 5.0].map(|coefficient| coefficient * size));
        assert_same_vector(scaled.normal(), DVec3::new(0.6, 0.0, -0.8));
        assert_near(scaled.offset(), 1.0, 1e-15);
    }
}

#[test]
fn coefficients_that_give_no_plane_are_refused() {
    assert_refused(Plane3::from_coefficients(0.0, -0.0, 0.0, 1.0), "plane normal has zero length");
    assert_refused(HalfSpace2::from_coefficients(0.0, 0.0, 1.0), "plane normal has zero length");
    assert_refused(
        Plane2::from_coefficients(1e-300, 0.0, 1e300),
        "plane offset over normal length must be a finite number, but is inf",
    );
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        for (index, what) in ["normal", "normal", "normal", "offset"].into_iter().enumerate() {
            let [a, b, c, d] = std::array::from_fn(|at| if at == index { bad } else { 1.0 });
            let message = format!("plane {what} must be a finite number, but is {bad}");
            assert_refused(HalfSpace3::from_coefficients(a, b, c, d), &message);
        }
        assert!(Plane3::from_normal_and_constant(DVec3::X, bad).is_err());
        assert!(Plane3::from_normal_and_point(DVec3::X, [0.0, bad, 0.0]).is_err());
        assert!(Plane3::from_points(DVec3::X, DVec3::Y, [0.0, 0.0, bad]).is_err());
        assert!(Plane2::from_points(DVec2::X, [0.0, bad]).is_err());
    }
}

#[test]
fn anticlockwise_points_give_outward_normals() {
    let bottom_edge = HalfSpace2::from_points([0.0, 2.0], [5.0, 2.0]);
    assert_eq!(bottom_edge, HalfSpace2::new([0.0, -1.0], -2.0));
    for size in [1e-200, 1.0, 1e15] {
        let top = HalfSpace3::from_points([0.0, 0.0, size], [size, 0.0, size], [0.0, size, size]);
        assert_eq!(top, HalfSpace3::new(DVec3::Z, size));
    }
}

#[test]
fn a_plane_passes_through_its_points() {
    for_random_cases(|rng| {
        // Also at map coordinates, where an f64 resolves 1e-9.
        for (origin, tolerance) in [(DVec3::ZERO, ROUNDING), (DVec3::new(5e6, 100.0, -4e6), 1e-8)] {
            let [a, b, c] = [(); 3].map(|()| origin + vector::<DVec3>(rng));
            let plane = Plane3::from_points(a, b, c).unwrap();
            let line = Plane2::from_points(a.truncate(), b.truncate()).unwrap();
            for point in [a, b, c] {
                assert_near(plane.signed_distance(point), 0.0, tolerance);
            }
            assert_near(line.signed_distance(b.truncate()), 0.0, tolerance);
        }
    });
}

#[test]
fn points_on_a_line_are_refused_even_after_rounding() {
    assert_eq!(Plane2::from_points(DVec2::ONE, DVec2::ONE), Err(Error::DegeneratePoints));
    for_random_cases(|rng| {
        let a = vector::<DVec3>(rng) * 10_f64.powi(rng.i32(-3..7));
        let along = vector::<DVec3>(rng);
        let (b, c) = (a + along * number(rng), a + along * number(rng));
        for [a, b, c] in [[a, b, c], [a, a, c], [a, b, b], [a, a, a]] {
            assert_eq!(Plane3::from_points(a, b, c), Err(Error::DegeneratePoints));
        }
    });
    let sliver = Plane3::from_points(DVec3::ZERO, DVec3::X, [0.5, 1e-12, 0.0]);
    assert_eq!(sliver, Plane3::new(DVec3::Z, 0.0));
}

#[test]
fn a_half_space_prints_which_side_is_solid() {
    for (coefficients, text) in [
        ([0.0, 1.0, 0.0, 0.0], "y <= 0"),
        ([-0.0, 2.0, 0.0, -0.0], "y <= 0"),
        ([1.0, 0.0, 0.0, -10.0], "x <= -10"),
        ([-1.0, 0.0, 0.0, 0.0], "x >= 0"),
        ([0.0, 0.0, -2.0, 5.0], "z >= -2.5"),
        ([1.0, 0.0, 0.0, 5_000_000.01], "x <= 5000000.01"),
        ([1.0, 0.0, 0.0, 1e300], "x <= 1e300"),
        ([3.0, 0.0, -4.0, 10.0], "0.6x - 0.8z <= 2"),
        ([-3.0, 0.0, -4.0, 10.0], "0.6x + 0.8z >= -2"),
        ([1e-9, 1.0, 0.0, 0.0], "1e-9x + y <= 0"),
        ([123.0, 456.0, -789.0, 10.0], "0.13376x + 0.495891y - 0.858021z <= 0.0108748"),
    ] {
        assert_eq!(solid(coefficients).to_string(), format!("solid where {text}"));
    }
    let diagonal = HalfSpace2::from_coefficients(1.0, 1.0, 1.0).unwrap();
    assert_eq!(format!("{diagonal:.2}"), "solid where 0.71x + 0.71y <= 0.71");
    assert_eq!(solid([0.0, -1.0, 0.0, 3.0]).boundary().to_string(), "y = -3");
}
