//! What the benchmark asks of a library.

use planetree::glam::Vec3;

use crate::scene::Pose;

/// The ground is number 0, and the bodies count from 1.
pub type Pair = (u32, u32);

/// A ray, or the move of a shape.
#[derive(Clone, Copy)]
pub struct Cast {
    pub start: Pose,
    pub displacement: Vec3,
    /// The scene's model that moves. A ray ignores it.
    pub model: usize,
}

/// A world that holds a scene. Methods that return seconds convert their input off the clock.
pub trait Contender {
    /// Moves every body, then finds all manifolds and the pairs that began and ended.
    fn frame(&mut self, poses: &[Pose]) -> f64;
    /// The pairs in contact, each with the distance of its deepest point. They may repeat.
    fn contacts(&self) -> Vec<(Pair, f32)>;
    /// Adds to `fractions` how much of each ray is free.
    fn cast_rays(&self, casts: &[Cast], fractions: &mut Vec<f32>) -> f64;
    /// The same for moving shapes.
    fn cast_shapes(&self, casts: &[Cast], fractions: &mut Vec<f32>) -> f64;
}

/// Times `query` on each cast, after `convert` has made it ready.
#[inline(always)]
pub fn time_casts<C>(
    casts: &[Cast],
    fractions: &mut Vec<f32>,
    convert: impl Fn(&Cast) -> C,
    query: impl Fn(&C) -> Option<f32>,
) -> f64 {
    let ready: Vec<_> = casts.iter().map(convert).collect();
    fractions.reserve(ready.len());
    harness::stats::seconds(|| fractions.extend(ready.iter().map(|it| query(it).unwrap_or(1.0))))
}
