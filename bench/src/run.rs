//! Races planetree against the peers, cell by cell.

use anyhow::Result;
use harness::cell::Cell;
use harness::contender::Contender;
use harness::race::{Race, Rules};
use harness::report::tables::progress;
use harness::results::CellResult;
use planetree::glam::{DVec2, DVec3};

use crate::ours;

/// How cells are run.
#[derive(Clone, Copy, clap::Args)]
pub struct Runner {
    /// Run planetree only, and so check no answers (for a profiler)
    #[arg(long, requires = "filter")]
    alone: bool,
    /// Timed rounds in each cell [default: 5, or 3 at a million boxes]
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    rounds: Option<u64>,
    /// Print the time of every way of using every peer
    #[arg(long, short)]
    verbose: bool,
}

impl Runner {
    /// Prints each result to standard error as it comes.
    pub fn run(self, cells: &[Cell]) -> Result<Vec<CellResult>> {
        let mut results = Vec::new();
        for on_one_stage in cells.chunk_by(|a, b| a.stage == b.stage) {
            results.extend(match on_one_stage[0].stage.dimension {
                2 => self.race(on_one_stage, ours::contenders::<DVec2, 2>(), peers::in_2d()),
                _ => self.race(on_one_stage, ours::contenders::<DVec3, 3>(), peers::in_3d()),
            }?);
        }
        Ok(results)
    }

    fn race<const D: usize>(
        self,
        cells: &[Cell],
        mut contenders: Vec<Contender<D>>,
        peers: Vec<Contender<D>>,
    ) -> Result<Vec<CellResult>> {
        if !self.alone {
            contenders.extend(peers);
        }
        let rules = Rules { rounds: self.rounds, ..Rules::default() };
        let mut race = Race::new(&cells[0].stage, &contenders, rules);
        let run = |cell| {
            let result = race.run(cell)?;
            eprintln!("{}", progress(&result, self.verbose));
            Ok(result)
        };
        cells.iter().map(run).collect()
    }
}
