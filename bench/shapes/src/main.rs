//! Checks and times planetree's shape queries against parry, ODE, Box3D and Box2D.

mod agreement;
mod parry;
#[allow(dead_code, reason = "the library's tests use the rest")]
#[path = "../../../crates/planetree/tests/shapes/reference/mod.rs"]
mod reference;
mod speed;

use std::fs;

use anyhow::{Context, Result};
use clap::{Parser, Subcommand};
use harness::report::markdown::replace_region;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/shape-performance.md");

#[derive(Parser)]
#[command(about)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Write the results into docs/shape-performance.md
    #[arg(long, global = true)]
    publish: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Time each query on each pair of shapes
    Speed {
        /// Run only the cells whose names have all these words; commas mean "or"
        #[arg(conflicts_with = "publish")]
        words: Vec<String>,
        /// Timed passes over each cell's cases
        #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u32).range(1..))]
        rounds: u32,
        /// Leave the peers out, to profile
        #[arg(long, conflicts_with = "publish")]
        alone: bool,
    },
    /// Compare answers with parry3d-f64 and ODE, and settle each disagreement
    Agreement {
        /// Scenes for each peer
        #[arg(long, default_value_t = 1_000_000)]
        cases: u64,
    },
}

fn main() -> Result<()> {
    let Arguments { command, publish } = Arguments::parse();
    let (region, report) = match command {
        Command::Speed { words, rounds, alone } => ("speed", speed::run(&words, rounds, alone)?),
        Command::Agreement { cases } => ("agreement", agreement::run(cases)?),
    };
    println!("{report}");
    if publish {
        let page = fs::read_to_string(PAGE).with_context(|| format!("cannot read {PAGE}"))?;
        fs::write(PAGE, replace_region(&page, region, &report)?)?;
    }
    Ok(())
}
