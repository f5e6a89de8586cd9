//! Times planetree's meshes against parry, Embree and FCL.

mod foreign;
mod model;
mod operations;
mod parts;
mod race;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Parser;
use fastrand::Rng;
use harness::report::markdown::{duration, ratio, replace_region, table};

use model::Model;
use operations::{OPERATIONS, Subject};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/shape-performance.md");

#[derive(Parser)]
#[command(about)]
struct Arguments {
    /// Mesh files, each taken as one surface
    files: Vec<PathBuf>,
    /// A scene whose parts are tested against each other
    #[arg(long)]
    assembly: Option<PathBuf>,
    /// Run only the operations whose names hold this
    #[arg(long, default_value = "", conflicts_with = "publish")]
    only: String,
    /// Timed passes over each operation's cases
    #[arg(long, default_value_t = 7, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Leave the peers out, to profile
    #[arg(long, conflicts_with = "publish")]
    alone: bool,
    /// Write the results into docs/shape-performance.md
    #[arg(long)]
    publish: bool,
}

fn main() -> Result<()> {
    let Arguments { files, assembly, only, rounds, alone, publish } = Arguments::parse();
    let subjects: Vec<Subject> =
        files.iter().map(|it| Model::read(it).map(Subject::new)).collect::<Result<_>>()?;
    let mut rows: Vec<Vec<String>> = Vec::new();
    for (name, operation) in OPERATIONS.into_iter().filter(|it| it.0.contains(&only)) {
        let first = rows.len();
        for subject in &subjects {
            let (ours, mut peers) = operation(subject, &mut Rng::with_seed(1));
            peers.retain(|_| !alone);
            let (ours, mut peers) = race::race(rounds, ours, peers)
                .with_context(|| format!("{name} on {}", subject.model.name))?;
            eprintln!("{name} on {}: {}", subject.model.name, duration(ours));
            peers.extend(alone.then_some(("none", ours)));
            for (nth, (peer, time)) in peers.into_iter().enumerate() {
                rows.extend(
                    (first + nth == rows.len()).then(|| vec![name.to_owned(), peer.to_owned()]),
                );
                rows[first + nth].push(format!(
                    "{} ({})",
                    ratio(Some(time / ours)),
                    duration(ours)
                ));
            }
        }
    }
    let names: Vec<_> = subjects
        .iter()
        .map(|it| format!("{} ({})", it.model.name, it.model.triangles.len()))
        .collect();
    let headings: Vec<&str> =
        ["operation", "peer"].into_iter().chain(names.iter().map(String::as_str)).collect();
    let mut report = table(&headings, rows);
    if let Some(path) = assembly {
        report += &parts::report(&path, rounds)?;
    }
    println!("{report}");
    if publish {
        let page = fs::read_to_string(PAGE).with_context(|| format!("cannot read {PAGE}"))?;
        fs::write(PAGE, replace_region(&page, "meshes", &report)?)?;
    }
    Ok(())
}
