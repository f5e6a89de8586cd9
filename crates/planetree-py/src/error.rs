//! Python's exceptions for the library's errors.

use std::fmt::Display;

use pyo3::PyErr;
use pyo3::exceptions::{PyKeyError, PyValueError};

/// An exception. It is a type of our own so that `?` converts the library's errors too.
pub struct Raised(PyErr);

pub type Result<T, E = Raised> = std::result::Result<T, E>;

pub fn value_error(cause: impl Display) -> Raised {
    PyValueError::new_err(cause.to_string()).into()
}

pub fn key_error(cause: impl Display) -> Raised {
    PyKeyError::new_err(cause.to_string()).into()
}

/// `cause`, and where it is in the argument called `name`.
pub fn in_row(name: &str, row: usize, cause: impl Display) -> String {
    format!("{name}, row {row}: {cause}")
}

impl From<PyErr> for Raised {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<planetree::Error> for Raised {
    fn from(error: planetree::Error) -> Self {
        value_error(error)
    }
}

impl From<postcard::Error> for Raised {
    fn from(error: postcard::Error) -> Self {
        value_error(format_args!("the pickle is damaged, or from another version: {error}"))
    }
}

impl From<Raised> for PyErr {
    fn from(raised: Raised) -> Self {
        raised.0
    }
}
