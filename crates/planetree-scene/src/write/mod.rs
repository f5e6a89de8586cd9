//! Moves objects within a file. Only the numbers that place them change; every other byte stays.

mod box_list;
mod edits;
mod gltf;
mod obj;
mod stl;

use std::collections::HashMap;
use std::path::Path;

use planetree::glam::DVec3;

use crate::diagnostic::Fault;
use crate::read::Format;

/// What is to be different in the new file.
pub(crate) struct Changes<'a> {
    /// In world coordinates, by [`Object::index`](crate::Object::index). The rest stay in place.
    pub offsets: HashMap<usize, DVec3>,
    /// Leads from the new file's folder to the old one's. Relative references get it in front.
    pub detour: &'a Path,
}

impl Changes<'_> {
    fn offset(&self, index: usize) -> DVec3 {
        self.offsets.get(&index).copied().unwrap_or(DVec3::ZERO)
    }

    /// The detour with a slash after each part; empty within one folder.
    fn prefix(&self) -> String {
        self.detour.iter().map(|part| format!("{}/", part.to_string_lossy())).collect()
    }
}

/// `bytes` must have been read without an error.
pub(crate) fn rewrite(format: Format, bytes: &[u8], changes: &Changes) -> Result<Vec<u8>, Fault> {
    match format {
        Format::Gltf => gltf::rewrite(bytes, changes),
        Format::Obj => Ok(obj::rewrite(bytes, changes)),
        Format::Stl => Ok(stl::rewrite(bytes, changes)),
        Format::BoxList => box_list::rewrite(bytes, changes),
    }
}

/// `value` without the digits that are only the rounding of numbers as large as `scale`.
pub(crate) fn tidy(value: f64, scale: f64) -> f64 {
    let decimals = (14.0 - scale.log10().floor()).clamp(0.0, 300.0) as usize;
    format!("{value:.decimals$}").parse().unwrap_or(value) + 0.0
}

/// The sum as it is written: 0.9 for 0.7 and 0.2, not 0.8999999999999999.
fn sum(old: f64, offset: f64) -> String {
    tidy(old + offset, old.abs().max(offset.abs())).to_string()
}
