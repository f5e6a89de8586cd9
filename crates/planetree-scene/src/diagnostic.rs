use std::fmt;
use std::path::{Path, PathBuf};

use crate::Printable;

/// An error or a warning about a file. It prints as `file:line: cause`, safe for a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// The path, as it was given.
    pub file: PathBuf,
    /// The line, counted from 1, where the cause has one.
    pub line: Option<usize>,
    /// What is the matter.
    pub cause: String,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", Printable(&self.file.to_string_lossy()))?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        write!(f, ": {}", Printable(&self.cause))
    }
}

impl std::error::Error for Diagnostic {}

/// A [`Diagnostic`] as a reader makes it, before the file is attached.
#[derive(Debug)]
pub(crate) struct Fault {
    line: Option<usize>,
    cause: String,
}

impl Fault {
    pub fn at(line: usize, cause: impl ToString) -> Self {
        Self { line: Some(line), cause: cause.to_string() }
    }

    pub fn with_hint(self, hint: &str) -> Self {
        Self { cause: format!("{} ({hint})", self.cause), ..self }
    }

    pub fn in_file(self, file: &Path) -> Diagnostic {
        Diagnostic { file: file.to_owned(), line: self.line, cause: self.cause }
    }
}

impl<T: Into<String>> From<T> for Fault {
    fn from(cause: T) -> Self {
        Self { line: None, cause: cause.into() }
    }
}
