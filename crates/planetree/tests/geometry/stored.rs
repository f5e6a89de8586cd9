use std::fmt::Debug;

use planetree::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::support::*;

in_2d_and_3d!(values_come_back_to_the_bit);

/// `Debug` prints every digit that tells two numbers apart, and the sign of zero.
#[track_caller]
fn assert_round_trip<T: Serialize + DeserializeOwned + Debug>(value: T) {
    let loaded: T = serde_json::from_str(&serde_json::to_string(&value).unwrap()).unwrap();
    assert_eq!(format!("{loaded:?}"), format!("{value:?}"));
}

#[track_caller]
fn assert_damaged<T: DeserializeOwned + Debug>(json: &str, cause: &str) {
    let message = serde_json::from_str::<T>(json).unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

fn values_come_back_to_the_bit<V: Space>() {
    for_random_cases(|rng| {
        let (solid, pose, point) = (half_space::<V>(rng), pose::<V>(rng), vector::<V>(rng));
        let ray = Ray::<V>::new(point, vector::<V>(rng) * 10_f64.powi(rng.i32(-300..300))).unwrap();
        assert_round_trip((aabb::<V>(rng), Sweep::new(aabb::<V>(rng), -V::ZERO).unwrap()));
        assert_round_trip([rng.f64(), f64::INFINITY].map(|r| Ball::<V>::new(point, r).unwrap()));
        assert_round_trip((ray, solid.cast_ray(ray, f64::INFINITY)));
        assert_round_trip([pose, pose.inverse().unwrap(), pose.compose(pose).unwrap()]);
        let solids = [
            solid,
            solid.opposite(),
            solid.transformed(pose),
            solid.inverse_transformed(pose),
            solid.transformed_affine(V::distortion(rng)).unwrap(),
        ];
        assert_round_trip((solids, solid.boundary(), Frustum::from_half_spaces(solids).unwrap()));
    });
}

#[test]
fn the_form_is_plain_arrays() {
    let values = (
        Aabb2::new([0.0, 1.0], [2.0, 3.0]).unwrap(),
        HalfSpace3::new([0.0, 2.0, 0.0], 1.0).unwrap(),
        Pose3::IDENTITY,
    );
    let expected = serde_json::json!([
        {"min": [0.0, 1.0], "max": [2.0, 3.0]},
        {"normal": [0.0, 1.0, 0.0], "offset": 0.5},
        {"rotation": [0.0, 0.0, 0.0, 1.0], "translation": [0.0, 0.0, 0.0]},
    ]);
    assert_eq!(serde_json::to_value(values).unwrap(), expected);
}

#[test]
fn damaged_data_is_an_error() {
    assert_damaged::<Aabb2>(r#"{"min": [2, 0], "max": [1, 1]}"#, "min x (2) is above max x (1)");
    assert_damaged::<Aabb2>(r#"{"min": [0, 0], "max": [1, 1e99]}"#, "past the limit");
    assert_damaged::<Aabb3>(r#"{"min": [0, 0], "max": [1, 1]}"#, "invalid length 2");
    assert_damaged::<Ball2>(r#"{"center": [0, 0], "radius": -1}"#, "radius must be zero or more");
    assert_damaged::<Ball2>(r#"{"center": [0, 0]}"#, "missing field `radius`");
    assert_damaged::<Ray2>(r#"{"origin": [0, 0], "direction": [0, 0]}"#, "zero length");
    assert_damaged::<Sweep2>("[[[0, 0], [1, 1]], [1e99, 0]]", "displacement is 1e99");
    assert_damaged::<RayHit<glam::DVec2>>(
        "[-1, [0, 1], false, null, null]",
        "hit distance must be zero or",
    );
    assert_damaged::<Pose3>("[[0, 0, 0, 0], [0, 0, 0]]", "rotation has zero length");
    assert_damaged::<Plane2>(r#"{"normal": [0, 1], "constant": 1}"#, "unknown field `constant`");
    assert_damaged::<HalfSpace2>(r#"{"normal": [0, 0], "offset": 1}"#, "zero length");
    let seven = ["[[0, 1], 0]"; 7].join(",");
    assert_damaged::<Frustum2>(&format!("[[{seven}]]"), "at most 6");
}
