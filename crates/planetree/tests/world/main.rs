//! Tests of `World` as a user sees it, against loops over all colliders.

#[macro_use]
#[path = "../geometry/dimensions.rs"]
mod dimensions;
#[cfg(feature = "serde")]
#[path = "../tree/formats.rs"]
mod formats;

mod contacts;
mod edits;
mod model;
mod queries;
mod random;
#[cfg(feature = "serde")]
mod stored;
mod story;
