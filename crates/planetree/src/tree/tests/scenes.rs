//! Seeded boxes and query shapes that are hard on rounding and on balance.

use fastrand::Rng;

use crate::{Aabb, HalfSpace, MAX_COORDINATE, Ray, Vector};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    /// Any `f64`.
    Scattered,
    /// Whole numbers: exact in `f32`, and full of ties.
    Grid,
    /// Whole numbers, give or take less than `f32` can see.
    NearTies,
    /// Whole numbers, until a rare box is not.
    MostlyGrid,
    /// Centimetres at map coordinates.
    FarAway,
    /// Walking off from the origin, faster and faster.
    Drifting,
    MixedSizes,
    /// Points on a line.
    Line,
    Tiny,
    /// Every magnitude up to the limit.
    Extreme,
}

impl Style {
    pub const ALL: [Self; 10] = [
        Self::Scattered,
        Self::Grid,
        Self::NearTies,
        Self::MostlyGrid,
        Self::FarAway,
        Self::Drifting,
        Self::MixedSizes,
        Self::Line,
        Self::Tiny,
        Self::Extreme,
    ];
}

pub struct Scene {
    pub rng: Rng,
    style: Style,
    drawn: f64,
}

impl Scene {
    pub fn new(style: Style, seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), style, drawn: 0.0 }
    }

    fn span(&mut self, axis: usize) -> (f64, f64) {
        let rng = &mut self.rng;
        let (at, size) = (rng.f64() * 40.0 - 20.0, rng.f64() * 3.0);
        let (at, size) = match self.style {
            Style::Scattered => (at, size),
            Style::MostlyGrid if rng.u32(..1000) == 0 => (at, size),
            Style::Grid | Style::MostlyGrid => (at.round(), size.floor()),
            Style::NearTies => (at.round() + f64::from(rng.i8(-1..=1)) * 1e-12, size.floor()),
            Style::FarAway => ([5e6, 100.0, -4e6][axis] + at.round() * 0.01, size.floor() * 0.01),
            Style::Drifting => (at + self.drawn.powi(2) * 0.01, size),
            Style::MixedSizes => (at * 10.0, 0.1 / (rng.f64() + 1e-4)),
            Style::Line => (if axis == 0 { at } else { 1.0 }, 0.0),
            Style::Tiny => (at * 1e-42, size * 1e-42),
            Style::Extreme => {
                (at * 10_f64.powi(rng.i32(-30..16)), size * 10_f64.powi(rng.i32(-30..16)))
            }
        };
        let limited = |value: f64| value.clamp(-MAX_COORDINATE, MAX_COORDINATE);
        (limited(at), limited(at + size))
    }

    pub fn aabb<V: Vector>(&mut self) -> Aabb<V> {
        self.drawn += 1.0;
        let spans = V::array(|axis| self.span(axis));
        Aabb::new(V::from_fn(|axis| spans[axis].0), V::from_fn(|axis| spans[axis].1)).unwrap()
    }

    /// `aabb` moved by a share of its size, or else anywhere.
    pub fn moved<V: Vector>(&mut self, aabb: Aabb<V>) -> Aabb<V> {
        let pace = [0.0, 1.0 / 64.0, 0.25, 1.0, -1.0][self.rng.usize(..5)];
        let offset = V::from_fn(|axis| aabb.size()[axis] * pace * f64::from(self.rng.i8(-1..=1)));
        aabb.translated(offset).ok().filter(|_| pace >= 0.0).unwrap_or_else(|| self.aabb())
    }

    /// Often along an axis or a diagonal, with zeros of both signs.
    pub fn direction<V: Vector>(&mut self) -> V {
        loop {
            let direction = V::from_fn(|_| match self.rng.usize(..8) {
                choice @ 0..5 => [0.0, -0.0, 1.0, -1.0, 1e-40][choice],
                _ => self.rng.f64() - 0.5,
            });
            if direction != V::ZERO {
                return direction;
            }
        }
    }

    pub fn corner<V: Vector>(&mut self, aabb: Aabb<V>) -> V {
        aabb.support(self.direction::<V>())
    }

    /// Often one that grazes a corner of `target`.
    pub fn ray<V: Vector>(&mut self, target: Aabb<V>) -> Ray<V> {
        let origin = if self.rng.bool() { self.aabb::<V>().min() } else { self.corner(target) };
        let aimed = Ray::new(origin, self.corner(target) - origin).ok().filter(|_| self.rng.bool());
        aimed.unwrap_or_else(|| Ray::new(origin, self.direction::<V>()).unwrap())
    }

    /// One whose plane passes through a corner of `target`.
    pub fn half_space<V: Vector>(&mut self, target: Aabb<V>) -> HalfSpace<V> {
        HalfSpace::from_normal_and_point(self.direction::<V>(), self.corner(target)).unwrap()
    }
}
