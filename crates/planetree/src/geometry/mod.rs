//! Plain values. Each constructor checks its input, so no value can hold a NaN.

mod aabb;
mod ball;
mod ray;
mod vector;

pub use aabb::{Aabb, Aabb2, Aabb3};
pub use ball::{Ball, Ball2, Ball3};
pub use ray::{Ray, Ray2, Ray3, Sweep, Sweep2, Sweep3};
pub use vector::{MAX_COORDINATE, Vector};

pub(crate) use vector::{checked_length, checked_point};
