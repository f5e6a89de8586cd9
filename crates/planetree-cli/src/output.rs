//! Reading and printing that the subcommands share.

use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::PathBuf;

use anyhow::Context;
use planetree_scene::{Printable, Scene};

use crate::meter::Meter;

/// Reads the files and shows their warnings.
pub fn read_scene(files: &[PathBuf]) -> anyhow::Result<Scene> {
    let meter = Meter::new("reading");
    let scene = Scene::read_all(files)?;
    drop(meter);
    show_warnings(&scene);
    Ok(scene)
}

pub fn show_warnings(scene: &Scene) {
    scene.warnings().iter().for_each(|warning| report("warning", warning));
}

/// Writes to standard output. A reader that leaves early, as `head` does, is not an error.
pub fn print(
    write: impl FnOnce(&mut BufWriter<StdoutLock>) -> io::Result<()>,
) -> anyhow::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write the output"),
    }
}

/// Writes a line to standard error. If that fails there is nowhere left to say so.
pub fn report(level: &str, message: impl Display) {
    let _ = writeln!(io::stderr(), "{level}: {}", Printable(&message.to_string()));
}
