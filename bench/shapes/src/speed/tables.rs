//! The timings as Markdown.

use harness::report::markdown::{ratio, table};
use harness::stats::geometric_mean;

use super::Timing;
use super::cell::{QUERIES, Query};

fn mean<'a>(timings: impl IntoIterator<Item = &'a Timing>) -> Option<f64> {
    geometric_mean(timings.into_iter().filter_map(Timing::ratio))
}

/// The timings of each pair of shapes in turn.
fn by_pair<'a>(timings: impl Iterator<Item = &'a Timing>) -> Vec<Vec<&'a Timing>> {
    let timings: Vec<_> = timings.collect();
    timings.chunk_by(|a, b| a.cell.kinds == b.cell.kinds).map(<[_]>::to_vec).collect()
}

pub fn report(timings: &[Timing]) -> String {
    let summary = [("3D", 3..=3), ("2D", 2..=2), ("both", 2..=3)].map(|(name, dimensions)| {
        let all = || timings.iter().filter(|it| dimensions.contains(&it.cell.dimension));
        let slower = all().filter(|it| it.ratio().is_some_and(|ratio| ratio < 1.0)).count();
        let mut row = vec![name.to_owned()];
        row.extend(QUERIES.map(|query| ratio(mean(all().filter(|it| it.cell.query == query)))));
        row.extend([ratio(mean(all())), format!("{slower} of {}", all().count())]);
        row
    });
    let headings = ["", "separation", "manifold", "shape cast", "ray", "all", "cells below 1.0"];
    let mut report = table(&headings, summary);

    for dimension in [3, 2] {
        let of = |is_ray: bool| {
            by_pair(timings.iter().filter(move |it| {
                it.cell.dimension == dimension && (it.cell.query == Query::Ray) == is_ray
            }))
        };
        let headings = ["separation", "manifold", "shape cast", "mean"];
        report += &detail(&format!("{dimension}D pair"), &headings, &QUERIES[..3], of(false));
        report +=
            &detail(&format!("{dimension}D shape"), &["ray", "mean"], &QUERIES[3..], of(true));
    }
    report
}

fn detail(first: &str, headings: &[&str], queries: &[Query], rows: Vec<Vec<&Timing>>) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let marked = |value: Option<f64>| match value.is_some_and(|it| it < 1.0) {
        true => format!("**{}**", ratio(value)),
        false => ratio(value),
    };
    let row = |timings: Vec<&Timing>| {
        let entry = |&query: &Query| {
            let regimes = timings.iter().filter(|it| it.cell.query == query);
            let entries =
                regimes.map(|it| format!("{} ({:.0})", marked(it.ratio()), it.ours * 1e9));
            entries.collect::<Vec<_>>().join(" / ")
        };
        let mut row = vec![timings[0].cell.shapes()];
        row.extend(queries.iter().map(entry));
        row.push(marked(mean(timings.iter().copied())));
        row
    };
    "\n".to_owned() + &table(&[&[first], headings].concat(), rows.into_iter().map(row))
}
