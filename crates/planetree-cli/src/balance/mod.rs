//! `planetree balance`.

mod tables;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail, ensure};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use planetree::Vector;
use planetree::glam::{DVec2, DVec3};
use planetree_balance::{LEAST_ROUNDS, Options, Report, Scene};
use planetree_scene::{Boxes, Printable};

use crate::output;

const BUILT_IN_BOXES: u32 = 1_000;
/// Even if every tree that can becomes a list, so many boxes take well under a minute.
const MOST_FILE_BOXES: u32 = 5_000;

/// Measure whether keeping a tree balanced is worth its upkeep
///
/// Times binary trees with every kind of insertion and upkeep, and planetree's own tree, on five
/// built-in scenes or on yours.
#[derive(clap::Args)]
pub struct Args {
    /// A box list, glTF, OBJ or STL file, whose objects are inserted in order
    file: Option<PathBuf>,

    /// Boxes in each built-in scene [default: 1000], or the most to sample from FILE [default: 5000]
    ///
    /// Where a tree becomes a list, ten times the boxes take a hundred times as long.
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    boxes: Option<u32>,

    /// Make the built-in scenes 2D
    #[arg(long = "2d", conflicts_with = "file")]
    flat: bool,

    /// Leaves that a reinserting tree takes out and puts back in each step
    #[arg(long, value_name = "K", default_value_t = 1)]
    #[arg(value_parser = value_parser!(u32).range(1..=1_000))]
    reinsertions: u32,

    /// Reinsertions after which to give up on mending a row
    #[arg(long, value_name = "N", default_value_t = Options::default().repair_cap)]
    cap: u64,

    /// Times to measure each tree [default: 3 to 21, as fit in about 20 seconds]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(LEAST_ROUNDS as i64..))]
    rounds: Option<u16>,

    /// Print JSON instead of tables
    #[arg(long)]
    json: bool,

    /// Also draw the results
    #[arg(long, value_name = "OUT.svg")]
    chart: Option<PathBuf>,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    args.chart.as_deref().map_or(Ok(()), check_chart_path)?;
    let report = match &args.file {
        Some(file) => study_file(args, file)?,
        None if args.flat => study_built_in::<DVec2>(args)?,
        None => study_built_in::<DVec3>(args)?,
    };
    output::print(|out| {
        if args.json {
            serde_json::to_writer(&mut *out, &report)?;
            writeln!(out)
        } else {
            tables::write(out, &report)
        }
    })?;
    if let Some(path) = &args.chart {
        std::fs::write(path, planetree_balance::chart(&report)?)
            .with_context(|| format!("{}: cannot write the chart", path.display()))?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Catches a slip before the study runs, and keeps `--chart level.obj` from overwriting a scene.
fn check_chart_path(path: &Path) -> anyhow::Result<()> {
    let is_svg = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
    ensure!(is_svg, "{}: the chart's name must end in .svg", path.display());
    match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() && !folder.is_dir() => {
            bail!("{}: there is no folder {}", path.display(), folder.display())
        }
        _ => Ok(()),
    }
}

fn study_built_in<V: Vector>(args: &Args) -> anyhow::Result<Report> {
    study(args, &Scene::<V>::built_in(args.boxes.unwrap_or(BUILT_IN_BOXES) as usize)?)
}

fn study_file(args: &Args, file: &Path) -> anyhow::Result<Report> {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let name = Printable(&name).to_string();
    let most = args.boxes.unwrap_or(MOST_FILE_BOXES) as usize;
    let place = || file.display().to_string();
    match output::read_scene(&[file.to_owned()])?.boxes() {
        Boxes::D2(all) => study(args, &[Scene::from_boxes(&name, all, most).with_context(place)?]),
        Boxes::D3(all) => study(args, &[Scene::from_boxes(&name, all, most).with_context(place)?]),
    }
}

fn study<V: Vector>(args: &Args, scenes: &[Scene<V>]) -> anyhow::Result<Report> {
    const TICKS: f64 = 1000.0;
    if cfg!(debug_assertions) {
        output::report("warning", "a debug build is slow and its times mislead; use --release");
    }
    let options = Options {
        reinsertions: args.reinsertions,
        rounds: args.rounds.map(usize::from),
        repair_cap: args.cap,
        ..Options::default()
    };
    // The bar draws on standard error, and only if that is a terminal.
    let bar = ProgressBar::new(TICKS as u64)
        .with_style(ProgressStyle::with_template("{bar:30} {percent:>3}% {wide_msg}")?)
        .with_finish(ProgressFinish::AndClear);
    Ok(planetree_balance::run(scenes, &options, |progress| {
        bar.set_position((progress.done * TICKS) as u64);
        bar.set_message(progress.scene.map_or("mending rows".into(), ToString::to_string));
    })?)
}
