//! The balance study: is keeping a dynamic tree balanced worth its upkeep?
//!
//! [`run`] plays each [`Scene`] on every kind of `planetree_classic` tree and on `planetree`'s own,
//! checks their answers against brute force, and returns a [`Report`]. [`chart`] draws it.
//! The `planetree balance` command is a thin layer over these, and `docs/balance.md` has the method.
//!
//! ```
//! use planetree::glam::DVec3;
//! use planetree_balance::{Options, Scene};
//!
//! let scenes = Scene::<DVec3>::built_in(50)?;
//! let options = Options { rounds: Some(3), repair_rows: vec![100], ..Options::default() };
//! let report = planetree_balance::run(&scenes, &options, |_progress| ())?;
//! let first = &report.results[0];
//! assert_eq!((&*first.scene, &*first.tree.to_string()), ("row", "area + none"));
//! assert_eq!(first.shape.height, 50);
//! # Ok::<(), planetree_balance::Error>(())
//! ```

mod chart;
mod contender;
mod measure;
mod probes;
mod repair;
mod report;
mod scene;
mod study;
mod subject;
mod timing;
mod verdict;

pub use chart::chart;
pub use contender::Contender;
pub use repair::Repair;
pub use report::{Figure, Measured, Report, SceneSummary, Shape, Times, Work};
pub use scene::{Edit, Scene};
pub use study::{LEAST_ROUNDS, Options, Progress, run};
pub use timing::Timing;
pub use verdict::{Payoff, Verdict};

/// Why the study could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A scene would be empty.
    #[error("the study needs at least one box")]
    NoBoxes,
    /// [`Options::rounds`] is too small to tell a difference from noise.
    #[error("the study needs at least {LEAST_ROUNDS} rounds, but was given {0}")]
    TooFewRounds(usize),
    /// A tree disagrees with brute force, which is a fault in that tree.
    #[error("in the scene {scene:?}, the answers of the tree \"{tree}\" differ from brute force")]
    WrongAnswers {
        /// The scene's name.
        scene: String,
        /// The tree at fault.
        tree: Contender,
    },
    /// The chart could not be drawn.
    #[error("cannot draw the chart: {0}")]
    Chart(String),
    /// A binary tree refused a setting or a call.
    #[error(transparent)]
    Classic(#[from] planetree_classic::Error),
    /// `planetree` refused a value or a call.
    #[error(transparent)]
    Planetree(#[from] planetree::Error),
}
