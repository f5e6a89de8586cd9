//! Where the boxes of a world are in each frame.

use std::array::from_fn;

use fastrand::Rng;

use crate::geometry::{Bounds, normalized};
use crate::random::{between, direction};
use crate::scene::{Habit, World};

/// The margin of a fat box, in widths of the box.
pub const MARGIN: f32 = 0.15;

/// The most boxes that are moved or streamed one at a time in one world.
pub const MOST_EDITS: usize = 100_000;

/// A box's id and its new place.
pub type Move<B> = (u32, B);

struct Mover<const D: usize> {
    id: u32,
    /// One width long.
    heading: [f32; D],
    /// Without it, all fat boxes would be outgrown in the same frame, and none in a short run.
    head_start: f32,
}

/// Moves some boxes of a world in straight lines, bouncing in their pens.
pub struct Animation<const D: usize> {
    world: World<D>,
    movers: Vec<Mover<D>>,
    is_mover: Vec<bool>,
    speed: f32,
    frame: usize,
    streamed_per_frame: usize,
}

impl<const D: usize> Animation<D> {
    /// `count` boxes will move `speed` of their own widths a frame. They are listed by id.
    pub fn new(world: &World<D>, count: usize, speed: f32, seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let size = world.boxes.len();
        let mut is_mover = vec![false; size];
        let mut movers = Vec::with_capacity(count);
        for nth in 0..count {
            let mut heading = direction(rng);
            let mut id = rng.usize(nth * size / count..(nth + 1) * size / count);
            if world.habit == Habit::Falling {
                id = size - count + nth;
                heading = normalized(from_fn(|axis| if axis == 1 { -4.0 } else { heading[axis] }));
            }
            if world.pens[id].width() > 0.0 {
                is_mover[id] = true;
                let heading = heading.map(|part| part * world.boxes[id].width());
                movers.push(Mover {
                    id: id as u32,
                    heading,
                    head_start: between(rng, 0.0, MARGIN),
                });
            }
        }
        Self { world: world.clone(), movers, is_mover, speed, frame: 0, streamed_per_frame: 0 }
    }

    /// Lists the movers in random order.
    pub fn shuffled(mut self) -> Self {
        Rng::with_seed(1).shuffle(&mut self.movers);
        self
    }

    /// If the world streams, each frame also sends one tile to the far side for 100 that move.
    pub fn streaming(mut self) -> Self {
        if matches!(self.world.habit, Habit::Streaming { .. }) {
            self.streamed_per_frame = self.movers.len().div_ceil(100);
        }
        self
    }

    /// For each box, whether any of the first `frames` frames moves it.
    pub fn will_move(&self, frames: usize) -> Vec<bool> {
        let streamed = frames * self.streamed_per_frame;
        self.is_mover.iter().enumerate().map(|(id, &moves)| moves || id < streamed).collect()
    }

    /// The moves of the next frame, each id once. The first frame gives the head starts.
    pub fn next_frame(&mut self) -> Vec<Move<Bounds<D>>> {
        let mut moves = Vec::with_capacity(self.movers.len() + self.streamed_per_frame);
        for nth in 0..self.streamed_per_frame {
            let id = (self.frame * self.streamed_per_frame + nth) % self.world.boxes.len();
            self.world.boxes[id] = self.world.streamed(id);
            if !self.is_mover[id] {
                moves.push((id as u32, self.world.boxes[id]));
            }
        }
        let travelled = self.speed * self.frame as f32;
        moves.extend(self.movers.iter().map(|mover| {
            let pen = self.world.pens[mover.id as usize];
            let offset = from_fn(|axis| {
                let free = mover.heading[axis] * (mover.head_start + travelled);
                bounce(free, pen.min[axis], pen.max[axis])
            });
            (mover.id, self.world.boxes[mover.id as usize].shifted(offset))
        }));
        self.frame += 1;
        moves
    }
}

/// Folds a position on an endless line into `low..=high`.
fn bounce(free: f32, low: f32, high: f32) -> f32 {
    let (low, span) = (f64::from(low), f64::from(high - low));
    let laps = (f64::from(free) - low) / (2.0 * span);
    (low + span * (1.0 - (2.0 * (laps - laps.floor()) - 1.0).abs())) as f32
}

impl<const D: usize> World<D> {
    /// Where box `id` comes back in after it has left a streaming world.
    fn streamed(&self, id: usize) -> Bounds<D> {
        let Habit::Streaming { lap } = self.habit else { return self.boxes[id] };
        self.boxes[id].shifted(from_fn(|axis| if axis == 0 { lap } else { 0.0 }))
    }

    /// The edits that turn an inserted tree into an edited one.
    ///
    /// A streaming world removes each box and inserts it again. The others move theirs.
    pub fn edits(&self) -> Vec<Move<Bounds<D>>> {
        let count = self.boxes.len().min(MOST_EDITS);
        if matches!(self.habit, Habit::Streaming { .. }) {
            return (0..count).map(|id| (id as u32, self.streamed(id))).collect();
        }
        let mut animation = Animation::new(self, count, 2.0, 7).shuffled();
        [animation.next_frame(), animation.next_frame()].concat()
    }
}
