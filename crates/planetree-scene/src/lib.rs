//! Reads scene files (box lists, glTF, OBJ, STL), and checks, draws and mends them with [`planetree`].
//!
//! ```no_run
//! use planetree_scene::{Bodies, CheckOptions, Scene, check};
//!
//! let scene = Scene::read("level.obj")?;
//! let bodies = Bodies::new(&scene, &[], &|_| {})?;
//! let options = CheckOptions { half_spaces: vec!["0,1,0,0".parse()?], ..Default::default() };
//! for pair in check(&bodies, &options, &|_| {})?.pairs.listed {
//!     let [a, b] = [pair.a, pair.b].map(|at| &scene.objects()[at].name);
//!     println!("{a} is {} deep in {b}", pair.depth);
//! }
//! # Ok::<(), planetree_scene::CheckError>(())
//! ```

mod bodies;
mod check;
mod diagnostic;
mod eject;
mod error;
pub mod limits;
mod mesh;
mod pattern;
mod picture;
mod placed_bounds;
mod polygon;
mod progress;
mod read;
mod save;
mod scene;
mod text;
mod write;

pub use bodies::{Bodies, Kind};
pub use check::{Check, CheckOptions, Listing, Overlap, Reach, Region, check};
pub use diagnostic::Diagnostic;
pub use eject::{EjectOptions, Repair, SceneFile, eject};
pub use error::CheckError;
pub use mesh::{Instance, Mesh};
pub use pattern::Pattern;
pub use picture::Picture;
pub use progress::{OnProgress, Progress};
pub use scene::{Boxes, Object, Scene};
pub use text::{Printable, controls_terminal};
