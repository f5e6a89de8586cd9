//! Splits text into rows of cells. `csv-core` undoes the quoting; blank lines, comments and line
//! numbers are handled here, so that a quote in a comment cannot swallow the rows below it.

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};

use crate::diagnostic::Fault;
use crate::limits::MAX_LINE_BYTES;
use crate::text::{numbered_lines, split_line};

/// As a separator, this stands for any run of spaces and tabs.
pub(super) const SPACES: u8 = b' ';

/// What follows the `#` or `//` of a comment line.
pub(super) fn comment(line: &str) -> Option<&str> {
    let line = line.trim_ascii_start();
    line.strip_prefix('#').or_else(|| line.strip_prefix("//"))
}

/// A longer line is no row, and its cells would take many times its size in memory.
pub(super) fn check_length(line: usize, content: &str) -> Result<(), Fault> {
    if content.len() > MAX_LINE_BYTES {
        return Err(Fault::at(
            line,
            format!("the line passes the limit of {MAX_LINE_BYTES} bytes"),
        ));
    }
    Ok(())
}

/// Splits rows at one separator.
pub(super) struct Splitter {
    separator: u8,
    csv: Reader,
}

impl Splitter {
    pub fn new(separator: u8) -> Self {
        Self { separator, csv: ReaderBuilder::new().delimiter(separator).build() }
    }

    pub fn separator(&self) -> u8 {
        self.separator
    }

    /// The cells of one line.
    pub fn cells(&mut self, line: &str) -> Vec<String> {
        let mut cells = self.unquote(line).0;
        self.tidy(&mut cells);
        cells
    }

    /// Calls `on_row` with the line number and cells of each row in `text` that is not empty,
    /// and `on_comment` with each comment line.
    pub fn for_each_row(
        &mut self,
        (mut line, mut text): (usize, &str),
        mut on_comment: impl FnMut(usize, &str),
        mut on_row: impl FnMut(usize, &[&str]) -> Result<(), String>,
    ) -> Result<(), Fault> {
        let mut plain = Vec::new();
        while !text.is_empty() {
            let (content, mut rest) = split_line(text);
            check_length(line, content)?;
            let mut line_count = 1;
            let mut emit = |cells: &[&str]| match cells {
                [] => Ok(()),
                _ => on_row(line, cells).map_err(|cause| Fault::at(line, cause)),
            };
            if comment(content).is_some() {
                on_comment(line, content);
            } else if content.contains('"') {
                let (mut cells, length) = self.unquote(text);
                if cells.iter().any(|cell| self.holds_a_row(cell)) {
                    return Err(Fault::at(line, "a quote opens here and is not closed"));
                }
                let row = text[..length].trim_end_matches(['\r', '\n']);
                line_count = numbered_lines(row).count();
                rest = split_line(&text[row.len()..]).1;
                self.tidy(&mut cells);
                emit(&cells.iter().map(String::as_str).collect::<Vec<_>>())?;
            } else {
                // Without quotes the cells can be borrowed, which large files need.
                plain.clear();
                match self.separator {
                    SPACES => plain.extend(content.split_ascii_whitespace()),
                    other => plain.extend(content.split([char::from(other)]).map(str::trim)),
                }
                self.tidy(&mut plain);
                emit(&plain)?;
            }
            (line, text) = (line + line_count, rest);
        }
        Ok(())
    }

    /// The cells of the first row of `text`, and its length in bytes.
    fn unquote(&mut self, text: &str) -> (Vec<String>, usize) {
        let spaced;
        let text = if self.separator == SPACES {
            spaced = split_line(text).0.replace('\t', " ");
            &spaced
        } else {
            text
        };
        let (mut bytes, mut ends) = (vec![0; 256], vec![0; 16]);
        let (mut read, mut written, mut count) = (0, 0, 0);
        self.csv.reset();
        loop {
            let input = &text.as_bytes()[read..];
            let step = self.csv.read_record(input, &mut bytes[written..], &mut ends[count..]);
            (read, written, count) = (read + step.1, written + step.2, count + step.3);
            match step.0 {
                ReadRecordResult::InputEmpty => {}
                ReadRecordResult::OutputFull => bytes.resize(2 * bytes.len(), 0),
                ReadRecordResult::OutputEndsFull => ends.resize(2 * ends.len(), 0),
                ReadRecordResult::Record | ReadRecordResult::End => break,
            }
        }
        let mut start = 0;
        let cells = ends[..count].iter().map(|&end| {
            let cell = String::from_utf8_lossy(&bytes[std::mem::replace(&mut start, end)..end]);
            // A quote after ", " does not open a quoted cell in strict CSV.
            let late = cell.strip_prefix(' ').map(str::trim);
            let inner = late.and_then(|cell| cell.strip_prefix('"')?.strip_suffix('"'));
            inner.unwrap_or(&cell).trim().to_owned()
        });
        (cells.collect(), read)
    }

    /// A name may have a line break, but not one with a row's worth of separators.
    fn holds_a_row(&self, cell: &str) -> bool {
        cell.contains(['\n', '\r']) && cell.matches(char::from(self.separator)).count() >= 3
    }

    /// Drops the empty cells that pad a row, and the comment that may end a row of plain text.
    fn tidy<T: AsRef<str>>(&self, cells: &mut Vec<T>) {
        if self.separator == SPACES {
            cells.retain(|cell| !cell.as_ref().is_empty());
            let comment_at = (4..cells.len()).find(|&at| comment(cells[at].as_ref()).is_some());
            cells.truncate(comment_at.unwrap_or(cells.len()));
        }
        while cells.pop_if(|cell| cell.as_ref().is_empty()).is_some() {}
    }
}
