//! Tests of shapes and their queries, against closed forms, certificates, brute force and ODE.

#[macro_use]
#[path = "../geometry/dimensions.rs"]
mod dimensions;
#[path = "../geometry/ode_rows.rs"]
mod ode_rows;
#[macro_use]
mod support;

mod casts;
mod concave;
mod contacts;
mod distances;
mod hulls;
mod inputs;
mod ode;
mod properties;
mod reference;
