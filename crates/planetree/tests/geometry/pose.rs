use std::f64::consts::FRAC_PI_2;

use planetree::glam::{DVec2, DVec3};
use planetree::{Aabb, Aabb2, Pose, Pose2, Pose3};

use crate::support::*;

in_2d_and_3d!(
    points_and_vectors_move_as_by_a_matrix,
    the_inverse_undoes_a_pose,
    composing_applies_the_child_first,
    a_moved_box_is_the_bounds_of_its_corners,
    composing_often_does_not_stretch,
);

fn points_and_vectors_move_as_by_a_matrix<V: Space>() {
    for_random_cases(|rng| {
        let ((pose, map), point) = (V::pose_and_map(rng), vector::<V>(rng));
        let (moved, origin) = (V::apply(map, point), V::apply(map, V::ZERO));
        assert_eq!(pose.translation(), origin);
        assert_same_vector(pose.transform_point(point), moved);
        assert_same_vector(pose.transform_vector(point), moved - origin);
        assert_eq!(Pose::<V>::IDENTITY.transform_point(point), point);
    });
}

fn the_inverse_undoes_a_pose<V: Space>() {
    for_random_cases(|rng| {
        let (pose, point) = (pose::<V>(rng), vector::<V>(rng));
        let moved = pose.transform_point(point);
        assert_same_vector(pose.inverse().unwrap().transform_point(moved), point);
        assert_same_vector(pose.inverse_transform_point(moved), point);
        assert_same_vector(pose.inverse_transform_vector(pose.transform_vector(point)), point);
    });
}

fn composing_applies_the_child_first<V: Space>() {
    for_random_cases(|rng| {
        let (parent, child, point) = (pose::<V>(rng), pose(rng), vector::<V>(rng));
        let expected = parent.transform_point(child.transform_point(point));
        assert_same_vector(parent.compose(child).unwrap().transform_point(point), expected);
    });
}

fn a_moved_box_is_the_bounds_of_its_corners<V: Space>() {
    for_random_cases(|rng| {
        let (pose, aabb) = (pose::<V>(rng), aabb(rng));
        let bounds = Aabb::from_points(corners(aabb).map(|corner| pose.transform_point(corner)));
        assert_eq!(pose.transform_aabb(aabb).ok(), bounds.unwrap());
    });
}

fn composing_often_does_not_stretch<V: Space>() {
    let step = pose::<V>(&mut fastrand::Rng::with_seed(1));
    let total = (0..100_000).fold(step, |total, _| total.compose(step).unwrap());
    assert_near(total.transform_vector(V::splat(1.0)).length(), V::splat(1.0).length(), 1e-14);
}

#[test]
fn a_quarter_turn_takes_x_to_y() {
    let in_3d = Pose3::new([0.0, 0.0, 7.0, 7.0], DVec3::ZERO).unwrap();
    assert_same_vector(in_3d.transform_vector(DVec3::X), DVec3::Y);
    assert_near(in_3d.rotation().length(), 1.0, 1e-15);
    let in_2d = Pose2::from_x_axis([0.0, 3.0], DVec2::ZERO).unwrap();
    assert_eq!(in_2d.transform_vector([1.0, 2.0]), DVec2::new(-2.0, 1.0));
    assert_eq!(in_2d.angle(), FRAC_PI_2);
}

#[test]
fn bad_poses_are_refused() {
    assert_refused(Pose3::new([0.0; 4], DVec3::ZERO), "rotation has zero length");
    assert_refused(
        Pose3::new([0.0, 0.0, 0.0, f64::NAN], DVec3::ZERO),
        "rotation must be a finite number, but is NaN",
    );
    assert_refused(
        Pose2::new(f64::INFINITY, DVec2::ZERO),
        "angle must be a finite number, but is inf",
    );
    let past_the_limit = "translation is 2e15, past the limit of ±1e15";
    assert_refused(Pose2::from_translation([2e15, 0.0]), past_the_limit);

    let far = Pose2::from_translation([1e15, 0.0]).unwrap();
    assert_refused(far.compose(far), past_the_limit);
    assert!(far.transform_aabb(Aabb2::new(DVec2::ZERO, DVec2::ONE).unwrap()).is_err());
}
