//! Inputs of queries. They lie near boxes, as a game's do, and are new in every round.

use std::array::from_fn;

use fastrand::Rng;

use crate::geometry::{Bounds, Segment, length};
use crate::random::{between, direction};
use crate::scene::World;

/// How many neighbours a k-nearest query asks for.
pub const NEIGHBORS: usize = 8;

impl<const D: usize> World<D> {
    /// A point up to two units from the middle of some box, on each axis.
    pub fn probe_point(&self, rng: &mut Rng) -> [f32; D] {
        let anchor = self.boxes[rng.usize(..self.boxes.len())].center();
        anchor.map(|part| part + self.unit * between(rng, -2.0, 2.0))
    }

    /// A cube two units wide.
    pub fn probe_box(&self, rng: &mut Rng) -> Bounds<D> {
        Bounds::around(self.probe_point(rng), [2.0 * self.unit; D])
    }

    /// A ray four units long.
    pub fn short_ray(&self, rng: &mut Rng) -> Segment<D> {
        Segment::new(self.probe_point(rng), direction(rng), 4.0 * self.unit)
    }

    /// A ray of length `reach` from near one box toward another.
    pub fn long_ray(&self, rng: &mut Rng, reach: f32) -> Segment<D> {
        let (from, to) = (self.probe_point(rng), self.probe_point(rng));
        Segment::new(from, from_fn(|axis| to[axis] - from[axis]), reach)
    }

    /// The length of a ray that can cross the whole world.
    pub fn diagonal(&self) -> f32 {
        length(Bounds::enclosing(&self.boxes).grown(2.0 * self.unit).size())
    }
}
