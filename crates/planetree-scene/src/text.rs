//! Text on its way in from a file and out to a terminal.

use std::borrow::Cow;
use std::fmt::{self, Write};

/// UTF-8, or UTF-16 after a byte order mark. Other bytes become U+FFFD, which no number contains.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// The first line and what follows it. A line ends with LF, CR LF or CR.
pub(crate) fn split_line(text: &str) -> (&str, &str) {
    let end = memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len());
    let (line, rest) = text.split_at(end);
    (line, rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or(""))
}

/// Each line with its number, counted from 1.
pub(crate) fn numbered_lines(mut text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).map_while(move |number| {
        let (line, rest) = (!text.is_empty()).then(|| split_line(text))?;
        text = rest;
        Some((number, line))
    })
}

/// The first word of a line and the rest, both trimmed.
pub(crate) fn split_keyword(line: &str) -> (&str, &str) {
    let line = line.trim_ascii();
    let end = line.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(line.len());
    (&line[..end], line[end..].trim_ascii_start())
}

/// A piece of a file for a message: in quotes, and cut short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("\"{}...\"", &text[..end]),
        None => format!("\"{text}\""),
    }
}

/// Whether a terminal would act on the character, by moving, recolouring or reordering text.
pub fn controls_terminal(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Displays text from a file with every character that [`controls_terminal`] spelled out.
#[derive(Clone, Copy, Debug)]
pub struct Printable<'a>(pub &'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|character| {
            if controls_terminal(character) {
                write!(f, "{}", character.escape_default())
            } else {
                f.write_char(character)
            }
        })
    }
}

/// Where `part`, a slice of `text`, starts in it.
pub(crate) fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// Finds, one after the other, the words that a reader copied out of a text.
pub(crate) struct Finder<'a>(&'a str);

impl<'a> Finder<'a> {
    /// Starts at the end of `part`, a slice of `text`.
    pub fn after(text: &'a str, part: &str) -> Self {
        Self(&text[offset_in(text, part) + part.len()..])
    }

    /// The next `word`, as a slice of the text. It is empty if there is none.
    pub fn find(&mut self, word: &str) -> &'a str {
        let (start, length) = self.0.find(word).map_or((0, 0), |start| (start, word.len()));
        let found;
        (found, self.0) = self.0[start..].split_at(length);
        found
    }
}
