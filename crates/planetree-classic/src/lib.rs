//! The textbook dynamic tree of boxes: binary, scalar, and short enough to read in one sitting.
//!
//! Each leaf holds one box, and each branch holds the box around its two children. Two independent
//! choices decide the tree's shape: where a new leaf goes ([`Insertion`]) and what is done to keep
//! the tree in shape ([`Upkeep`]). They change what a query costs, never what it finds.
//!
//! ```
//! use planetree::Aabb2;
//! use planetree_classic::{Settings, Tree2};
//!
//! let mut balanced = Tree2::new(Settings::BOX2D)?;
//! let mut list = Tree2::new(Settings::BULLET)?;
//! for step in 0..100 {
//!     let x = 2.0 * f64::from(step);
//!     let tile = Aabb2::new([x, 0.0], [x + 1.0, 1.0])?;
//!     balanced.insert(tile, step);
//!     list.insert(tile, step);
//! }
//! assert_eq!((balanced.height(), list.height()), (8, 100));
//!
//! let mut found = Vec::new();
//! let cost = list.for_each_overlap(Aabb2::from_point([198.5, 0.5])?, |_, &step| found.push(step));
//! assert_eq!((found, cost.visited), (vec![99], 199));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Read the source in this order: `settings.rs`, `tree.rs`, `insertion.rs`, `upkeep.rs`, `query.rs`,
//! `inspect.rs`. Nothing recurses, so a tree that has become a list is slow but safe.
//!
//! For speed, use `planetree::Tree`. `planetree balance` measures the two against each other.

mod insertion;
mod inspect;
mod query;
mod settings;
mod tree;
mod upkeep;

pub use inspect::NodeRef;
pub use query::{Cost, Hit};
pub use settings::{Insertion, Pick, Settings, Upkeep};
pub use tree::{LeafId, Tree, Tree2, Tree3};

/// Why a call was refused. A call that returns an error has changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The id's box has been removed.
    #[error("{0:?} is not in the tree")]
    StaleId(LeafId),
    /// [`Settings::margin`] is negative, NaN or too large.
    #[error("the margin must be from 0 to {max:e}, but is {0}", max = planetree::MAX_COORDINATE)]
    BadMargin(f64),
    /// [`Upkeep::Reinsert`] was asked for no reinsertions.
    #[error("reinsertions a step must be at least 1; for no upkeep use `Upkeep::None`")]
    NoReinsertions,
    /// A ray's greatest distance is negative or NaN.
    #[error("a ray's greatest distance must be zero or more, but is {0}")]
    BadDistance(f64),
}
