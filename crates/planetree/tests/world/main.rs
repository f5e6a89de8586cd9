//! Tests of `World` as a user sees it, against loops over all colliders.

#[macro_use]
#[path = "../geometry/dimensions.rs"]
mod dimensions;

mod contacts;
mod edits;
mod model;
mod queries;
mod random;
mod story;
