//! Measurements of planetree alone, in this process. Each gives a table.

mod frames;
mod memory;
mod queries;

use anyhow::Result;
use harness::report::markdown::table;
use planetree::glam::{DVec2, DVec3};

const BOXES: usize = 100_000;

type Rows = Result<Vec<Vec<String>>>;
type Measure = fn() -> Rows;

/// The name of each is also that of its region in the page.
#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Extra {
    /// Bytes a box
    Memory,
    /// Box queries after long churn against a fresh build
    Churn,
    /// Half-space and frustum queries against a plain loop
    Culling,
    /// The 99th-percentile frame
    Steadiness,
    /// Two threads against one
    Threads,
}

impl Extra {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn measure(self) -> Result<String> {
        let (headings, dimensions): (&[&str], [Measure; 2]) = match self {
            Self::Memory => (
                &["coordinates", "bulk build", "inserted", "after churn", "target"],
                [memory::bytes::<DVec3, 3>, memory::bytes::<DVec2, 2>],
            ),
            Self::Churn => (
                &["scene", "after single edits", "after mass moves"],
                [queries::churn::<DVec3, 3>, queries::churn::<DVec2, 2>],
            ),
            Self::Culling => (
                &["query", "boxes found", "planetree", "plain loop", "ratio"],
                [queries::culling::<DVec3, 3>, queries::culling::<DVec2, 2>],
            ),
            Self::Steadiness => (
                &["scene", "median frame", "99th percentile", "over the median"],
                [frames::steadiness::<DVec3, 3>, frames::steadiness::<DVec2, 2>],
            ),
            Self::Threads => (
                &["scene", "one thread", "two threads", "ratio"],
                [frames::threads::<DVec3, 3>, frames::threads::<DVec2, 2>],
            ),
        };
        Ok(table(headings, [dimensions[0]()?, dimensions[1]()?].concat()))
    }
}

/// For ratios that should be low: rounded up, so that a miss never reads as a target met.
fn cost(ratio: f64) -> String {
    format!("{:.2}", (ratio * 100.0).ceil() / 100.0)
}
