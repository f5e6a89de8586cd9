//! The options that `check` and `eject` share.

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};
use planetree_scene::{CheckOptions, Pattern, Region, Scene};

use crate::output;

const SUMMARY_LIMIT: usize = 10;
const JSON_LIMIT: usize = 2_000_000;

#[derive(clap::Args)]
pub struct Shared {
    /// The solid Ax + By + Cz <= D, so 0,1,0,0 is a floor at y = 0; A,B,D in 2D; may be repeated
    #[arg(long = "half-space", value_name = "A,B,C,D", allow_hyphen_values = true)]
    half_spaces: Vec<Region>,

    /// The depth or gap up to which things only touch [default: follows the scene's size; 0 with
    /// --boxes]
    #[arg(long, value_name = "D", allow_hyphen_values = true)]
    tolerance: Option<f64>,

    /// Use each object's axis-aligned bounding box instead of its triangles
    #[arg(long)]
    pub boxes: bool,

    /// Take these meshes as skins with no inside, even if they are closed; may be repeated
    #[arg(long = "surface", value_name = "GLOB", conflicts_with = "boxes")]
    pub surfaces: Vec<Pattern>,

    /// Leave out the objects with such a name, or '#INDEX'; may be repeated
    #[arg(long, value_name = "GLOB")]
    pub ignore: Vec<Pattern>,

    /// Draw the scene, with whatever penetrates in colour; eject draws it before and after
    #[arg(long, value_name = "OUT.png", value_parser = PathBufValueParser::new().try_map(png_path))]
    pub picture: Option<PathBuf>,

    /// Print JSON instead of a summary
    #[arg(long)]
    pub json: bool,

    /// Entries in each list, or "all"; counts are always full [default: 10, with --json 2000000]
    #[arg(long, value_name = "N", value_parser = parse_limit)]
    limit: Option<usize>,
}

impl Shared {
    pub fn check_options(&self) -> CheckOptions {
        CheckOptions {
            half_spaces: self.half_spaces.clone(),
            tolerance: self.tolerance.or(self.boxes.then_some(0.0)),
            clearance: 0.0,
            limit: self.limit.unwrap_or(if self.json { JSON_LIMIT } else { SUMMARY_LIMIT }),
        }
    }

    pub fn warn_of_idle_patterns(&self, scene: &Scene) {
        warn_of_idle_patterns(scene, "--ignore", &self.ignore);
        warn_of_idle_patterns(scene, "--surface", &self.surfaces);
    }
}

/// A pattern that picks nothing is most likely misspelt.
pub fn warn_of_idle_patterns(scene: &Scene, option: &str, patterns: &[Pattern]) {
    for pattern in patterns {
        if !scene.objects().iter().any(|object| pattern.matches(object)) {
            output::report("warning", format_args!("{option} \"{pattern}\" matches no object"));
        }
    }
}

/// The extension also keeps a slip of the hand from drawing over a scene.
fn png_path(path: PathBuf) -> Result<PathBuf, &'static str> {
    let is_png = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("png"));
    is_png.then_some(path).ok_or("the name must end in .png")
}

fn parse_limit(text: &str) -> Result<usize, &'static str> {
    match text {
        "all" => Ok(usize::MAX),
        _ => text.parse().map_err(|_| "expected a whole number, or \"all\""),
    }
}
