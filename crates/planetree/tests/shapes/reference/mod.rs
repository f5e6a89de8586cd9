//! Shapes described again without the library, seeded scenes of them, and a slow search for their
//! distance. The benchmark uses this too, to settle disagreements with other libraries.

mod model;
mod scene;
mod search;

pub use model::{Kind, Model, Placed, Space};
pub use scene::{Scene, direction, rotation};
