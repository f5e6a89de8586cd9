//! Numbers, tables, and the generated regions of a page.

use anyhow::{Context, Result};

/// Stands for a figure that was not measured.
pub const ABSENT: &str = "-";

/// Three digits and a unit.
pub fn duration(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (scale, unit) = units.into_iter().find(|unit| seconds >= unit.0).unwrap_or((1e-9, "ns"));
    let value = seconds / scale;
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$} {unit}")
}

/// Rounded down, so that a miss never reads as a target met.
pub fn ratio(value: Option<f64>) -> String {
    value.map_or(ABSENT.into(), |value| format!("{:.2}", (value * 100.0).floor() / 100.0))
}

/// A table whose columns also line up in a terminal.
pub fn table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut lines = vec![headings.iter().map(|&heading| heading.to_owned()).collect::<Vec<_>>()];
    lines.extend(rows);
    let widest = |column: usize| lines.iter().map(|line| line[column].chars().count()).max();
    let widths: Vec<_> = (0..headings.len()).map(|column| widest(column).unwrap_or(0)).collect();
    lines.insert(1, widths.iter().map(|&width| "-".repeat(width)).collect());
    let draw = |line: &Vec<String>| {
        let padded = line.iter().zip(&widths).map(|(text, &width)| format!("| {text:width$} "));
        padded.collect::<String>() + "|\n"
    };
    lines.iter().map(draw).collect()
}

/// Puts `content` between `<!-- begin NAME -->` and `<!-- end NAME -->`, and keeps the rest.
pub fn replace_region(page: &str, name: &str, content: &str) -> Result<String> {
    let (begin, end) = (format!("<!-- begin {name} -->"), format!("<!-- end {name} -->"));
    let (before, rest) =
        page.split_once(&begin).with_context(|| format!("`{begin}` is missing"))?;
    let (_, after) = rest.split_once(&end).with_context(|| format!("`{end}` is missing"))?;
    Ok(format!("{before}{begin}\n\n{}\n\n{end}{after}", content.trim_end()))
}
