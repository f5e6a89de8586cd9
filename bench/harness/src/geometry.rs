//! Inputs in `f32`, so that every library is given exactly the same numbers.

use std::array::from_fn;

/// A closed box.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Bounds<const D: usize> {
    /// The least corner.
    pub min: [f32; D],
    /// The greatest corner.
    pub max: [f32; D],
}

impl<const D: usize> Bounds<D> {
    /// The box with sides `size` and its middle at `center`.
    pub fn around(center: [f32; D], size: [f32; D]) -> Self {
        Self {
            min: from_fn(|axis| center[axis] - size[axis] / 2.0),
            max: from_fn(|axis| center[axis] + size[axis] / 2.0),
        }
    }

    /// The smallest box around `boxes`, of which there must be one.
    pub fn enclosing(boxes: &[Self]) -> Self {
        boxes.iter().fold(boxes[0], |all, next| Self {
            min: from_fn(|axis| lesser(all.min[axis], next.min[axis])),
            max: from_fn(|axis| greater(all.max[axis], next.max[axis])),
        })
    }

    /// The middle.
    #[inline]
    pub fn center(&self) -> [f32; D] {
        from_fn(|axis| (self.min[axis] + self.max[axis]) / 2.0)
    }

    /// The length of each side.
    #[inline]
    pub fn size(&self) -> [f32; D] {
        from_fn(|axis| self.max[axis] - self.min[axis])
    }

    /// The mean side: the unit of speeds and margins.
    #[inline]
    pub fn width(&self) -> f32 {
        self.size().iter().sum::<f32>() / D as f32
    }

    /// The box moved by `offset`.
    #[inline]
    pub fn shifted(&self, offset: [f32; D]) -> Self {
        Self {
            min: from_fn(|axis| self.min[axis] + offset[axis]),
            max: from_fn(|axis| self.max[axis] + offset[axis]),
        }
    }

    /// The box with every face pushed out by `margin`.
    #[inline]
    pub fn grown(&self, margin: f32) -> Self {
        Self { min: self.min.map(|low| low - margin), max: self.max.map(|high| high + margin) }
    }

    /// Touching counts.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (0..D).fold(true, |all, axis| {
            all & (self.min[axis] <= other.max[axis]) & (other.min[axis] <= self.max[axis])
        })
    }

    /// Whether all of `other` is inside.
    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        Self { min: other.max, max: other.min }.overlaps(self)
    }

    /// The squared distance to `point`; zero inside.
    #[inline]
    pub fn distance_squared(&self, point: &[f32; D]) -> f32 {
        let gap = |axis: usize| {
            greater(greater(self.min[axis] - point[axis], point[axis] - self.max[axis]), 0.0)
        };
        (0..D).map(|axis| gap(axis) * gap(axis)).sum()
    }
}

/// A ray of limited length.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Segment<const D: usize> {
    /// Where it starts.
    pub origin: [f32; D],
    /// Of unit length.
    pub direction: [f32; D],
    /// One over each component of the direction.
    pub inverse: [f32; D],
    /// How far it reaches.
    pub length: f32,
}

impl<const D: usize> Segment<D> {
    /// `direction` may have any length. A zero component is nudged, to keep its inverse finite.
    pub fn new(origin: [f32; D], direction: [f32; D], length: f32) -> Self {
        let direction = normalized(direction.map(|part| if part == 0.0 { 1e-6 } else { part }));
        Self { origin, direction, inverse: direction.map(f32::recip), length }
    }

    /// The distance at which the ray enters `bounds`: zero from inside, infinite for a miss.
    #[inline]
    pub fn entry(&self, bounds: &Bounds<D>) -> f32 {
        let (mut enter, mut leave) = (0.0, self.length);
        for axis in 0..D {
            let low = (bounds.min[axis] - self.origin[axis]) * self.inverse[axis];
            let high = (bounds.max[axis] - self.origin[axis]) * self.inverse[axis];
            enter = greater(lesser(low, high), enter);
            leave = lesser(greater(low, high), leave);
        }
        if enter <= leave { enter } else { f32::INFINITY }
    }
}

/// The Euclidean length.
pub fn length<const D: usize>(vector: [f32; D]) -> f32 {
    vector.iter().map(|part| part * part).sum::<f32>().sqrt()
}

pub(crate) fn normalized<const D: usize>(vector: [f32; D]) -> [f32; D] {
    let length = length(vector);
    vector.map(|part| part / length)
}

/// One instruction, which `f32::min` is not.
#[inline]
pub fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline]
fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
