//! The timed loops. They are compiled once for each library, so that its calls are inlined.

mod frame;
mod queries;
mod tree;

use serde::{Deserialize, Serialize};

pub(crate) use frame::FrameJob;
pub(crate) use tree::TreeJob;

use crate::answer::Answer;
use crate::cell::Task;
use crate::geometry::Bounds;
use crate::motion::Move;

/// The result of one round.
#[derive(Serialize, Deserialize)]
pub(crate) struct Sample {
    /// For one query, edit or frame; for one box in a bulk build or a search for all pairs.
    pub seconds: f64,
    pub answer: Answer,
}

/// One contender on one stage.
pub(crate) trait Job {
    /// Does whatever setup is still missing before rounds `0..=last_round` of `task`.
    fn prepare(&mut self, task: Task, last_round: u64);

    /// Round 0 is the warm-up. Every contender gets the same inputs in the same round.
    fn round(&mut self, task: Task, round: u64) -> Sample;
}

fn converted<const D: usize, B: From<Bounds<D>>>(moves: Vec<Move<Bounds<D>>>) -> Vec<Move<B>> {
    moves.into_iter().map(|(id, bounds)| (id, bounds.into())).collect()
}
