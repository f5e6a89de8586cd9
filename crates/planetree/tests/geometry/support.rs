//! Seeded random values, and comparisons with a tolerance.

use std::fmt::Debug;

use fastrand::Rng;
use planetree::glam::{DAffine2, DAffine3, DQuat, DVec2, DVec3};
use planetree::{Aabb, Error, HalfSpace, Pose, Pose2, Pose3, Vector, Widen};

/// The rounding allowed on values of up to a few tens.
pub const ROUNDING: f64 = 1e-12;

/// What the tests need of 2D and 3D. glam's affine maps are their reference.
pub trait Space: Vector {
    type Map: Copy + Widen<Self::Affine>;

    fn pose_and_map(rng: &mut Rng) -> (Pose<Self>, Self::Map);
    /// It scales, shears and, half of the time, mirrors.
    fn distortion(rng: &mut Rng) -> Self::Map;
    fn apply(map: Self::Map, point: Self) -> Self;
}

impl Space for DVec2 {
    type Map = DAffine2;

    fn pose_and_map(rng: &mut Rng) -> (Pose2, DAffine2) {
        let (angle, translation) = (number(rng), vector::<Self>(rng));
        let map = DAffine2::from_angle_translation(angle, translation);
        (Pose2::new(angle, translation).unwrap(), map)
    }

    fn distortion(rng: &mut Rng) -> DAffine2 {
        Self::pose_and_map(rng).1 * DAffine2::from_scale(scale(rng)) * Self::pose_and_map(rng).1
    }

    fn apply(map: DAffine2, point: Self) -> Self {
        map.transform_point2(point)
    }
}

impl Space for DVec3 {
    type Map = DAffine3;

    fn pose_and_map(rng: &mut Rng) -> (Pose3, DAffine3) {
        let rotation = DQuat::from_array([(); 4].map(|()| number(rng)));
        let translation = vector::<Self>(rng);
        let map = DAffine3::from_rotation_translation(rotation.normalize(), translation);
        (Pose3::new(rotation, translation).unwrap(), map)
    }

    fn distortion(rng: &mut Rng) -> DAffine3 {
        Self::pose_and_map(rng).1 * DAffine3::from_scale(scale(rng)) * Self::pose_and_map(rng).1
    }

    fn apply(map: DAffine3, point: Self) -> Self {
        map.transform_point3(point)
    }
}

pub fn for_random_cases(mut check: impl FnMut(&mut Rng)) {
    let mut rng = Rng::with_seed(7);
    for _ in 0..2000 {
        check(&mut rng);
    }
}

/// From -10 to 10.
pub fn number(rng: &mut Rng) -> f64 {
    rng.f64() * 20.0 - 10.0
}

pub fn vector<V: Vector>(rng: &mut Rng) -> V {
    V::from_fn(|_| number(rng))
}

fn scale<V: Vector>(rng: &mut Rng) -> V {
    V::from_fn(|_| (0.25 + 3.0 * rng.f64()) * if rng.bool() { 1.0 } else { -1.0 })
}

pub fn pose<V: Space>(rng: &mut Rng) -> Pose<V> {
    V::pose_and_map(rng).0
}

pub fn half_space<V: Vector>(rng: &mut Rng) -> HalfSpace<V> {
    HalfSpace::from_normal_and_point(vector::<V>(rng), vector::<V>(rng)).unwrap()
}

pub fn aabb<V: Vector>(rng: &mut Rng) -> Aabb<V> {
    Aabb::from_points([vector::<V>(rng), vector(rng)]).unwrap().unwrap()
}

/// Small whole numbers, with which arithmetic is exact and touching is common.
pub fn grid_vector<V: Vector>(rng: &mut Rng) -> V {
    V::from_fn(|_| rng.i32(-3..=3).into())
}

pub fn grid_aabb<V: Vector>(rng: &mut Rng) -> Aabb<V> {
    Aabb::from_points([grid_vector::<V>(rng), grid_vector(rng)]).unwrap().unwrap()
}

pub fn corners<V: Vector>(aabb: Aabb<V>) -> impl Iterator<Item = V> {
    let end = move |is_max: bool| if is_max { aabb.max() } else { aabb.min() };
    (0..1 << V::DIM).map(move |bits| V::from_fn(|axis| end(bits >> axis & 1 == 1)[axis]))
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} ± {tolerance:e}");
}

#[track_caller]
pub fn assert_same_vector<V: Vector>(actual: V, expected: V) {
    assert!((actual - expected).length() <= ROUNDING, "{actual:?} is not {expected:?}");
}

#[track_caller]
pub fn assert_same_half_space<V: Vector>(actual: HalfSpace<V>, expected: HalfSpace<V>) {
    assert_same_vector(actual.normal(), expected.normal());
    assert_near(actual.offset(), expected.offset(), ROUNDING);
}

#[track_caller]
pub fn assert_refused<T: Debug>(result: Result<T, Error>, message: &str) {
    assert_eq!(result.unwrap_err().to_string(), message);
}
