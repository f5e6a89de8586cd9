//! Planes between local and world coordinates.

use planetree::glam::{DAffine2, DAffine3, DVec2, DVec3};
use planetree::{HalfSpace2, HalfSpace3};

use crate::support::*;

in_2d_and_3d!(
    a_pose_keeps_the_depth_of_every_point,
    an_affine_map_keeps_the_surface_and_the_solid_side,
    a_normal_stays_of_unit_length,
);

fn a_pose_keeps_the_depth_of_every_point<V: Space>() {
    for_random_cases(|rng| {
        let (local, point) = (half_space::<V>(rng), vector::<V>(rng));
        let (pose, map) = V::pose_and_map(rng);
        let world = local.transformed(pose);
        assert_near(world.depth(V::apply(map, point)), local.depth(point), ROUNDING);
        assert_same_half_space(world.inverse_transformed(pose), local);
        assert_same_half_space(local.transformed_affine(map).unwrap(), world);
    });
}

fn an_affine_map_keeps_the_surface_and_the_solid_side<V: Space>() {
    for_random_cases(|rng| {
        let (local, map, point) = (half_space::<V>(rng), V::distortion(rng), vector::<V>(rng));
        let world = local.transformed_affine(map).unwrap();
        assert_near(world.normal().length(), 1.0, ROUNDING);
        assert_near(world.depth(V::apply(map, local.boundary().project(point))), 0.0, ROUNDING);
        assert_eq!(world.contains_point(V::apply(map, point)), local.contains_point(point));
        assert_same_half_space(world.inverse_transformed_affine(map).unwrap(), local);
    });
}

fn a_normal_stays_of_unit_length<V: Space>() {
    let rng = &mut fastrand::Rng::with_seed(1);
    let (mut solid, pose) = (half_space::<V>(rng), pose(rng));
    for _ in 0..100_000 {
        solid = solid.transformed(pose);
    }
    assert_near(solid.normal().length(), 1.0, 2e-15);
}

#[test]
fn a_stretched_line_takes_the_inverse_transpose() {
    let line = HalfSpace2::from_coefficients(1.0, 1.0, 1.0).unwrap();
    let stretched = line.transformed_affine(DAffine2::from_scale(DVec2::new(2.0, 1.0))).unwrap();
    assert!(stretched.normal().abs_diff_eq(DVec2::new(0.447214, 0.894427), 1e-6));
    assert_near(stretched.offset(), 0.894427, 1e-6);
}

#[test]
fn a_mirror_keeps_solid_points_solid() {
    let wall = HalfSpace3::new(DVec3::X, 2.0).unwrap();
    let floor = HalfSpace3::new(DVec3::Y, 2.0).unwrap();
    let mirror = DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0));
    assert_eq!(wall.transformed_affine(mirror).unwrap().to_string(), "solid where x >= -2");
    assert_eq!(floor.transformed_affine(mirror), Ok(floor));
}

#[test]
fn a_scale_whose_determinant_does_not_fit_an_f64_still_works() {
    let solid = HalfSpace3::from_coefficients(3.0, 4.0, 0.0, 5.0).unwrap();
    for size in [1e-150, 1e150] {
        let scaled = solid.transformed_affine(DAffine3::from_scale(DVec3::splat(size))).unwrap();
        assert_same_vector(scaled.normal(), solid.normal());
        assert_near(scaled.offset() / size, 1.0, ROUNDING);
    }
}

#[test]
fn a_map_that_is_flat_or_not_finite_is_refused_both_ways() {
    let solid = HalfSpace3::new(DVec3::Y, 0.0).unwrap();
    let flat = "affine map cannot be inverted";
    let dependent = [[0.1, 0.2, 0.3], [0.4, 0.5, 0.6], [0.7, 0.8, 0.9], [0.0; 3]];
    for (map, message) in [
        (DAffine3::from_scale(DVec3::new(0.0, 1.0, 1.0)), flat),
        (DAffine3::from_cols_array_2d(&dependent), flat),
        (DAffine3::NAN, "affine map must be a finite number, but is NaN"),
        (
            DAffine3::from_translation(DVec3::INFINITY),
            "translation must be a finite number, but is inf",
        ),
    ] {
        assert_refused(solid.transformed_affine(map), message);
        assert_refused(solid.inverse_transformed_affine(map), message);
    }
    let line = HalfSpace2::new(DVec2::Y, 0.0).unwrap();
    assert_refused(line.transformed_affine([[1.0, 2.0], [2.0, 4.0], [0.0; 2]]), flat);
}
