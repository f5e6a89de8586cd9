//! STL: the corners of each triangle move. Normals stay right as they are.

use super::Changes;
use super::edits::Edits;
use crate::read::stl::{HEADER_BYTES, TRIANGLE_BYTES, split_binary};
use crate::text::{decode, numbered_lines, split_keyword};

pub(super) fn rewrite(bytes: &[u8], changes: &Changes) -> Vec<u8> {
    if split_binary(bytes).is_some() {
        return rewrite_binary(bytes, changes);
    }
    let text = decode(bytes);
    let mut edits = Edits::new(&text);
    let (mut object, mut is_empty) = (0, true);
    for (keyword, rest) in numbered_lines(&text).map(|(_, line)| split_keyword(line)) {
        if keyword.eq_ignore_ascii_case("vertex") {
            edits.shift(rest.split_ascii_whitespace(), changes.offset(object));
            is_empty = false;
        } else if keyword.eq_ignore_ascii_case("endsolid") && !is_empty {
            (object, is_empty) = (object + 1, true);
        }
    }
    edits.apply(bytes)
}

fn rewrite_binary(bytes: &[u8], changes: &Changes) -> Vec<u8> {
    let (mut out, offset) = (bytes.to_vec(), changes.offset(0));
    for record in out[HEADER_BYTES..].as_chunks_mut::<TRIANGLE_BYTES>().0 {
        for (nth, number) in record.as_chunks_mut::<4>().0[3..].iter_mut().enumerate() {
            let moved = f64::from(f32::from_le_bytes(*number)) + offset[nth % 3];
            *number = (moved as f32).to_le_bytes();
        }
    }
    out
}
