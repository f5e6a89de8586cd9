//! The printed lines, and the tables of docs/world-performance.md.

use std::{fmt, fs};

use anyhow::Result;
use harness::report::markdown::{ABSENT, duration, ratio, replace_region, table};
use harness::stats::geometric_mean;

use crate::race::{OURS, Timing};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/world-performance.md");

pub struct Row {
    /// The dimension, the ground and the size.
    pub stage: [&'static str; 3],
    pub task: &'static str,
    pub timings: Vec<Timing>,
}

/// Whether planetree recycles, and whether the peers may.
type Terms = (bool, bool);

const EXACT: Terms = (false, false);
const RECYCLING: Terms = (true, true);
const DEFAULTS: Terms = (false, true);

impl Row {
    fn name(&self) -> String {
        format!("{} {}", self.stage.join(" "), self.task)
    }

    fn least_time(&self, counts: impl Fn(&Timing) -> bool) -> Option<f64> {
        self.timings.iter().filter(|it| counts(it)).map(|it| it.seconds).reduce(f64::min)
    }

    /// The fastest peer's time over planetree's.
    fn ratio(&self, (ours_recycles, peers_may): Terms) -> Option<f64> {
        let ours = self.least_time(|it| it.name == OURS && it.recycles == ours_recycles)?;
        Some(self.least_time(|it| it.name != OURS && (peers_may || !it.recycles))? / ours)
    }

    /// The name, the time of each library, and some ratios.
    fn cells(&self, recycles: bool, libraries: &[&str], ratios: &[Terms]) -> Vec<String> {
        let time_of = |library: &&str| {
            let time =
                self.least_time(|it| it.name.starts_with(library) && it.recycles == recycles);
            time.map_or(ABSENT.into(), duration)
        };
        let ratios = ratios.iter().map(|&terms| ratio(self.ratio(terms)));
        [self.name()].into_iter().chain(libraries.iter().map(time_of)).chain(ratios).collect()
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [exact, recycling, defaults] =
            [EXACT, RECYCLING, DEFAULTS].map(|it| ratio(self.ratio(it)));
        write!(f, "{}: exact {exact}, recycling {recycling}, defaults {defaults}", self.name())?;
        self.timings.iter().try_for_each(|it| {
            let name = format!("{}{}", it.name, if it.recycles { ", recycling" } else { "" });
            write!(
                f,
                "\n  {name:21}{:>8} {:6.1}% agree",
                duration(it.seconds),
                100.0 * it.agreement
            )
        })
    }
}

pub fn publish(rows: &[Row]) -> Result<()> {
    let exact = rows.iter().map(|row| row.cells(false, &[OURS, "rapier", "Box"], &[EXACT]));
    let frames = rows.iter().filter(|row| row.ratio(RECYCLING).is_some());
    let recycled = frames.map(|row| row.cells(true, &[OURS, "Box"], &[RECYCLING, DEFAULTS]));
    let regions = [
        ("summary", summary(rows)),
        ("exact", table(&["Cell", OURS, "rapier", "Box3D, Box2D", "Ratio"], exact)),
        ("recycling", table(&["Cell", OURS, "Box3D, Box2D", "Ratio", "At defaults"], recycled)),
    ];
    let mut page = fs::read_to_string(PAGE)?;
    for (name, content) in regions {
        page = replace_region(&page, name, &content)?;
    }
    Ok(fs::write(PAGE, page)?)
}

fn summary(rows: &[Row]) -> String {
    let line = |(label, tasks, terms): (&str, &[&str], Terms)| {
        let mut cells = vec![label.to_owned()];
        for dimension in ["3d", "2d"] {
            let chosen =
                rows.iter().filter(|it| it.stage[0] == dimension && tasks.contains(&it.task));
            let ratios: Vec<_> = chosen.filter_map(|row| row.ratio(terms)).collect();
            let worst = ratios.iter().copied().reduce(f64::min);
            cells.extend([ratio(geometric_mean(ratios)), ratio(worst)]);
        }
        cells
    };
    let frames = &["tumbling", "settling"][..];
    let lines = [
        ("Frame, each at its defaults", frames, DEFAULTS),
        ("Frame, recycling off in all", frames, EXACT),
        ("Frame, recycling on in all", frames, RECYCLING),
        ("Ray", &["ray"], EXACT),
        ("Shape cast", &["shape-cast"], EXACT),
    ];
    table(&["", "3D mean", "3D worst", "2D mean", "2D worst"], lines.map(line))
}
