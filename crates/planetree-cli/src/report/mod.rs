//! The result of a check, for people and for programs.

pub mod json;
pub mod summary;
