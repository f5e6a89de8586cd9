//! Building and editing an index.

use std::rc::Rc;

use fastrand::Rng;

use super::{Job, Sample, converted};
use crate::answer::Answer;
use crate::cell::{State, Task};
use crate::contender::Index;
use crate::motion::{Animation, MOST_EDITS, Move};
use crate::scene::{Habit, World};
use crate::stats::seconds;

const MOVES_PER_ROUND: usize = 20_000;

/// An index, and the world that it holds.
pub(super) struct Subject<const D: usize, I: Index<D>> {
    pub index: I,
    pub world: World<D>,
    /// The world's boxes in the index's own type.
    pub boxes: Vec<I::Aabb>,
    pub diagonal: f32,
}

impl<const D: usize, I: Index<D>> Subject<D, I> {
    fn new(index: I, world: &World<D>) -> Self {
        let boxes = world.boxes.iter().map(|&bounds| bounds.into()).collect();
        Self { index, world: world.clone(), boxes, diagonal: world.diagonal() }
    }

    fn insert_all(&mut self) {
        for (id, &aabb) in (0..).zip(&self.boxes) {
            self.index.insert(id, aabb);
        }
    }

    fn edit(&mut self) {
        for (id, bounds) in self.world.edits() {
            if matches!(self.world.habit, Habit::Streaming { .. }) {
                self.index.remove(id);
                self.index.insert(id, bounds.into());
            } else {
                self.index.update(id, bounds.into());
            }
            self.world.boxes[id as usize] = bounds;
            self.boxes[id as usize] = bounds.into();
        }
        self.index.upkeep();
    }

    fn move_each(&mut self, passes: &[Vec<Move<I::Aabb>>]) {
        for pass in passes {
            for &(id, aabb) in pass {
                self.index.update(id, aabb);
            }
            self.index.upkeep();
        }
    }

    /// Half of the boxes: the oldest of a streaming world, otherwise any.
    fn doomed(&self, rng: &mut Rng) -> Vec<u32> {
        let mut ids: Vec<u32> = (0..self.boxes.len() as u32).collect();
        match self.world.habit {
            Habit::Streaming { .. } => ids.rotate_left(self.boxes.len().min(MOST_EDITS)),
            _ => rng.shuffle(&mut ids),
        }
        ids.truncate(self.boxes.len().min(MOST_EDITS).div_ceil(2));
        ids
    }
}

pub(crate) struct TreeJob<const D: usize, I: Index<D>, New> {
    worlds: Rc<[World<D>]>,
    new: New,
    subjects: Vec<Subject<D, I>>,
    /// `None` until the indexes are filled.
    state: Option<State>,
    animations: Vec<Animation<D>>,
}

impl<const D: usize, I: Index<D>, New: Fn() -> I> TreeJob<D, I, New> {
    pub fn new(worlds: Rc<[World<D>]>, new: New) -> Self {
        Self { worlds, new, subjects: Vec::new(), state: None, animations: Vec::new() }
    }

    /// Starts again from empty indexes. Returns the seconds for each box.
    fn fill(&mut self, state: State) -> f64 {
        self.subjects.clear();
        self.subjects.extend(self.worlds.iter().map(|world| Subject::new((self.new)(), world)));
        self.state = Some(state);
        let total = seconds(|| {
            for subject in &mut self.subjects {
                match state {
                    State::Built => subject.index.build(&subject.boxes),
                    _ => subject.insert_all(),
                }
            }
        });
        total / (self.worlds.len() * self.worlds[0].boxes.len()) as f64
    }

    fn time_moves(&mut self) -> f64 {
        let movers = self.worlds[0].boxes.len().min(MOST_EDITS);
        let passes = (MOVES_PER_ROUND / (movers * self.worlds.len())).max(1);
        let (mut total, mut moves) = (0.0, 0);
        for (subject, animation) in self.subjects.iter_mut().zip(&mut self.animations) {
            let script: Vec<_> = (0..passes).map(|_| converted(animation.next_frame())).collect();
            total += seconds(|| subject.move_each(&script));
            moves += script.iter().map(Vec::len).sum::<usize>();
        }
        total / moves.max(1) as f64
    }

    /// The boxes are put back afterwards, off the clock.
    fn time_removals(&mut self, rng: &mut Rng) -> Sample {
        let doomed: Vec<_> = self.subjects.iter().map(|subject| subject.doomed(rng)).collect();
        let total = seconds(|| {
            for (subject, ids) in self.subjects.iter_mut().zip(&doomed) {
                ids.iter().for_each(|&id| subject.index.remove(id));
            }
        });
        let answer = Answer::Ids(self.subjects.iter_mut().map(Subject::contents).collect());
        for (subject, ids) in self.subjects.iter_mut().zip(&doomed) {
            ids.iter().for_each(|&id| subject.index.insert(id, subject.boxes[id as usize]));
        }
        Sample { seconds: total / (doomed.len() * doomed[0].len()) as f64, answer }
    }
}

impl<const D: usize, I: Index<D>, New: Fn() -> I> Job for TreeJob<D, I, New> {
    fn prepare(&mut self, task: Task, _: u64) {
        if !task.is_setup() && self.state != Some(task.state()) {
            match task.state() {
                State::Edited => {
                    if self.state != Some(State::Inserted) {
                        self.fill(State::Inserted);
                    }
                    self.subjects.iter_mut().for_each(Subject::edit);
                    self.state = Some(State::Edited);
                }
                state => _ = self.fill(state),
            }
        }
        if let Task::Move(speed) = task {
            // The same boxes move at every speed, so the warm-up undoes what an earlier cell did.
            let animate = |(Subject { world, .. }, seed): (&Subject<D, I>, u64)| {
                Animation::new(world, world.boxes.len().min(MOST_EDITS), speed, !seed).shuffled()
            };
            self.animations = self.subjects.iter().zip(0..).map(animate).collect();
        }
    }

    fn round(&mut self, task: Task, round: u64) -> Sample {
        // Scenes use the low seeds.
        let rng = &mut Rng::with_seed(round + (1 << 32));
        let seconds = match task {
            Task::Query(query, _) => return super::queries::time(&mut self.subjects, query, rng),
            Task::Remove => return self.time_removals(rng),
            Task::Build | Task::Insert => self.fill(task.state()),
            Task::Move(_) => self.time_moves(),
            Task::Frame(..) => unreachable!("frames are for trackers"),
        };
        Sample { seconds, answer: super::queries::spot_check(&mut self.subjects, rng) }
    }
}
