//! Box lists: text or CSV with one box a row, as programs and spreadsheets write them.

mod columns;
mod layout;
pub(crate) mod numbers;
mod rows;

use planetree::{Aabb, Vector};

use self::columns::{Columns, bound_name};
use self::layout::Layout;
use self::numbers::Numbers;
use self::rows::{SPACES, Splitter};
use crate::diagnostic::Fault;
use crate::limits::MAX_OBJECTS;
use crate::scene::Contents;
use crate::text::{Finder, numbered_lines, quoted};
use crate::{Boxes, Object};

pub(super) fn read(text: &str, warnings: &mut Vec<Fault>) -> Result<Contents, Fault> {
    let count = |byte| memchr::memchr_iter(byte, text.as_bytes()).count();
    // One more line is allowed for the header.
    if count(b'\n').max(count(b'\r')) > MAX_OBJECTS + 1 {
        return Err(format!("the file passes the limit of {MAX_OBJECTS} lines").into());
    }
    let layout = layout::find(text, warnings)?;
    match layout.columns.dimensions() {
        2 => read_rows(layout, Boxes::D2, warnings),
        _ => read_rows(layout, Boxes::D3, warnings),
    }
}

/// Visits the row, the axis and the slice of `text` of every bound. Returns the separator.
pub(crate) fn for_each_bound<'a>(
    text: &'a str,
    mut visit: impl FnMut(usize, usize, &'a str),
) -> Result<u8, Fault> {
    let Layout { mut splitter, columns, body } = layout::find(text, &mut Vec::new())?;
    let (mut lines, mut row) = (numbered_lines(text), 0);
    let on_row = |line, cells: &[&str]| {
        let (_, start) = lines.find(|it| it.0 == line).ok_or("the row is gone")?;
        let mut finder = Finder::after(text, &start[..0]);
        for (at, cell) in cells.iter().enumerate() {
            // A cell has lost its quotes and perhaps its tabs, but all between them is as it was.
            let place = cell.split(['"', ' ']).fold("", |_, word| finder.find(word));
            let axes = columns.bounds.iter().filter_map(|it| it.iter().position(|&it| it == at));
            axes.for_each(|axis| visit(row, axis, place));
        }
        row += 1;
        Ok(())
    };
    splitter.for_each_row(body, |_, _| {}, on_row)?;
    Ok(splitter.separator())
}

fn read_rows<V: Vector>(
    Layout { mut splitter, columns, body }: Layout,
    wrap: fn(Vec<Aabb<V>>) -> Boxes,
    warnings: &mut Vec<Fault>,
) -> Result<Contents, Fault> {
    let separator = splitter.separator();
    let mut numbers = Numbers::new(separator);
    let (mut objects, mut boxes, mut last_line) = (Vec::new(), Vec::new(), 0);
    let (mut comment_splitter, mut commented_row) = (Splitter::new(separator), None);
    let outcome = splitter.for_each_row(
        body,
        |line, comment| {
            if commented_row.is_none() && may_be_row(comment, &columns, &mut comment_splitter) {
                commented_row = Some(line);
            }
        },
        |line, cells| {
            columns.check_width(cells, separator != SPACES)?;
            boxes.push(read_box(cells, &columns, |cell| numbers.read(line, cell))?);
            let name = columns.name.and_then(|at| cells.get(at)).map_or("", |name| name);
            objects.push(Object {
                file: 0,
                index: objects.len(),
                name: name.into(),
                instance: None,
            });
            last_line = line;
            Ok(())
        },
    );
    outcome?;
    numbers.confirm()?;
    if let Some(last) = objects.last().filter(|last| is_total(&last.name)) {
        let cause = format!("the last row, {}, looks like a sum and not a box", quoted(&last.name));
        return Err(Fault::at(last_line, cause).with_hint("remove it, or give it another name"));
    }
    warnings.extend(commented_row.map(|line| {
        Fault::at(line, "skipped as a comment; if it is a box, put its name in quotes")
    }));
    Ok(Contents { objects, boxes: wrap(boxes), meshes: Vec::new() })
}

fn read_box<V: Vector>(
    cells: &[&str],
    columns: &Columns,
    mut number: impl FnMut(&str) -> Option<f64>,
) -> Result<Aabb<V>, String> {
    let mut corners = [V::ZERO; 2];
    for (side, corner) in corners.iter_mut().enumerate() {
        for (axis, &at) in columns.bounds[side].iter().enumerate() {
            let cell = cells.get(at).copied().unwrap_or("");
            corner[axis] = number(cell).ok_or_else(|| match cell {
                "" => format!("{} is missing", bound_name(side, axis)),
                _ => format!("{} is {}, not a number", bound_name(side, axis), quoted(cell)),
            })?;
        }
    }
    Aabb::new(corners[0], corners[1]).map_err(|error| error.to_string())
}

/// Whether a comment could as well be a row whose name starts with `#`.
fn may_be_row(comment: &str, columns: &Columns, splitter: &mut Splitter) -> bool {
    let mut bounds = columns.bounds.iter().flatten();
    let cells = splitter.cells(comment);
    columns.name == Some(0)
        && bounds.all(|&at| cells.get(at).is_some_and(|cell| numbers::parse(cell).is_some()))
}

/// The sums of a spreadsheet's columns make a valid box, so only the name gives them away.
fn is_total(name: &str) -> bool {
    ["total", "totals", "grand total", "sum"].iter().any(|word| name.eq_ignore_ascii_case(word))
}
