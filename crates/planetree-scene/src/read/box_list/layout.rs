//! Finds where the table starts, its separator and its columns.

use std::cmp::Reverse;

use super::columns::{Columns, check_unknown_header, count_bound_names};
use super::numbers;
use super::rows::{SPACES, Splitter, check_length, comment};
use crate::diagnostic::Fault;
use crate::text::{quoted, split_line};

/// On a tie the earlier wins: tabs beat spaces, since a name between tabs may hold spaces.
const SEPARATORS: [u8; 5] = [b';', b'\t', b',', b'|', SPACES];
/// The fewest numbers in a row, or bounds in a header.
const LEAST_BOUNDS: usize = 4;
/// How many lines of titles are searched for the table. Comments and blank lines do not count.
const MAX_TITLE_LINES: usize = 100;

pub(super) struct Layout<'a> {
    pub splitter: Splitter,
    pub columns: Columns,
    /// The number of the first line below the header, and the text from there on.
    pub body: (usize, &'a str),
}

fn count_numbers(cells: &[String]) -> usize {
    cells.iter().filter(|cell| numbers::parse(cell).is_some()).count()
}

/// One splitter for each separator.
struct Candidates([Splitter; SEPARATORS.len()]);

impl Candidates {
    /// Of the splits that `score` enough for a table: the first whole row, else the top score.
    fn best(&mut self, line: &str, score: fn(&[String]) -> usize) -> Option<(u8, Vec<String>)> {
        let splits = self.0.iter_mut().map(|splitter| (splitter.separator(), splitter.cells(line)));
        let possible = splits.filter(|(_, cells)| score(cells) >= LEAST_BOUNDS);
        possible.min_by_key(|(_, cells)| (!is_whole_row(cells)).then(|| Reverse(score(cells))))
    }
}

/// Whether the cells are a box's numbers and at most a name, which is not itself just numbers.
fn is_whole_row(cells: &[String]) -> bool {
    let is_number = |text: &str| numbers::parse(text).is_some();
    Columns::from_first_row(cells).is_ok_and(|columns| {
        let name = columns.name.and_then(|at| cells.get(at)).filter(|name| !name.is_empty());
        columns.bounds.iter().flatten().all(|&at| is_number(&cells[at]))
            && name.is_none_or(|name| !name.split_whitespace().all(is_number))
    })
}

pub(super) fn find<'a>(whole: &'a str, warnings: &mut Vec<Fault>) -> Result<Layout<'a>, Fault> {
    let mut candidates = Candidates(SEPARATORS.map(Splitter::new));
    let mut titles = Vec::new();
    let mut commented_header = None;
    let (mut text, mut below_titles) = (whole, (1, whole));
    for line in 1.. {
        let (content, rest) = split_line(text);
        let at = |cause| Fault::at(line, cause);
        if text.is_empty() || titles.len() > MAX_TITLE_LINES {
            break;
        }
        check_length(line, content)?;
        if let Some(remark) = comment(content) {
            // NumPy and gnuplot write the header as a comment.
            let header =
                remark.contains(['x', 'X']).then(|| candidates.best(remark, count_bound_names));
            let columns = header.flatten().and_then(|(_, cells)| Columns::from_header(&cells).ok());
            commented_header = columns.or(commented_header);
        } else if content.bytes().all(|byte| SEPARATORS.contains(&byte)) {
            // An empty row.
            below_titles = (line + 1, rest);
        } else if let Some((separator, cells)) = candidates.best(content, count_bound_names) {
            warnings.extend(titles.first().map(|&(first, _)| skipped_titles(first, titles.len())));
            let columns = Columns::from_header(&cells).map_err(at)?;
            return Ok(Layout {
                splitter: Splitter::new(separator),
                columns,
                body: (line + 1, rest),
            });
        } else if let Some((separator, cells)) = candidates.best(content, count_numbers) {
            let mut splitter = Splitter::new(separator);
            let columns = columns_without_header(&cells, commented_header).map_err(at)?;
            check_titles(&titles, &mut splitter, warnings)?;
            return Ok(Layout { splitter, columns, body: below_titles });
        } else {
            titles.push((line, content));
            below_titles = (line + 1, rest);
        }
        text = rest;
    }
    Err(titles.first().map_or_else(|| "the file holds no boxes".into(), not_a_row))
}

fn columns_without_header(first_row: &[String], hint: Option<Columns>) -> Result<Columns, String> {
    let inferred = Columns::from_first_row(first_row);
    let Some(hint) = hint else { return inferred };
    match inferred {
        Ok(mut columns) if columns.dimensions() == hint.dimensions() => {
            columns.reorder_like(&hint);
            Ok(columns)
        }
        _ if hint.width == first_row.len() => Ok(hint),
        other => other,
    }
}

/// With no known header below them, lines above the first row could be bad rows.
fn check_titles(
    titles: &[(usize, &str)],
    splitter: &mut Splitter,
    warnings: &mut Vec<Fault>,
) -> Result<(), Fault> {
    for title @ &(line, content) in titles {
        let cells = splitter.cells(content);
        if count_numbers(&cells) > 0 || content.matches('"').count() % 2 == 1 {
            return Err(not_a_row(title).with_hint("start a title with #"));
        }
        if cells.len() >= LEAST_BOUNDS {
            check_unknown_header(&cells).map_err(|cause| Fault::at(line, cause))?;
        }
    }
    warnings.extend(titles.first().map(|&(first, _)| {
        skipped_titles(first, titles.len()).with_hint("the columns are taken as min, then max")
    }));
    Ok(())
}

fn skipped_titles(first: usize, count: usize) -> Fault {
    let lines = if count == 1 { "this line".into() } else { format!("{count} lines from here") };
    Fault::at(first, format!("skipped {lines} as a title"))
}

fn not_a_row(&(line, content): &(usize, &str)) -> Fault {
    Fault::at(line, format!("expected 6 numbers (4 in 2D) or a header, found {}", quoted(content)))
}
