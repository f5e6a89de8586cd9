//! What a library implements to be timed.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::answer::Changes;
use crate::cell::{Cell, Task};
use crate::geometry::{Bounds, Segment};
use crate::job::{FrameJob, Job, TreeJob};
use crate::motion::Move;
use crate::scene::World;

/// A spatial index. Inputs are converted to its own types before the clock starts.
///
/// `boxes` is the caller's array of the current boxes by id, for libraries that hand back only
/// an id. The methods that panic are for libraries that are not entered for those tasks.
pub trait Index<const D: usize> {
    /// Its box.
    type Aabb: Copy + From<Bounds<D>>;
    /// Its ray.
    type Ray: From<Segment<D>>;
    /// Its point.
    type Point: From<[f32; D]>;

    /// Fills an empty index at once.
    fn build(&mut self, boxes: &[Self::Aabb]);

    /// `id` is the next unused one, or one that was removed.
    fn insert(&mut self, _id: u32, _aabb: Self::Aabb) {
        unreachable!("not entered for insertion")
    }

    /// Takes a box out.
    fn remove(&mut self, _id: u32) {
        unreachable!("not entered for removal")
    }

    /// Moves a box.
    fn update(&mut self, id: u32, aabb: Self::Aabb) {
        self.remove(id);
        self.insert(id, aabb);
    }

    /// The refitting or optimising that its authors ask for after a pass of moves.
    fn upkeep(&mut self) {}

    /// Visits the boxes that overlap `area`.
    fn overlaps(&mut self, area: &Self::Aabb, visit: impl FnMut(u32));

    /// The distance to the first box on the ray, or infinity.
    fn cast(&mut self, _ray: &Self::Ray, _boxes: &[Self::Aabb]) -> f32 {
        unreachable!("not entered for rays")
    }

    /// Visits each overlapping pair once.
    fn pairs(&mut self, boxes: &[Self::Aabb], mut visit: impl FnMut(u32, u32)) {
        for (a, aabb) in (0..).zip(boxes) {
            self.overlaps(aabb, |b| {
                if a < b {
                    visit(a, b);
                }
            });
        }
    }

    /// Finds the `K` nearest boxes in order, and returns the distance of the last.
    fn nearest<const K: usize>(&mut self, _point: &Self::Point, _boxes: &[Self::Aabb]) -> f32 {
        unreachable!("not entered for nearest boxes")
    }
}

/// A broad phase: it follows the overlapping pairs from frame to frame.
pub trait Tracker<const D: usize> {
    /// Its box.
    type Aabb: From<Bounds<D>>;

    /// Applies the moves and reports the exact pairs that began and ended.
    fn frame(&mut self, moves: &[Move<Self::Aabb>]) -> Changes;
}

/// The world before its first frame.
pub struct Opening<'a, const D: usize> {
    /// By id.
    pub boxes: &'a [Bounds<D>],
    /// False for a box that is sure to stay still, as an engine knows of static ones.
    pub will_move: &'a [bool],
    /// In box widths a frame.
    pub speed: f32,
}

/// The part that a contender's time plays in the results.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Role {
    /// planetree.
    Ours,
    /// The fastest of these is what planetree is compared with.
    Peer,
    /// Shown for scale only.
    Limit,
}

/// A library, and one way of using it.
#[derive(Clone, Copy)]
pub struct Label {
    /// Its part.
    pub role: Role,
    /// The library's name.
    pub library: &'static str,
    /// A word or two.
    pub way: &'static str,
}

type Start<const D: usize> = dyn Fn(Rc<[World<D>]>) -> Box<dyn Job>;

/// An entry in the races.
pub struct Contender<const D: usize> {
    /// Who it is.
    pub label: Label,
    pub(crate) enters: Box<dyn Fn(&Cell) -> bool>,
    pub(crate) start: Box<Start<D>>,
}

impl Label {
    /// Enters the empty indexes that `new` makes for the cells that `enters` accepts, frames aside.
    pub fn index<const D: usize, I: Index<D> + 'static>(
        self,
        enters: fn(&Cell) -> bool,
        new: impl Fn() -> I + Copy + 'static,
    ) -> Contender<D> {
        Contender {
            label: self,
            enters: Box::new(move |cell| !matches!(cell.task, Task::Frame(..)) && enters(cell)),
            start: Box::new(move |worlds| Box::new(TreeJob::new(worlds, new))),
        }
    }

    /// Enters the trackers that `new` makes for the frames that `enters` accepts.
    pub fn tracker<const D: usize, T: Tracker<D> + 'static>(
        self,
        enters: fn(&Cell) -> bool,
        new: impl Fn(&Opening<D>) -> T + Copy + 'static,
    ) -> Contender<D> {
        Contender {
            label: self,
            enters: Box::new(move |cell| matches!(cell.task, Task::Frame(..)) && enters(cell)),
            start: Box::new(move |worlds| Box::new(FrameJob::new(worlds, new))),
        }
    }
}
