//! Writes a file whole or not at all.

use std::io::{self, Write};
use std::path::Path;

use crate::Diagnostic;
use crate::diagnostic::Fault;

pub(crate) fn save(path: &Path, contents: &[u8]) -> Result<(), Diagnostic> {
    replace(path, contents).map_err(|error| cannot_write(path, &error))
}

pub(crate) fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    Fault::from(format!("cannot write the file: {error}")).in_file(path)
}

/// The folder that holds a file: `.` for a bare name.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let existing = path.metadata().ok();
    // Renaming would put a file in the place of a device or a pipe.
    if existing.as_ref().is_some_and(|it| !it.is_file()) {
        return std::fs::write(path, contents);
    }
    // A symbolic link stays one.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let create = |path: &Path| std::fs::File::create_new(path);
    let mut draft = tempfile::Builder::new().make_in(folder_of(&path), create)?;
    draft.write_all(contents)?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    Ok(())
}
