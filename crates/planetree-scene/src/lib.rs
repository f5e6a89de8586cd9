//! Reads scene files (box lists, glTF, OBJ, STL) and checks them with [`planetree`].
//!
//! ```no_run
//! use planetree_scene::{Boxes, Scene};
//!
//! let scene = Scene::read("level.obj")?;
//! if let Boxes::D3(boxes) = scene.boxes() {
//!     println!("{} objects, {} triangles", boxes.len(), scene.triangles().count());
//! }
//! # Ok::<(), planetree_scene::Diagnostic>(())
//! ```

mod check;
mod diagnostic;
pub mod limits;
mod mesh;
mod placed_bounds;
mod read;
mod scene;
mod text;

pub use check::{BoxCheck, CheckError, Listing, Overlap, Reach, Region, check_boxes};
pub use diagnostic::Diagnostic;
pub use mesh::{Instance, Mesh};
pub use scene::{Boxes, Object, Scene};
pub use text::{Printable, controls_terminal};
