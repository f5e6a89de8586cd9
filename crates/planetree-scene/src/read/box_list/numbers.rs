//! Numbers with a decimal point or a decimal comma, but not both in one file.

use crate::diagnostic::Fault;
use crate::text::quoted;

/// The value of a cell, if it is a number in either style.
pub(crate) fn parse(cell: &str) -> Option<f64> {
    cell.parse().ok().or_else(|| {
        // "1," is a cell that was split at the wrong place.
        let pointed = (!cell.ends_with(',')).then(|| cell.replace(',', "."))?;
        pointed.parse().or_else(|_| pointed.replace('−', "-").parse()).ok()
    })
}

/// Whether the comma could as well separate thousands, as in 12,345.
pub(crate) fn may_be_thousands(cell: &str) -> bool {
    cell.trim_start_matches(['-', '+', '−']).split_once(',').is_some_and(|(whole, fraction)| {
        (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
            && fraction.len() == 3
            && fraction.bytes().all(|byte| byte.is_ascii_digit())
    })
}

/// Reads the numbers of one file, and remembers the line and text of the first in each style.
#[derive(Default)]
pub(super) struct Numbers {
    first_point: Option<(usize, String)>,
    first_comma: Option<(usize, String)>,
    comma_is_decimal: bool,
}

impl Numbers {
    /// Spreadsheets separate cells with semicolons where the comma is the decimal mark.
    pub fn new(separator: u8) -> Self {
        Self { comma_is_decimal: separator == b';', ..Self::default() }
    }

    pub fn read(&mut self, line: usize, cell: &str) -> Option<f64> {
        let plain = cell.parse().ok();
        if self.first_point.is_none() && cell.contains('.') {
            self.first_point = Some((line, quoted(cell)));
        }
        if plain.is_none() && cell.contains(',') {
            self.first_comma.get_or_insert_with(|| (line, quoted(cell)));
            self.comma_is_decimal = self.comma_is_decimal || !may_be_thousands(cell);
        }
        plain.or_else(|| parse(cell))
    }

    /// Refuses the file if a mark in the numbers read so far may separate thousands.
    pub fn confirm(&self) -> Result<(), Fault> {
        const FIX: &str = "save the numbers with decimal points and no thousands separators";
        match (&self.first_comma, &self.first_point) {
            (Some((line, comma)), Some((point_line, point))) => Err(Fault::at(
                *line,
                format!("{comma} has a comma, but {point} on line {point_line} a point; {FIX}"),
            )),
            (Some((line, comma)), None) if !self.comma_is_decimal => Err(Fault::at(
                *line,
                format!("the comma in {comma} may mark decimals or thousands; {FIX}"),
            )),
            _ => Ok(()),
        }
    }
}
