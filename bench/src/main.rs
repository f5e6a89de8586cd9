//! Times planetree against its peers. See `README.md`.

mod builds;
mod extras;
mod files;
mod ours;
mod publish;
mod run;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Parser;
use harness::contender::Role;
use harness::plan;
use harness::report::tables;

/// Times planetree against its peers.
///
/// With no filter, `--quick` or `--extra`, it measures everything and rewrites docs/performance.md.
#[derive(Parser)]
struct Arguments {
    /// Run the cells that have all these words in their name; commas mean "or": 3d box,ray 10k
    filter: Vec<String>,
    /// Run every operation on the small sizes
    #[arg(long, conflicts_with = "filter")]
    quick: bool,
    /// Run only these measurements of planetree alone
    #[arg(long, value_delimiter = ',', conflicts_with_all = ["filter", "quick", "json", "files"])]
    extra: Vec<extras::Extra>,
    /// Add box lists or meshes as scenes
    #[arg(long, value_name = "PATH", num_args = 1..)]
    files: Vec<PathBuf>,
    /// Print every time as JSON instead of the summary
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    runner: run::Runner,
}

fn main() -> Result<()> {
    let Arguments { filter, quick, extra, files, json, runner } = Arguments::parse();
    harness::heap::keep_freed_memory();
    // planetree gets this thread and no other, unless a measurement makes a pool for it.
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    if !extra.is_empty() {
        return extra.iter().try_for_each(|it| it.measure().map(|table| println!("{table}")));
    }
    let files = files.iter().map(|path| files::read(path)).collect::<Result<Vec<_>>>()?;
    let results = if quick {
        runner.run(&plan::quick(&files))?
    } else if filter.is_empty() {
        publish::everything(runner, &files)?
    } else {
        runner.run(&plan::filtered(&files, &filter)?)?
    };
    if json {
        println!("{}", serde_json::to_string(&results)?);
    } else if results.len() > 1 && results.iter().any(|cell| cell.ratio().is_some()) {
        println!("\n{}\n{}", tables::summary(&results), tables::losses(&results));
    }
    let failed = results.iter().filter(|cell| cell.seconds(Role::Ours).is_none()).count();
    ensure!(failed == 0, "planetree crashed, timed out or was wrong in {failed} cells");
    Ok(())
}
