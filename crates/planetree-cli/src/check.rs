//! `planetree check`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use planetree_scene::{Region, check_boxes};

use crate::{output, report};

const SUMMARY_LIMIT: usize = 10;
const JSON_LIMIT: usize = 2_000_000;

const EXAMPLES: &str = "\
Examples:
  planetree check level.glb --boxes
  planetree check props.obj walls.stl --boxes --half-space 0,1,0,0
  planetree check rectangles.csv --boxes --half-space -1,0,-20 --json

Exit status: 0 if nothing penetrates, 1 if something does, 2 on an error.";

/// List the objects that overlap each other or reach into a half-space
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// glTF, GLB, OBJ or STL files, or lists of boxes (text or CSV); checked as one scene
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Test each object's axis-aligned bounding box (required)
    #[arg(long)]
    boxes: bool,

    /// The solid Ax + By + Cz <= D, so 0,1,0,0 is a floor at y = 0; A,B,D in 2D; may be repeated
    #[arg(long = "half-space", value_name = "A,B,C,D", allow_hyphen_values = true)]
    half_spaces: Vec<Region>,

    /// Print JSON instead of a summary
    #[arg(long)]
    json: bool,

    /// Entries in each list, or "all"; counts are always full [default: 10, with --json 2000000]
    #[arg(long, value_name = "N", value_parser = parse_limit)]
    limit: Option<usize>,
}

fn parse_limit(text: &str) -> Result<usize, &'static str> {
    match text {
        "all" => Ok(usize::MAX),
        _ => text.parse().map_err(|_| "expected a whole number, or \"all\""),
    }
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    ensure!(args.boxes, "only bounding boxes can be checked so far, not triangles: add --boxes");
    let scene = output::read_scene(&args.files)?;
    let limit = args.limit.unwrap_or(if args.json { JSON_LIMIT } else { SUMMARY_LIMIT });
    let found = check_boxes(&scene, &args.half_spaces, limit)?;
    output::print(|out| match args.json {
        true => report::json::write(out, &scene, &args.half_spaces, &found),
        false => report::summary::write(out, &scene, &args.half_spaces, &found),
    })?;
    Ok(ExitCode::from(u8::from(found.penetrates())))
}
