//! The study for people: a table for each scene, then the verdict.

use std::io::{self, Write};

use planetree_balance::{Figure, Measured, Payoff, Repair, Report, Verdict};

const SCENE_HEADS: [[&str; 12]; 2] = [
    ["", "", "x least", "worst", "area", "deepest", "nodes", "nodes", "ns", "ns", "ns", "ns"],
    [
        "insertion + upkeep",
        "height",
        "height",
        "imbal.",
        "cost",
        "stack",
        "/query",
        "/ray",
        "/insert",
        "/move",
        "/query",
        "/ray",
    ],
];

const HOW_TO_READ: &str = "\
Each tree is set against the binary tree with the same insertion and no upkeep.
\"from 2\" means from 2 queries per edit; \"up to 2\", that edits are faster but queries slower.";

pub fn write(out: &mut impl Write, report: &Report) -> io::Result<()> {
    for (scene, results) in report.by_scene() {
        writeln!(out, "{scene}, {}D, medians of {} rounds", report.dimensions, scene.rounds)?;
        if scene.sampled_from.is_some() {
            writeln!(out, "The sample is evenly spaced through the file; --boxes sets its size.")?;
        }
        let heads = SCENE_HEADS.map(|line| line.map(String::from).to_vec());
        table(out, heads.into_iter().chain(results.iter().map(result_line)).collect())?;
        writeln!(out)?;
    }

    writeln!(out, "Verdict: when does upkeep pay for itself?\n{HOW_TO_READ}\n")?;
    table(out, verdict_lines(report, "with box queries", |verdict| verdict.query))?;
    writeln!(out)?;
    table(out, verdict_lines(report, "with rays", |verdict| verdict.ray))?;

    writeln!(out, "\nReinsertions that bring a Bullet-style row within 2x of the AVL height")?;
    let head = ["leaf picked by", "boxes", "AVL height", "reinsertions"].map(String::from).to_vec();
    table(out, [head].into_iter().chain(report.repairs.iter().map(repair_line)).collect())
}

fn result_line(result: &Measured) -> Vec<String> {
    let Measured { tree, shape, work, nanoseconds, .. } = result;
    let figures = [
        shape.height as f64,
        shape.relative_height(),
        shape.worst_imbalance as f64,
        shape.area_cost,
        work.deepest_stack as f64,
        work.nodes_per_query,
        work.nodes_per_ray,
        nanoseconds.insert.median,
        nanoseconds.moved.median,
        nanoseconds.query.median,
        nanoseconds.ray.median,
    ];
    [tree.to_string()].into_iter().chain(figures.map(|value| Figure(value).to_string())).collect()
}

/// A line for each tree that has upkeep, and a column for each scene.
fn verdict_lines(report: &Report, title: &str, payoff: fn(Verdict) -> Payoff) -> Vec<Vec<String>> {
    let mut lines = vec![vec![title.to_owned()]];
    for (scene, results) in report.by_scene() {
        lines[0].push(scene.name.clone());
        let judged = results.iter().filter_map(|result| Some((result.tree, result.verdict?)));
        for ((tree, verdict), line) in judged.zip(1..) {
            if line == lines.len() {
                lines.push(vec![tree.to_string()]);
            }
            lines[line].push(payoff(verdict).to_string());
        }
    }
    lines
}

fn repair_line(repair: &Repair) -> Vec<String> {
    let count = |count: usize| Figure(count as f64).to_string();
    let reinsertions = match repair.reinsertions {
        Some(needed) => Figure(needed as f64).to_string(),
        None => {
            format!(
                "not reached in {} (height {})",
                Figure(repair.cap as f64),
                count(repair.height)
            )
        }
    };
    vec![repair.pick.to_owned(), count(repair.boxes), count(repair.avl_height), reinsertions]
}

/// Aligns the first column to the left and the others to the right.
fn table(out: &mut impl Write, lines: Vec<Vec<String>>) -> io::Result<()> {
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max();
    for line in &lines {
        for (column, cell) in line.iter().enumerate() {
            let width = width(column).unwrap_or(0);
            match column {
                0 => write!(out, "{cell:<width$}")?,
                _ => write!(out, "  {cell:>width$}")?,
            }
        }
        writeln!(out)?;
    }
    Ok(())
}
