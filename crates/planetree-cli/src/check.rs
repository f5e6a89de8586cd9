//! `planetree check`.

use std::path::PathBuf;
use std::process::ExitCode;

use planetree_scene::{Bodies, CheckOptions, Picture, check};

use crate::meter::Meter;
use crate::options::Shared;
use crate::{output, report};

const EXAMPLES: &str = "\
Examples:
  planetree check level.glb --half-space 0,1,0,0 --picture faults.png
  planetree check assembly.stl --clearance 0.5 --ignore 'bolt*'
  planetree check props.obj room.obj --surface room --json
  planetree check rectangles.csv --boxes --half-space -1,0,-20

Exit status: 0 if nothing penetrates, 1 if something does, 2 on an error.";

/// List the objects that cut into each other or into a half-space
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// glTF, GLB, OBJ or STL files, or lists of boxes (text or CSV); checked as one scene
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Also list what is apart, but closer than this
    #[arg(long, value_name = "D", allow_hyphen_values = true)]
    clearance: Option<f64>,

    #[command(flatten)]
    shared: Shared,
}

pub fn run(Args { files, clearance, shared }: &Args) -> anyhow::Result<ExitCode> {
    let mut scene = output::read_scene(files)?;
    shared.warn_of_idle_patterns(&scene);
    scene.ignore(&shared.ignore);
    let options = CheckOptions { clearance: clearance.unwrap_or(0.0), ..shared.check_options() };

    let meter = Meter::new("checking");
    let progress = |progress| meter.show(progress);
    let bodies = match shared.boxes {
        true => Bodies::boxes(&scene),
        false => Bodies::new(&scene, &shared.surfaces, &progress)?,
    };
    let found = check(&bodies, &options, &progress)?;
    if let Some(path) = &shared.picture {
        Picture::of_check(&bodies, &options.half_spaces, &found, &progress)?.save(path)?;
    }
    drop(meter);

    output::print(|out| match shared.json {
        true => report::json::write_check(out, &bodies, &options, &found),
        false => report::summary::write_check(out, &bodies, &options, &found),
    })?;
    Ok(ExitCode::from(u8::from(found.penetrates())))
}
