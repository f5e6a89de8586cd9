//! Collision detection with a self-balancing tree of boxes and true half-spaces, in 2D and 3D.

mod error;
mod geometry;

pub use error::Error;
pub use geometry::*;
pub use glam;
