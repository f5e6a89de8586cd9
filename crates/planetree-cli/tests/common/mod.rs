//! Runs the command as a user runs it.

#![allow(dead_code, reason = "each test file uses some of these")]

use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

pub const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

pub fn planetree(folder: impl AsRef<Path>, subcommand: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_planetree"));
    command.current_dir(folder).arg(subcommand).args(arguments);
    command
}

/// The exit code, standard output and standard error.
pub fn outcome(mut command: Command) -> (i32, String, String) {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[track_caller]
pub fn assert_in_manual(text: &str) {
    let manual = std::fs::read_to_string(format!("{ROOT}/docs/command-line.md")).unwrap();
    assert!(manual.replace("\r\n", "\n").contains(text), "{text}");
}

pub fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        std::fs::write(folder.path().join(name), contents).unwrap();
    }
    folder
}
