//! A scene together with the bytes that it was read from.

use std::path::{Path, PathBuf};

use planetree::glam::DVec3;

use crate::diagnostic::Fault;
use crate::read::{Format, read_file};
use crate::save::{cannot_write, folder_of};
use crate::write::{Changes, rewrite};
use crate::{Diagnostic, Scene};

/// A file that has been read, and can be written again with its objects moved.
#[derive(Clone, Debug)]
pub struct SceneFile {
    bytes: Vec<u8>,
    scene: Scene,
}

impl SceneFile {
    /// As [`Scene::read`].
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        let path = path.as_ref();
        let bytes = read_file(path).map_err(|fault| fault.in_file(path))?;
        Ok(Self { scene: Scene::from_bytes(path, &bytes)?, bytes })
    }

    /// What the file holds.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    fn path(&self) -> &Path {
        &self.scene.files()[0]
    }

    /// The way from the folder of `output` to this file's. Refuses a name of another format.
    pub(super) fn detour_from(&self, output: &Path) -> Result<PathBuf, Diagnostic> {
        let is_glb =
            |path: &Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("glb"));
        let [ours, theirs] = [self.path(), output].map(|it| (Format::of(it), is_glb(it)));
        if ours != theirs {
            let cause = "the output has the format of the input, so give it the same extension";
            return Err(Fault::from(cause).in_file(output));
        }
        let folder = |path| folder_of(path).canonicalize().map_err(|it| cannot_write(output, &it));
        let (old, new) = (folder(self.path())?, folder(output)?);
        Ok(pathdiff::diff_paths(&old, new).unwrap_or(old))
    }

    /// `offsets` are for the objects of `scene`, which are some of this file's.
    pub(super) fn rewritten(
        &self,
        scene: &Scene,
        offsets: &[DVec3],
        detour: &Path,
    ) -> Result<Vec<u8>, Diagnostic> {
        let moves = scene.objects().iter().zip(offsets).filter(|it| *it.1 != DVec3::ZERO);
        let offsets = moves.map(|(object, &offset)| (object.index, offset)).collect();
        rewrite(Format::of(self.path()), &self.bytes, &Changes { offsets, detour })
            .map_err(|fault| fault.in_file(self.path()))
    }
}
