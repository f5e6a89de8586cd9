//! Checks and times planetree's `World` against rapier, Box3D and Box2D, on one thread.

mod box2d;
mod box3d;
mod contender;
mod ours;
mod race;
mod rapier;
mod report;
mod scene;

use anyhow::{Result, ensure};
use clap::Parser;

use race::Query;
use report::Row;
use scene::{Dimension, Ground, HEAP, Motion, Scene};

const DIMENSIONS: [(&str, Dimension); 2] = [("3d", Dimension::Three), ("2d", Dimension::Two)];
const GROUNDS: [(&str, Ground); 2] = [("half-space", Ground::Flat), ("mesh", Ground::Hills)];
const SIZES: [(&str, usize); 2] = [("1k", HEAP), ("100k", 100 * HEAP)];
const MOTIONS: [(&str, Motion); 2] =
    [("tumbling", Motion::Tumbling), ("settling", Motion::Settling)];
const QUERIES: [(&str, Query); 2] = [("ray", Query::Ray), ("shape-cast", Query::Shape)];

/// Times planetree's World against rapier, Box3D and Box2D.
#[derive(Parser)]
struct Options {
    /// Run only the cells that have all these words: 3d, 2d; half-space, mesh; 1k, 100k; tumbling,
    /// settling, ray, shape-cast. With none, docs/world-performance.md is rewritten.
    words: Vec<String>,
    /// Timed rounds in a cell, instead of 7 for 1,000 shapes and 3 for 100,000.
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: Option<u16>,
    /// Leave the peers out, for profiling.
    #[arg(long)]
    alone: bool,
}

impl Options {
    fn wants(&self, stage: [&str; 3], task: &str) -> bool {
        self.words.iter().all(|word| word == task || stage.contains(&word.as_str()))
    }
}

fn main() -> Result<()> {
    let options = Options::parse();
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
    let mut rows = Vec::new();
    for dimension in DIMENSIONS {
        for ground in GROUNDS {
            for size in SIZES {
                let stage = [dimension.0, ground.0, size.0];
                run_stage(&options, stage, (dimension.1, ground.1, size.1), &mut rows)?;
            }
        }
    }
    ensure!(!rows.is_empty(), "no cell has all of the words {:?}", options.words);
    if options.words.is_empty() && !options.alone {
        report::publish(&rows)?;
    }
    Ok(())
}

fn run_stage(
    options: &Options,
    stage: [&'static str; 3],
    (dimension, ground, count): (Dimension, Ground, usize),
    rows: &mut Vec<Row>,
) -> Result<()> {
    // A long warm-up lets recycled manifolds age. A large scene would take too long over it.
    let (warm_up, frames_in_a_round, rounds) = if count == HEAP { (20, 4, 7) } else { (2, 1, 3) };
    let rounds = options.rounds.unwrap_or(rounds).into();
    let mut note = |task, timings| {
        let row = Row { stage, task, timings };
        println!("{row}");
        rows.push(row);
    };
    for (name, motion) in MOTIONS {
        let wanted = |&(task, _): &_| motion == Motion::Settling && options.wants(stage, task);
        let queries: Vec<(&str, Query)> = QUERIES.into_iter().filter(wanted).collect();
        if queries.is_empty() && !options.wants(stage, name) {
            continue;
        }
        let timed = if options.wants(stage, name) { rounds * frames_in_a_round } else { 1 };
        let scene = Scene::new(dimension, ground, motion, count, warm_up + timed);
        let mut entrants = race::line_up(&scene, !options.alone)?;
        let timings = race::frames(&scene, &mut entrants, warm_up, frames_in_a_round)?;
        if options.wants(stage, name) {
            note(name, timings);
        }
        // Recycling makes no difference to a query.
        entrants.retain(|entrant| !entrant.recycles);
        for (name, query) in queries {
            note(name, race::casts(&scene, &entrants, query, rounds)?);
        }
    }
    Ok(())
}
