//! What a run measured.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::cell::{Cell, Query, Task};
use crate::contender::Role;
use crate::stats::geometric_mean;

/// Why a contender has no time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Failure {
    /// Its setup, or one round, took too long.
    TimedOut,
    /// Its process ended.
    Crashed,
    /// Its answer was not the one that most libraries gave.
    Wrong,
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(match self {
            Self::TimedOut => "timed out",
            Self::Crashed => "crashed",
            Self::Wrong => "wrong answer",
        })
    }
}

/// One contender in one cell.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    /// Its part.
    pub role: Role,
    /// The library's name.
    pub library: String,
    /// How it was used.
    pub way: String,
    /// The median of its rounds.
    pub seconds: Result<f64, Failure>,
}

/// Every contender in one cell.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CellResult {
    /// The cell's name, which is also the filter that runs it.
    pub name: String,
    /// 2 or 3.
    pub dimension: usize,
    /// The number of boxes.
    pub size: usize,
    /// What was timed.
    pub task: Task,
    /// Those that entered.
    pub entries: Vec<Entry>,
}

impl CellResult {
    /// Files `entries` under `cell`.
    pub fn new(cell: &Cell, entries: Vec<Entry>) -> Self {
        let (dimension, size) = (cell.stage.dimension, cell.stage.size);
        Self { name: cell.to_string(), dimension, size, task: cell.task, entries }
    }

    /// The fastest of the chosen entries; one that failed only if they all did.
    pub fn fastest(&self, chosen: impl Fn(&Entry) -> bool) -> Option<&Entry> {
        let time = |entry: &Entry| entry.seconds.unwrap_or(f64::INFINITY);
        self.entries.iter().filter(|it| chosen(it)).min_by(|a, b| time(a).total_cmp(&time(b)))
    }

    /// The fastest entry in `role`.
    pub fn best(&self, role: Role) -> Option<&Entry> {
        self.fastest(|entry| entry.role == role)
    }

    /// The time of [`Self::best`].
    pub fn seconds(&self, role: Role) -> Option<f64> {
        self.best(role)?.seconds.ok()
    }

    /// planetree's speed over that of the fastest peer.
    pub fn ratio(&self) -> Option<f64> {
        Some(self.seconds(Role::Peer)? / self.seconds(Role::Ours)?)
    }
}

/// The tasks that share a target.
#[derive(Clone, Copy, PartialEq)]
pub struct Operation {
    /// Its heading.
    pub name: &'static str,
    /// The geometric mean that planetree aims for.
    pub target: f64,
}

impl Operation {
    const FRAME: Self = Self { name: "frame", target: 4.0 };
    const MOVE: Self = Self { name: "one move", target: 5.0 };
    const BOX: Self = Self { name: "box query", target: 4.0 };
    const RAY: Self = Self { name: "ray", target: 3.0 };
    const PAIRS: Self = Self { name: "all pairs", target: 3.0 };
    const NEAREST: Self = Self { name: "nearest, k nearest", target: 2.0 };
    const EDIT: Self = Self { name: "insert, remove", target: 2.0 };
    const BUILD: Self = Self { name: "bulk build", target: 2.0 };

    /// In the order of the tables.
    pub const ALL: [Self; 8] = [
        Self::FRAME,
        Self::MOVE,
        Self::BOX,
        Self::RAY,
        Self::PAIRS,
        Self::NEAREST,
        Self::EDIT,
        Self::BUILD,
    ];

    fn of(task: Task) -> Self {
        match task {
            Task::Frame(..) => Self::FRAME,
            Task::Move(_) => Self::MOVE,
            Task::Query(Query::Box, _) => Self::BOX,
            Task::Query(Query::ShortRay | Query::LongRay, _) => Self::RAY,
            Task::Query(Query::Pairs, _) => Self::PAIRS,
            Task::Query(Query::Nearest | Query::KNearest, _) => Self::NEAREST,
            Task::Insert | Task::Remove => Self::EDIT,
            Task::Build => Self::BUILD,
        }
    }

    /// Its cells in one dimension.
    pub fn cells(self, results: &[CellResult], dimension: usize) -> Vec<&CellResult> {
        let belongs =
            |cell: &&CellResult| cell.dimension == dimension && Self::of(cell.task) == self;
        results.iter().filter(belongs).collect()
    }

    /// The geometric mean of its ratios.
    pub fn mean(self, results: &[CellResult], dimension: usize) -> Option<f64> {
        geometric_mean(self.cells(results, dimension).into_iter().filter_map(CellResult::ratio))
    }

    /// Its least ratio.
    pub fn worst(self, results: &[CellResult], dimension: usize) -> Option<f64> {
        self.cells(results, dimension).into_iter().filter_map(CellResult::ratio).reduce(f64::min)
    }
}
