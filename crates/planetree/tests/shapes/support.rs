//! Short ways to write the known cases.

use planetree::glam::{DQuat, DVec3};
use planetree::{HalfSpace3, Pose3, Posed, Separation, Shape3, Vector};

/// Returns an error with a message unless something holds.
macro_rules! ensure {
    ($holds:expr, $($message:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err(format!($($message)+));
        }
    };
}

/// How many seeds a property test runs: `usual`, unless `SHAPE_CASES` says otherwise.
pub fn case_count(usual: u64) -> u64 {
    std::env::var("SHAPE_CASES").map_or(usual, |it| it.parse().unwrap())
}

/// The cases hold at the origin and, to this, far from it.
pub const TOLERANCE: f64 = 1e-6;

/// Puts poses and points relative to the origin, or to somewhere far from it.
#[derive(Clone, Copy)]
pub struct Site(pub DVec3);

pub const SITES: [Site; 2] = [Site(DVec3::ZERO), Site(DVec3::new(5e6, 100.0, -4e6))];

impl Site {
    pub fn point(self, offset: [f64; 3]) -> DVec3 {
        self.0 + DVec3::from(offset)
    }

    pub fn pose(self, offset: [f64; 3]) -> Pose3 {
        self.turned(DQuat::IDENTITY, offset)
    }

    pub fn turned(self, rotation: DQuat, offset: [f64; 3]) -> Pose3 {
        Pose3::new(rotation, self.point(offset)).unwrap()
    }
}

pub fn half_space(a: f64, b: f64, c: f64, d: f64) -> Shape3 {
    HalfSpace3::from_coefficients(a, b, c, d).unwrap().into()
}

pub fn cube(half: f64) -> Shape3 {
    Shape3::cuboid([half; 3]).unwrap()
}

pub fn cube_corners(half: f64) -> Vec<DVec3> {
    let corner = |bits: u32| [1, 2, 4].map(|bit| if bits & bit > 0 { half } else { -half });
    (0..8).map(|bits| corner(bits).into()).collect()
}

/// One of each bounded shape, each reaching 0.5 below its origin.
pub fn bodies() -> [Shape3; 7] {
    [
        Shape3::sphere(0.5),
        Shape3::capsule(0.25, 0.25),
        Shape3::cuboid([0.5; 3]),
        Shape3::cylinder(0.4, 0.5),
        Shape3::cone(0.4, 0.5),
        Shape3::triangle([-0.5, -0.5, 0.0], [0.5, -0.5, 0.0], [0.0, 0.5, 0.0]),
        Shape3::convex_hull(cube_corners(0.5)),
    ]
    .map(Result::unwrap)
}

/// Floors whose top is at y = 0, each with the height of its origin.
pub fn floors() -> [(Shape3, f64); 5] {
    let corner = |x, z| [x, 0.0, z];
    [
        (half_space(0.0, 1.0, 0.0, 0.0), 0.0),
        (Shape3::cuboid([50.0, 0.5, 50.0]).unwrap(), -0.5),
        (Shape3::cylinder(50.0, 2.0).unwrap(), -2.0),
        (Shape3::convex_hull(cube_corners(50.0)).unwrap(), -50.0),
        (
            Shape3::triangle(corner(-90.0, -50.0), corner(90.0, -50.0), corner(0.0, 90.0)).unwrap(),
            0.0,
        ),
    ]
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} ± {tolerance:e}");
}

#[track_caller]
pub fn assert_vector(actual: DVec3, expected: impl Into<DVec3>) {
    let expected = expected.into();
    assert!(actual.distance(expected) <= TOLERANCE, "{actual} is not {expected}");
}

/// Checks the distance in both orders, and gives both answers as seen from `a`.
#[track_caller]
pub fn assert_distance<V: Vector>(a: Posed<V>, b: Posed<V>, expected: f64) -> [Separation<V>; 2] {
    let mut back = b.separation(a);
    back.normal = -back.normal;
    back.points.reverse();
    let answers = [a.separation(b), back];
    for answer in answers {
        assert_near(answer.distance, expected, TOLERANCE);
        assert_near(answer.normal.length(), 1.0, 1e-12);
    }
    answers
}
