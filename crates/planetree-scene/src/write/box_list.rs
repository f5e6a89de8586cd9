//! Box lists: new numbers in the old cells, with the file's decimal mark.

use super::edits::Edits;
use super::{Changes, sum};
use crate::diagnostic::Fault;
use crate::read::box_list::{for_each_bound, numbers};
use crate::text::{decode, offset_in};

pub(super) fn rewrite(bytes: &[u8], changes: &Changes) -> Result<Vec<u8>, Fault> {
    let text = decode(bytes);
    let (mut sums, mut has_comma, mut has_point) = (Vec::new(), false, false);
    let separator = for_each_bound(&text, |row, axis, cell| {
        has_comma |= cell.contains(',');
        has_point |= cell.contains('.');
        let offset = changes.offset(row)[axis];
        if let Some(old) = (offset != 0.0).then(|| numbers::parse(cell)).flatten() {
            sums.push((cell, sum(old, offset)));
        }
    })?;
    let mut edits = Edits::new(&text);
    for (cell, mut new) in sums {
        if has_comma || (separator == b';' && !has_point) {
            new = new.replace('.', ",");
        }
        if numbers::may_be_thousands(&new) && separator != b';' {
            new.push('0');
        }
        if new.contains(char::from(separator)) && !text[..offset_in(&text, cell)].ends_with('"') {
            new = format!("\"{new}\"");
        }
        edits.replace(cell, new);
    }
    Ok(edits.apply(bytes))
}
