//! A box in the form that is quickest to compare with one other box.

use glam::{Vec4, Vec4Swizzles};

use crate::tree::hierarchy::Bounds;
use crate::{Aabb, Vector};

/// How far a box reaches down and up each axis: minus its minimum, and its maximum. All faces then
/// compare the same way, four at a time.
#[derive(Clone, Copy)]
pub struct Reach<V: Vector>(V::Array<[f32; 2]>);

impl<V: Vector> From<Bounds<V>> for Reach<V> {
    #[inline(always)]
    fn from(bounds: Bounds<V>) -> Self {
        Self(V::array(|axis| [-bounds.min[axis], bounds.max[axis]]))
    }
}

impl<V: Vector> Reach<V> {
    #[inline(always)]
    pub fn bounds(self) -> Bounds<V> {
        Bounds { min: V::array(|axis| -self.0[axis][0]), max: V::array(|axis| self.0[axis][1]) }
    }

    /// All faces, some of them twice.
    #[inline(always)]
    fn faces(&self) -> [Vec4; 2] {
        let numbers = self.0.as_ref().as_flattened();
        let first = Vec4::from_slice(numbers);
        let [down, up] = self.0[V::DIM - 1];
        [first, if V::DIM == 2 { first } else { Vec4::new(down, up, down, up) }]
    }

    /// Whether each face lies outside that of `inner`, and by no more than `slack`.
    #[inline(always)]
    pub fn hugs(&self, inner: &Self, slack: f32) -> bool {
        let (outer, inner) = (self.faces(), inner.faces());
        let (first, second) = (outer[0] - inner[0], outer[1] - inner[1]);
        (first.min(second).cmpge(Vec4::ZERO) & first.max(second).cmple(Vec4::splat(slack))).all()
    }

    /// The least overlap on any axis: negative if the boxes are apart, and 0 if they just touch.
    #[inline(always)]
    fn overlap(&self, other: &Self) -> f32 {
        let (ours, theirs) = (self.faces(), other.faces());
        (ours[0] + theirs[0].yxwz()).min(ours[1] + theirs[1].yxwz()).min_element()
    }
}

/// The exact test of two entries.
#[derive(Clone, Copy)]
pub struct Overlap<'a, V: Vector> {
    pub rounded: &'a [Reach<V>],
    pub boxes: &'a [Aabb<V>],
}

impl<V: Vector> Overlap<'_, V> {
    /// Reads the boxes in order. What another core wrote arrives much sooner so than one by one.
    pub fn fetch_all(self) {
        let words = self.rounded.iter().step_by(2).map(|reach| reach.0[0][0].to_bits());
        std::hint::black_box(words.fold(0, |all, word| all | word));
    }

    #[inline(always)]
    pub fn between(self, a: u32, b: u32) -> bool {
        let overlap = self.rounded[a as usize].overlap(&self.rounded[b as usize]);
        // Rounding keeps order, so only ties are in doubt.
        if overlap == 0.0 { settle_tie(self.boxes, a, b) } else { overlap > 0.0 }
    }
}

#[cold]
fn settle_tie<V: Vector>(boxes: &[Aabb<V>], a: u32, b: u32) -> bool {
    boxes[a as usize].overlaps(boxes[b as usize])
}
