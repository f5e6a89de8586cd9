//! Runs the contenders of a cell in turn, round after round, and checks their answers.

use std::collections::HashMap;
use std::io;
use std::rc::Rc;
use std::time::Duration;

use crate::answer::consensus;
use crate::cell::{Cell, Stage, State, Task};
use crate::contender::{Contender, Role};
use crate::job::Sample;
use crate::results::{CellResult, Entry, Failure};
use crate::scene::World;
use crate::stats::median;
use crate::worker::{Order, Worker};

/// From this size on rounds are long, so there are fewer.
const LARGE: usize = 500_000;
/// A contender this many times slower than the fastest peer runs no more rounds of the cell.
const HOPELESS: f64 = 2.0;

/// How thoroughly cells are measured.
#[derive(Clone, Copy)]
pub struct Rules {
    /// Timed rounds in a cell; `None` leaves it to the cell's size.
    pub rounds: Option<u64>,
    /// For a peer's setup, and for each of its rounds. planetree gets no excuse, but more time.
    pub time_limit: Duration,
}

impl Default for Rules {
    fn default() -> Self {
        Self { rounds: None, time_limit: Duration::from_secs(10) }
    }
}

/// One contender's part in the cell being run.
struct Lane<'a, const D: usize> {
    contender: &'a Contender<D>,
    worker: Option<Worker>,
    times: Vec<f64>,
    failure: Option<Failure>,
    running: bool,
}

impl<const D: usize> Lane<'_, D> {
    fn fail(&mut self, failure: Failure) {
        (self.failure, self.running) = (Some(failure), false);
    }

    fn collect(&mut self, limit: Duration) -> Option<Sample> {
        let limit = if self.contender.label.role == Role::Ours { 10 * limit } else { limit };
        let reply = self.worker.as_mut()?.reply(limit);
        reply.unwrap_or_else(|failure| {
            self.worker = None;
            self.fail(failure);
            None
        })
    }

    /// Names the work of a setup. All the ways of using one library insert alike.
    fn setup_name(&self, task: Task) -> (&'static str, &'static str, bool) {
        let label = self.contender.label;
        let way = if task.state() == State::Built { label.way } else { "" };
        (label.library, way, matches!(task, Task::Frame(..)))
    }
}

/// The contenders on one stage. Their trees are kept from cell to cell.
pub struct Race<'a, const D: usize> {
    rules: Rules,
    worlds: Rc<[World<D>]>,
    lanes: Vec<Lane<'a, D>>,
    failed_setups: HashMap<(&'static str, &'static str, bool), Failure>,
}

impl<'a, const D: usize> Race<'a, D> {
    /// List planetree first: a tied vote on the answer goes against the first.
    pub fn new(stage: &Stage, contenders: &'a [Contender<D>], rules: Rules) -> Self {
        let lane = |contender| Lane {
            contender,
            worker: None,
            times: Vec::new(),
            failure: None,
            running: false,
        };
        Self {
            rules,
            worlds: stage.scene.worlds(stage.size).into(),
            lanes: contenders.iter().map(lane).collect(),
            failed_setups: HashMap::new(),
        }
    }

    /// Measures a cell of this stage. It fails only if a process cannot be started.
    pub fn run(&mut self, cell: &Cell) -> io::Result<CellResult> {
        let (task, large) = (cell.task, cell.stage.size >= LARGE);
        let last_round = self.rules.rounds.unwrap_or(match task {
            Task::Insert if large => 1,
            _ if large => 3,
            _ => 5,
        });
        self.line_up(cell)?;
        self.order_all(Order::Prepare { task, last_round }, false);
        self.remember_failed_setups(task);
        let needs_warm_up = !large || matches!(task, Task::Move(_) | Task::Frame(..));
        for round in u64::from(!needs_warm_up)..=last_round {
            let samples = self.order_all(Order::Round { task, round }, round > 0);
            self.judge(&samples, round > 0);
            match round {
                0 => {}
                // One short round can be disturbed; two seldom are.
                1 if !large => self.retire_slower_than(2.0 * HOPELESS),
                _ => self.retire_slower_than(HOPELESS),
            }
        }
        if task.is_setup() {
            self.remember_failed_setups(task);
        }
        Ok(CellResult::new(cell, self.lanes.iter().filter_map(entry).collect()))
    }

    fn line_up(&mut self, cell: &Cell) -> io::Result<()> {
        for lane in &mut self.lanes {
            (lane.failure, lane.running) = (None, (lane.contender.enters)(cell));
            lane.times.clear();
            if !lane.running {
                continue;
            }
            if let Some(&failure) = self.failed_setups.get(&lane.setup_name(cell.task)) {
                lane.fail(failure);
            } else if lane.worker.is_none() {
                lane.worker = Some(Worker::spawn(|| (lane.contender.start)(self.worlds.clone()))?);
            }
        }
        Ok(())
    }

    /// Timed work has the machine to itself. The rest is done two at a time.
    fn order_all(&mut self, order: Order, timed: bool) -> Vec<(usize, Sample)> {
        let lead =
            usize::from(!timed && std::thread::available_parallelism().is_ok_and(|n| n.get() > 1));
        let running: Vec<_> = (0..self.lanes.len()).filter(|&at| self.lanes[at].running).collect();
        let mut samples = Vec::new();
        for step in 0..running.len() + lead {
            if let Some(worker) = running.get(step).and_then(|&at| self.lanes[at].worker.as_mut()) {
                worker.order(order);
            }
            if let Some(at) = step.checked_sub(lead).map(|earlier| running[earlier]) {
                samples.extend(self.lanes[at].collect(self.rules.time_limit).map(|it| (at, it)));
            }
        }
        samples
    }

    fn judge(&mut self, samples: &[(usize, Sample)], timed: bool) {
        let library = |at: usize| self.lanes[at].contender.label.library;
        let answers: Vec<_> = samples.iter().map(|(at, it)| (library(*at), &it.answer)).collect();
        let Some(right) = consensus(&answers) else { return };
        for (at, sample) in samples {
            if !sample.answer.agrees_with(right) {
                self.lanes[*at].fail(Failure::Wrong);
            } else if timed {
                self.lanes[*at].times.push(sample.seconds);
            }
        }
    }

    fn retire_slower_than(&mut self, factor: f64) {
        let best = |lane: &Lane<D>| lane.times.iter().copied().fold(f64::INFINITY, f64::min);
        let is_peer = |lane: &&Lane<D>| lane.running && lane.contender.label.role == Role::Peer;
        let to_beat = self.lanes.iter().filter(is_peer).map(best).fold(f64::INFINITY, f64::min);
        for lane in self.lanes.iter_mut().filter(|lane| lane.contender.label.role != Role::Ours) {
            lane.running &= best(lane) <= factor * to_beat;
        }
    }

    fn remember_failed_setups(&mut self, task: Task) {
        for lane in &self.lanes {
            if let Some(failure @ (Failure::TimedOut | Failure::Crashed)) = lane.failure {
                self.failed_setups.insert(lane.setup_name(task), failure);
            }
        }
    }
}

fn entry<const D: usize>(lane: &Lane<D>) -> Option<Entry> {
    let label = lane.contender.label;
    let seconds = match lane.failure {
        Some(failure) => Err(failure),
        None => Ok(median(lane.times.clone())?),
    };
    Some(Entry { role: label.role, library: label.library.into(), way: label.way.into(), seconds })
}
