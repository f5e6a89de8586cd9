//! Tests of eject and the mover, as a user sees them.

#[macro_use]
#[path = "../geometry/dimensions.rs"]
mod dimensions;

mod eject_one;
mod eject_world;
mod level;
mod mover;
mod proof;
mod random_walk;
mod support;
