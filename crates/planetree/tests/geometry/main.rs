//! Tests of the plain values, against closed forms, brute force and ODE.

#[macro_use]
mod dimensions;

mod boxes;
mod casts;
mod frustum;
mod inputs;
mod moving_planes;
mod ode;
mod ode_rows;
mod planes;
mod pose;
#[cfg(feature = "serde")]
mod stored;
mod support;
