//! How far colliders move, and how the points on them do.

use super::collider::radius;
use crate::geometry::directions::axis;
use crate::{Pose, Shape, ShapeKind, Vector};

/// More than makes up for the rounding of a few operations on travels.
pub const ROUND_UP: f32 = 1.000_001;

/// At least as far as any point of `shape` moves between two poses, and never zero.
#[inline(always)]
pub fn travel<V: Vector>(shape: &Shape<V>, from: Pose<V>, to: Pose<V>) -> f32 {
    let (before, after) = (from.matrix(), to.matrix());
    let turns = (0..V::DIM).map(|nth| after.column(nth) - before.column(nth));
    // A turn moves a point at distance 1 by at most this.
    let chord = (0.5 * turns.map(|turn| turn.dot(turn)).sum::<f64>()).sqrt();
    let swing = match shape.kind() {
        ShapeKind::Ball { .. } => 0.0,
        _ if chord == 0.0 => 0.0,
        _ => chord * radius(shape),
    };
    let length = (to.translation() - from.translation()).length() + swing;
    length as f32 * ROUND_UP + f32::MIN_POSITIVE
}

/// What is left of an allowance after `travel`, if anything.
#[inline(always)]
pub fn after_travel(allowance: f32, travel: f32) -> Option<f32> {
    (allowance > travel).then_some((allowance - travel) * (1.0 / ROUND_UP))
}

/// The move of a collider since the last step.
#[derive(Clone, Copy)]
pub struct Shift<V: Vector> {
    /// Where the turn takes each of the world's axes.
    axes: V::Array<V>,
    from: V,
    to: V,
}

impl<V: Vector> Shift<V> {
    /// No move so far.
    #[inline(always)]
    pub fn none(position: V) -> Self {
        Self { axes: V::array(axis), from: position, to: position }
    }

    /// Adds a move. A ball's turning is left out, as it does not move the ball's contacts.
    #[inline(always)]
    pub fn extend(&mut self, shape: &Shape<V>, from: Pose<V>, to: Pose<V>) {
        if !matches!(shape.kind(), ShapeKind::Ball { .. }) {
            let (before, after) = (from.matrix(), to.matrix());
            self.axes = V::array(|nth| after.times(before.transpose_times(self.axes[nth])));
        }
        self.to = to.translation();
    }

    /// How far the point of the collider that was at `point` has moved.
    #[inline(always)]
    pub fn at(&self, point: V) -> V {
        let arm = point - self.from;
        (0..V::DIM).fold(self.to - self.from - arm, |sum, nth| sum + self.axes[nth] * arm[nth])
    }
}
