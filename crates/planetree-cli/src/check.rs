//! `planetree check`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use crate::output;

/// Read scene files and count their objects
#[derive(clap::Args)]
pub struct Args {
    /// Box lists, OBJ or STL files
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let scene = output::read_scene(&args.files)?;
    let (objects, triangles) = (scene.objects().len(), scene.triangle_count());
    output::print(|out| writeln!(out, "{objects} objects, {triangles} triangles"))?;
    Ok(ExitCode::SUCCESS)
}
