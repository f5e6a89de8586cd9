//! The full run, which rewrites the generated parts of `docs/`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use clap::ValueEnum;
use harness::cell::Stage;
use harness::plan;
use harness::report::chart;
use harness::report::markdown::replace_region;
use harness::report::tables::{self, DIMENSIONS};
use harness::results::{CellResult, Operation};

use crate::builds;
use crate::extras::Extra;
use crate::run::Runner;

const PAGE: &str = "performance.md";

fn doc(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs").join(name)
}

fn write(name: &str, text: &str) -> Result<()> {
    fs::write(doc(name), text).with_context(|| format!("cannot write docs/{name}"))
}

/// The page as it is on disk now, with these regions replaced.
fn page_with(regions: &[(String, String)]) -> Result<String> {
    let page = fs::read_to_string(doc(PAGE)).with_context(|| format!("cannot read docs/{PAGE}"))?;
    let replace = |page: String, (name, text): &(String, String)| replace_region(&page, name, text);
    regions.iter().try_fold(page, replace).with_context(|| format!("in docs/{PAGE}"))
}

fn first_line_of(program: &str, arguments: &[&str]) -> String {
    let output = Command::new(program).args(arguments).output();
    let text = output.map(|it| String::from_utf8_lossy(&it.stdout).into_owned());
    text.unwrap_or_default().lines().next().unwrap_or("(unknown)").to_owned()
}

fn machine(files: &[Stage]) -> String {
    let cpu_info = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let field = |name: &str| {
        let line = cpu_info.lines().find(|line| line.starts_with(name));
        line.and_then(|line| line.split_once(':')).map_or("", |(_, value)| value.trim())
    };
    let flags: Vec<_> = field("flags").split(' ').collect();
    let vectors = [("avx512f", "AVX-512"), ("avx2", "AVX2, no AVX-512")];
    let vectors = vectors.iter().find(|it| flags.contains(&it.0)).map_or("no AVX2", |it| it.1);
    let names: Vec<_> = files.iter().map(|stage| stage.scene.name()).collect();
    format!(
        "Measured on {} ({} cores, {vectors}) with {}, {} and Bullet {}. Scene files: {}.",
        field("model name"),
        std::thread::available_parallelism().map_or(1, usize::from),
        first_line_of("rustc", &["--version"]),
        first_line_of("cc", &["--version"]),
        first_line_of("pkg-config", &["--modversion", "bullet"]),
        if names.is_empty() { "none".to_owned() } else { names.join(", ") },
    )
}

fn every_cell(results: &[CellResult]) -> String {
    let mut page = format!(
        "# Every cell of the benchmark\n\n\
         The benchmark writes this page. [{PAGE}]({PAGE}) has the method and the machine.\n\n\
         A time is for one query, edit or frame, or for each box in a bulk build or a search for \
         all pairs.\nEach library is shown in its fastest way. Brute force and the grid are \
         limits: they do not count as peers.\n"
    );
    for operation in Operation::ALL {
        for dimension in DIMENSIONS {
            let table = tables::by_library(&operation.cells(results, dimension));
            page += &format!("\n## {dimension}D: {}\n\n{table}", operation.name);
        }
    }
    page
}

/// Measures everything, and returns the cells of the main tables.
pub fn everything(runner: Runner, files: &[Stage]) -> Result<Vec<CellResult>> {
    // What can fail for a dull reason comes before the minutes of timing.
    let mut regions = vec![("machine".to_owned(), machine(files))];
    page_with(&regions)?;
    builds::OTHERS.iter().try_for_each(builds::Build::compile)?;

    let results = runner.run(&plan::full(files))?;
    let inserted = runner.run(&plan::after_insertion())?;
    let others = builds::OTHERS.iter().map(builds::Build::run_quick).collect::<Result<Vec<_>>>()?;
    let tables = [
        ("summary", tables::summary(&results)),
        ("losses", tables::losses(&results)),
        ("failures", tables::failures(&results)),
        ("inserted", tables::against(&inserted, &["parry", "obvhs"])),
        ("builds", builds::comparison(&results, &others)),
    ];
    regions.extend(tables.map(|(name, table)| (name.to_owned(), table)));
    // Last, because they start threads, and races fork.
    for extra in Extra::value_variants() {
        let table = extra.measure()?;
        eprintln!("\n{table}");
        regions.push((extra.name(), table));
    }

    write(PAGE, &page_with(&regions)?)?;
    write("performance-cells.md", &every_cell(&results))?;
    write("performance.svg", &chart::svg(&results)?)?;
    Ok(results)
}
