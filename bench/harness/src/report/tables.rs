//! The tables of results.

use std::collections::BTreeMap;

use super::markdown::{ABSENT, duration, ratio, table};
use crate::contender::Role;
use crate::results::{CellResult, Entry, Operation};

/// In the order of the tables.
pub const DIMENSIONS: [usize; 2] = [3, 2];

fn time(entry: Option<&Entry>) -> String {
    match entry.map(|entry| entry.seconds) {
        Some(Ok(seconds)) => duration(seconds),
        Some(Err(failure)) => failure.to_string(),
        None => ABSENT.into(),
    }
}

fn who(entry: Option<&Entry>) -> String {
    entry.map_or(ABSENT.into(), |entry| format!("{} {}", entry.library, entry.way).trim().into())
}

/// The cell, our time, the fastest peer, its time, and the ratio.
fn duel(cell: &CellResult) -> [String; 5] {
    let (ours, peer) = (cell.best(Role::Ours), cell.best(Role::Peer));
    [cell.name.clone(), time(ours), who(peer), time(peer), ratio(cell.ratio())]
}

/// One line for the terminal, and a further one for each failure or, if `verbose`, each entry.
pub fn progress(cell: &CellResult, verbose: bool) -> String {
    let [name, ours, peer, theirs, ratio] = duel(cell);
    let mut text = format!("{name:40} {ours:>9}   {peer:24} {theirs:>9} {ratio:>7}");
    for entry in cell.entries.iter().filter(|entry| verbose || entry.seconds.is_err()) {
        text += &format!("\n    {:33} {:>12}", who(Some(entry)), time(Some(entry)));
    }
    text
}

/// The geometric mean, worst cell and target of each operation that was measured.
pub fn summary(results: &[CellResult]) -> String {
    let row = |operation: Operation| {
        let figures =
            DIMENSIONS.map(|it| [operation.mean(results, it), operation.worst(results, it)]);
        let mut row = vec![operation.name.to_owned(), operation.target.to_string()];
        row.extend(figures.concat().into_iter().map(ratio));
        figures.concat().iter().any(Option::is_some).then_some(row)
    };
    let headings = ["operation", "target", "3D mean", "3D worst", "2D mean", "2D worst"];
    table(&headings, Operation::ALL.into_iter().filter_map(row))
}

/// Every cell in which a peer is faster or planetree failed, worst first.
pub fn losses(results: &[CellResult]) -> String {
    let score = |cell: &CellResult| match cell.seconds(Role::Ours) {
        Some(_) => cell.ratio().unwrap_or(f64::INFINITY),
        None => 0.0,
    };
    let mut lost: Vec<_> = results.iter().filter(|cell| score(cell) < 1.0).collect();
    lost.sort_by(|a, b| score(a).total_cmp(&score(b)));
    let count = format!("planetree is behind in {} of {} cells.\n", lost.len(), results.len());
    if lost.is_empty() {
        return count;
    }
    let headings = ["cell", "planetree", "fastest peer", "its time", "ratio"];
    count + "\n" + &table(&headings, lost.into_iter().map(|cell| duel(cell).to_vec()))
}

/// A column for each library, with the time of its fastest way.
pub fn by_library(cells: &[&CellResult]) -> String {
    let mut libraries = Vec::new();
    for role in [Role::Ours, Role::Peer, Role::Limit] {
        for entry in cells.iter().flat_map(|cell| &cell.entries).filter(|it| it.role == role) {
            if !libraries.contains(&entry.library.as_str()) {
                libraries.push(entry.library.as_str());
            }
        }
    }
    let row = |cell: &&CellResult| {
        let times = libraries.iter().map(|&name| time(cell.fastest(|entry| entry.library == name)));
        let mut row = vec![cell.name.clone(), ratio(cell.ratio())];
        row.extend(times.chain([who(cell.best(Role::Peer))]));
        row
    };
    table(&[&["cell", "ratio"], &libraries[..], &["fastest peer"]].concat(), cells.iter().map(row))
}

/// planetree beside the named libraries only, and its speed over the faster of them.
pub fn against(results: &[CellResult], libraries: &[&str]) -> String {
    let narrowed = |cell: &CellResult| {
        let mut cell = cell.clone();
        cell.entries.retain(|it| it.role == Role::Ours || libraries.contains(&it.library.as_str()));
        cell
    };
    let cells: Vec<_> = results.iter().map(narrowed).collect();
    by_library(&cells.iter().collect::<Vec<_>>())
}

/// Each way of using a peer that failed, how often, and the first cell in which it did.
pub fn failures(results: &[CellResult]) -> String {
    let mut failed = BTreeMap::<_, Vec<&str>>::new();
    for cell in results {
        for entry in cell.entries.iter().filter(|it| it.role == Role::Peer && it.seconds.is_err()) {
            failed.entry((who(Some(entry)), time(Some(entry)))).or_default().push(&cell.name);
        }
    }
    if failed.is_empty() {
        return "No peer timed out, crashed or gave a wrong answer.".to_owned();
    }
    let row = |((who, how), cells): (_, Vec<&str>)| {
        vec![who, how, cells.len().to_string(), cells[0].to_owned()]
    };
    table(&["peer", "left out because", "cells", "the first"], failed.into_iter().map(row))
}
