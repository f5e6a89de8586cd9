//! Mends a scene file by moving its objects out of half-spaces and out of each other.
//!
//! Each round moves them, writes the file in memory, reads it back and checks it. So the verdict
//! is on the coordinates as they are written, rounding included.

mod file;
mod solve;

use std::path::{Path, PathBuf};

use planetree::glam::DVec3;

pub use self::file::SceneFile;
use self::solve::Solver;
use crate::check::{Exempt, check_except};
use crate::picture::Panel;
use crate::{Bodies, Check, CheckError, CheckOptions, Diagnostic, OnProgress, Pattern};
use crate::{Picture, Scene};

const MOST_ROUNDS: usize = 12;
/// It gives up after so many rounds that leave no fewer faults than the best before them.
const MOST_IDLE_ROUNDS: usize = 3;

/// What to mend.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EjectOptions {
    /// The check that the new file has to pass. For a box list the tolerance is 0 by default.
    pub check: CheckOptions,
    /// Whether objects are taken as their boxes.
    pub boxes: bool,
    /// Meshes that are surfaces even if they are closed.
    pub surfaces: Vec<Pattern>,
    /// Objects that neither move nor are in the way.
    pub ignore: Vec<Pattern>,
    /// Objects that do not move. They may stay in each other and in half-spaces.
    pub fixed: Vec<Pattern>,
    /// Whether objects may stay in each other.
    pub half_spaces_only: bool,
}

impl EjectOptions {
    fn bodies<'a>(&self, scene: &'a Scene, progress: OnProgress) -> Result<Bodies<'a>, CheckError> {
        match self.boxes {
            true => Ok(Bodies::boxes(scene)),
            false => Bodies::new(scene, &self.surfaces, progress),
        }
    }
}

/// A mended file, not yet saved. Lists by object follow [`Scene::objects`] of either scene.
#[derive(Clone, Debug)]
pub struct Repair {
    /// The scene as it was, less what is ignored.
    pub before: Scene,
    /// The same objects, read from the new file.
    pub after: Scene,
    /// For each object, how far it moved. In 2D, z is zero.
    pub offsets: Vec<DVec3>,
    /// The check of the new file. Whatever still penetrates is stuck.
    pub remaining: Check,
    was_offender: Vec<bool>,
    output: PathBuf,
    contents: Vec<u8>,
}

/// Works out the file that is to be at `output`, in the same format, and writes nothing yet.
pub fn eject(
    file: &SceneFile,
    output: impl AsRef<Path>,
    options: &EjectOptions,
    progress: OnProgress,
) -> Result<Repair, CheckError> {
    let output = output.as_ref();
    let detour = file.detour_from(output)?;
    let mut before = file.scene().clone();
    before.ignore(&options.ignore);
    let is_fixed: Vec<_> =
        before.objects().iter().map(|it| Pattern::any_matches(&options.fixed, it)).collect();
    let exempt = Exempt { is_fixed: &is_fixed, all_pairs: options.half_spaces_only };
    let exact = before.meshes().is_empty().then_some(0.0);
    let goal =
        CheckOptions { tolerance: options.check.tolerance.or(exact), ..options.check.clone() };

    let mut solver = Solver::new(&goal.half_spaces, exempt, before.objects().len());
    let (mut written, mut was_offender) = (None::<(Scene, Vec<u8>)>, Vec::new());
    let (mut fewest, mut idle_rounds, mut round) = (u64::MAX, 0, 0);
    let remaining = loop {
        let scene = written.as_ref().map_or(&before, |(scene, _)| scene);
        let bodies = options.bodies(scene, progress)?;
        let found = check_except(&bodies, &goal, exempt, progress)?;
        if round == 0 {
            was_offender.clone_from(&found.is_offender);
        }
        let faults = found.pairs.total + found.half_space_penetrations;
        idle_rounds = if faults < fewest { 0 } else { idle_rounds + 1 };
        fewest = fewest.min(faults);
        let goes_on = round < MOST_ROUNDS && idle_rounds < MOST_IDLE_ROUNDS;
        if !goes_on || !solver.advance(&bodies, &found, progress)? {
            break found;
        }
        let contents = file.rewritten(&before, &solver.offsets, &detour)?;
        let mut scene = Scene::from_bytes(output, &contents)?;
        scene.ignore(&options.ignore);
        written = Some((scene, contents));
        round += 1;
    };
    let (after, contents) = match written {
        Some(written) => written,
        None => (before.clone(), file.rewritten(&before, &[], &detour)?),
    };
    let (offsets, output) = (solver.offsets, output.to_owned());
    Ok(Repair { before, after, offsets, remaining, was_offender, output, contents })
}

impl Repair {
    /// Writes the new file, whole or not at all.
    pub fn save(&self) -> Result<(), Diagnostic> {
        crate::save::save(&self.output, &self.contents)
    }

    /// The scene before and after, side by side. What has moved clear is green.
    pub fn draw(
        &self,
        options: &EjectOptions,
        progress: OnProgress,
    ) -> Result<Picture, CheckError> {
        let before = options.bodies(&self.before, progress)?;
        let after = options.bodies(&self.after, progress)?;
        let is_moved: Vec<_> = self.offsets.iter().map(|&it| it != DVec3::ZERO).collect();
        let panels = [
            Panel { bodies: &before, is_offender: &self.was_offender, is_moved: &[] },
            Panel { bodies: &after, is_offender: &self.remaining.is_offender, is_moved: &is_moved },
        ];
        Picture::of_panels(&panels, &options.check.half_spaces, progress)
    }
}
