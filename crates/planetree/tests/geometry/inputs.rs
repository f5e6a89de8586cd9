//! Constructors take arrays and glam's `f32` types as well as its `f64` ones.

use planetree::glam::*;
use planetree::*;

/// Asserts that a call succeeds, with the same value for each form of its input.
macro_rules! assert_same_for_all {
    (|$input:ident| $call:expr, $first:expr, $($other:expr),+ $(,)?) => {{
        let $input = $first;
        let expected = $call.unwrap();
        $(let $input = $other;
        assert_eq!($call.unwrap(), expected);)+
    }};
}

macro_rules! assert_takes_any_vector {
    ($vector:ty, $($form:expr),+) => {{
        let origin = Aabb::<$vector>::from_point(<$vector>::ZERO).unwrap();
        assert_same_for_all!(|v| Aabb::<$vector>::new(v, v), $($form),+);
        assert_same_for_all!(|v| Aabb::<$vector>::from_center(v, v), $($form),+);
        assert_same_for_all!(|v| Aabb::<$vector>::from_points([v]), $($form),+);
        assert_same_for_all!(|v| Ball::<$vector>::new(v, 1.0), $($form),+);
        assert_same_for_all!(|v| Ray::<$vector>::new(v, v), $($form),+);
        assert_same_for_all!(|v| Sweep::new(origin, v), $($form),+);
        assert_same_for_all!(|v| Pose::<$vector>::from_translation(v), $($form),+);
        assert_same_for_all!(|v| Plane::<$vector>::new(v, 1.0), $($form),+);
        assert_same_for_all!(|v| HalfSpace::<$vector>::from_normal_and_point(v, v), $($form),+);
    }};
}

#[test]
fn vectors() {
    assert_takes_any_vector!(DVec2, dvec2(1.0, 2.5), vec2(1.0, 2.5), [1.0, 2.5]);
    assert_takes_any_vector!(DVec3, dvec3(1.0, 2.5, 3.0), vec3(1.0, 2.5, 3.0), [1.0, 2.5, 3.0]);
}

#[test]
fn quaternions() {
    let narrow = Quat::from_rotation_y(0.3);
    let wide = narrow.as_dquat();
    assert_same_for_all!(|q| Pose3::new(q, Vec3::X), wide, narrow, wide.to_array());
}

#[test]
fn affine_maps() {
    let solid = HalfSpace3::new(DVec3::ONE, 1.0).unwrap();
    let map = Affine3A::from_scale_rotation_translation(
        Vec3::NEG_ONE,
        Quat::from_rotation_y(0.3),
        Vec3::X,
    );
    let (wide, unaligned) = (map.as_daffine3(), Affine3::from_cols_array(&map.to_cols_array()));
    assert_same_for_all!(
        |m| solid.transformed_affine(m),
        wide,
        map,
        unaligned,
        wide.to_cols_array_2d()
    );

    let line = Plane2::new(DVec2::ONE, 1.0).unwrap();
    let map = Affine2::from_angle_translation(0.3, Vec2::X);
    let wide = map.as_daffine2();
    assert_same_for_all!(|m| line.transformed_affine(m), wide, map, wide.to_cols_array_2d());
}

#[test]
fn projections() {
    let narrow = camera::rh::proj::directx::perspective(1.0, 1.5, 0.1, 50.0);
    let wide = narrow.as_dmat4();
    assert_same_for_all!(
        |m| Frustum3::from_view_projection(m, DepthRange::ZeroToOne),
        wide,
        narrow,
        wide.to_cols_array(),
        wide.to_cols_array_2d(),
    );

    let narrow = Mat3::from_scale_angle_translation(vec2(2.0, 3.0), 0.3, Vec2::X);
    let wide = narrow.as_dmat3();
    assert_same_for_all!(
        |m| Frustum2::from_view_projection(m),
        wide,
        narrow,
        Mat3A::from(narrow),
        wide.to_cols_array(),
        wide.to_cols_array_2d(),
    );
}
