//! Tests that count heap memory. They are a program of their own because it replaces the allocator.

#[macro_use]
#[path = "../geometry/dimensions.rs"]
mod dimensions;
#[path = "../tree/scenes.rs"]
mod scenes;

mod memory;
mod steady;
