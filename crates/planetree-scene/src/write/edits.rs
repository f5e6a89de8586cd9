//! Changes pieces of a text file, and keeps its encoding and all its other bytes.

use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE};
use planetree::glam::DVec3;

use super::sum;
use crate::text::offset_in;

/// Changes to the text that [`decode`](crate::text::decode) made of a file. They must not overlap.
pub(super) struct Edits<'a> {
    text: &'a str,
    list: Vec<(Range<usize>, String)>,
}

impl<'a> Edits<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, list: Vec::new() }
    }

    /// `part` is a slice of the text. An empty one is a place to insert at.
    pub fn replace(&mut self, part: &str, new: String) {
        let start = offset_in(self.text, part);
        self.list.push((start..start + part.len(), new));
    }

    /// Adds `offset` to the three numbers that `words` start with.
    pub fn shift<'w>(&mut self, words: impl IntoIterator<Item = &'w str>, offset: DVec3) {
        for (word, offset) in words.into_iter().zip(offset.to_array()) {
            if let Some(old) = (offset != 0.0).then(|| word.parse().ok()).flatten() {
                self.replace(word, sum(old, offset));
            }
        }
    }

    /// `bytes` are what the text was decoded from.
    pub fn apply(mut self, bytes: &[u8]) -> Vec<u8> {
        self.list.sort_by_key(|(range, _)| range.start);
        let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
        let (mut out, mut rest, mut done) = (bytes[..mark].to_vec(), &bytes[mark..], 0);
        let mut advance = |to: usize| {
            let part = &self.text[std::mem::replace(&mut done, to)..to];
            let length = match encoding == UTF_8 {
                true => utf8_source_length(part, rest),
                false => 2 * part.encode_utf16().count(),
            };
            rest.split_off(..length.min(rest.len())).unwrap_or_default()
        };
        let unit = if encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
        for (range, new) in &self.list {
            out.extend_from_slice(advance(range.start));
            advance(range.end);
            match encoding == UTF_8 {
                true => out.extend_from_slice(new.as_bytes()),
                false => out.extend(new.encode_utf16().flat_map(unit)),
            }
        }
        out.extend_from_slice(advance(self.text.len()));
        out
    }
}

/// How many bytes at the start of `source` became `part`. A U+FFFD may stand for 1 to 3 of them.
fn utf8_source_length(part: &str, source: &[u8]) -> usize {
    let mut pieces = part.split(char::REPLACEMENT_CHARACTER);
    let first = pieces.next().map_or(0, str::len);
    pieces.fold(first, |at, piece| {
        let chunk = source[at..source.len().min(at + 3)].utf8_chunks().next();
        let replaced = chunk.filter(|it| it.valid().is_empty()).map_or(3, |it| it.invalid().len());
        at + replaced + piece.len()
    })
}
