//! `planetree eject`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::ensure;
use planetree_scene::{EjectOptions, Pattern, SceneFile, eject};

use crate::meter::Meter;
use crate::options::{Shared, warn_of_idle_patterns};
use crate::{output, report};

const EXAMPLES: &str = "\
Examples:
  planetree eject level.glb -o mended.glb --half-space 0,1,0,0 --picture mended.png
  planetree eject room.obj -o mended.obj --fixed 'wall*' --fixed floor
  planetree eject boxes.csv --in-place --half-space 0,1,0,0 --half-spaces-only

Exit status: 0 if all is clear, 1 if something is stuck, 2 on an error.";

/// Move objects out of half-spaces and out of each other, and write the mended file
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A glTF, GLB, OBJ or STL file, or a list of boxes (text or CSV)
    file: PathBuf,

    /// The new file, in the same format. Only positions change
    #[arg(short, long, value_name = "OUT", required_unless_present = "in_place")]
    output: Option<PathBuf>,

    /// Write over FILE
    #[arg(long)]
    in_place: bool,

    /// Never move the objects with such a name, or '#INDEX'; may be repeated
    #[arg(long, value_name = "GLOB")]
    fixed: Vec<Pattern>,

    /// Leave objects in each other
    #[arg(long, requires = "half_spaces")]
    half_spaces_only: bool,

    #[command(flatten)]
    shared: Shared,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let (shared, target) = (&args.shared, args.output.as_ref().unwrap_or(&args.file));
    let is_over_input = args.output.is_none() || is_same_file(&args.file, target);
    ensure!(args.in_place || !is_over_input, "the output is the input; --in-place allows that");
    ensure!(is_over_input || !args.in_place, "--in-place writes over the input, so leave out -o");

    let meter = Meter::new("reading");
    let file = SceneFile::read(&args.file)?;
    drop(meter);
    output::show_warnings(file.scene());
    shared.warn_of_idle_patterns(file.scene());
    warn_of_idle_patterns(file.scene(), "--fixed", &args.fixed);
    let options = EjectOptions {
        check: shared.check_options(),
        boxes: shared.boxes,
        surfaces: shared.surfaces.clone(),
        ignore: shared.ignore.clone(),
        fixed: args.fixed.clone(),
        half_spaces_only: args.half_spaces_only,
    };

    let meter = Meter::new("checking");
    let progress = |progress| meter.show(progress);
    let repair = eject(&file, target, &options, &progress)?;
    // The scene goes last, so that after an error it is as it was.
    if let Some(path) = &shared.picture {
        repair.draw(&options, &progress)?.save(path)?;
    }
    repair.save()?;
    drop(meter);

    output::print(|out| match shared.json {
        true => report::json::write_repair(out, &repair, &options.check, target),
        false => report::summary::write_repair(out, &repair, &options.check, target),
    })?;
    Ok(ExitCode::from(u8::from(repair.remaining.penetrates())))
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}
