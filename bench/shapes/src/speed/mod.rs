//! Times each cell for planetree and each peer in turn, in one process.

mod box2d;
mod box3d;
mod cell;
mod ours;
mod parry;
mod tables;

use anyhow::{Result, ensure};
use harness::report::markdown::{duration, ratio};
use harness::stats::{median, seconds};
use planetree::glam::{DVec2, DVec3};

use crate::reference::Space;
use cell::{CASES, Cell};

/// A cell's result, in seconds a query.
struct Timing {
    cell: Cell,
    ours: f64,
    /// The fastest peer.
    peer: Option<(&'static str, f64)>,
}

impl Timing {
    fn ratio(&self) -> Option<f64> {
        self.peer.map(|(_, time)| time / self.ours)
    }
}

pub fn run(words: &[String], rounds: u32, alone: bool) -> Result<String> {
    let mut timings = Vec::new();
    for cell in [Cell::all::<DVec3>(), Cell::all::<DVec2>()].concat() {
        let name = cell.to_string();
        let has =
            |word: &str| name.split(' ').any(|it| it == word || it.split('-').any(|it| it == word));
        if !words.iter().all(|word| word.split(',').any(has)) {
            continue;
        }
        let timing = match cell.dimension {
            2 => time::<DVec2>(cell, rounds, alone),
            _ => time::<DVec3>(cell, rounds, alone),
        };
        let (peer, time) = timing.peer.map_or(("", String::new()), |it| (it.0, duration(it.1)));
        eprintln!(
            "{cell:44} {:>8} {peer:>6} {time:>8} {:>6}",
            duration(timing.ours),
            ratio(timing.ratio())
        );
        timings.push(timing);
    }
    ensure!(!timings.is_empty(), "no cell has the words `{}`", words.join(" "));
    Ok(tables::report(&timings))
}

fn time<V: Space>(cell: Cell, rounds: u32, alone: bool) -> Timing {
    let inputs = cell.inputs::<V>();
    let mut jobs = vec![("planetree", ours::job::<V>(cell.query, &inputs))];
    if !alone {
        jobs.extend(match V::DIM {
            2 => [
                ("parry", parry::job_2d(cell.query, &inputs)),
                ("Box2D", box2d::job(&cell, &inputs)),
            ],
            _ => [
                ("parry", parry::job_3d(cell.query, &inputs)),
                ("Box3D", box3d::job(&cell, &inputs)),
            ],
        });
    }
    let mut jobs: Vec<_> =
        jobs.into_iter().filter_map(|(name, job)| Some((name, job?, Vec::new()))).collect();

    // The warm-up also shows whether a peer does the same work. One that mostly fails is left out.
    let hits = (jobs[0].1)();
    jobs.retain_mut(|(name, job, _)| {
        let found = job();
        if found.abs_diff(hits) > CASES / 20 {
            eprintln!("{cell}: {name} has {found} hits, and planetree {hits}");
        }
        found.abs_diff(hits) <= CASES / 2
    });
    for _ in 0..rounds {
        for (_, job, times) in &mut jobs {
            times.push(seconds(|| _ = job()) / CASES as f64);
        }
    }
    let mut times = jobs.into_iter().filter_map(|(name, _, times)| Some((name, median(times)?)));
    let (_, ours) = times.next().expect("planetree runs every cell");
    Timing { cell, ours, peer: times.min_by(|a, b| a.1.total_cmp(&b.1)) }
}
