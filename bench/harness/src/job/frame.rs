//! Frames of a broad phase.

use std::rc::Rc;

use super::{Job, Sample, converted};
use crate::answer::Answer;
use crate::cell::Task;
use crate::contender::{Opening, Tracker};
use crate::motion::Animation;
use crate::scene::World;
use crate::stats::seconds;

const MOVES_PER_ROUND: usize = 40_000;
const MOST_FRAMES_PER_ROUND: usize = 32;

pub(crate) struct FrameJob<const D: usize, T, New> {
    worlds: Rc<[World<D>]>,
    new: New,
    running: Vec<(T, Animation<D>)>,
    frames_per_round: usize,
}

impl<const D: usize, T, New> FrameJob<D, T, New> {
    pub fn new(worlds: Rc<[World<D>]>, new: New) -> Self {
        Self { worlds, new, running: Vec::new(), frames_per_round: 0 }
    }
}

impl<const D: usize, T: Tracker<D>, New: Fn(&Opening<D>) -> T> Job for FrameJob<D, T, New> {
    fn prepare(&mut self, task: Task, last_round: u64) {
        let Task::Frame(percent, speed) = task else { unreachable!("trackers only run frames") };
        let movers = (self.worlds[0].boxes.len() * percent).div_ceil(100);
        self.frames_per_round =
            (MOVES_PER_ROUND / (movers * self.worlds.len())).clamp(1, MOST_FRAMES_PER_ROUND);
        let frames = self.frames_per_round * (last_round as usize + 1);
        let open = |(world, seed): (&World<D>, u64)| {
            let animation = Animation::new(world, movers, speed, !seed).streaming();
            let will_move = &animation.will_move(frames);
            ((self.new)(&Opening { boxes: &world.boxes, will_move, speed }), animation)
        };
        self.running = self.worlds.iter().zip(0..).map(open).collect();
    }

    fn round(&mut self, _: Task, _: u64) -> Sample {
        let frames = self.frames_per_round * self.running.len();
        let mut changes = Vec::with_capacity(frames);
        let mut total = 0.0;
        for (tracker, animation) in &mut self.running {
            let script: Vec<_> =
                (0..self.frames_per_round).map(|_| converted(animation.next_frame())).collect();
            total += seconds(|| changes.extend(script.iter().map(|moves| tracker.frame(moves))));
        }
        let digests = changes.iter().flat_map(|frame| [frame.began, frame.ended]).collect();
        Sample { seconds: total / frames as f64, answer: Answer::Ids(digests) }
    }
}
