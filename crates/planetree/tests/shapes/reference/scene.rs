//! Pairs of shapes in the poses that break collision libraries.

use std::f64::consts::{FRAC_PI_2, TAU};

use fastrand::Rng;
use planetree::glam::{DQuat, DVec3};
use planetree::{Posed, Separation};

use super::{Kind, Model, Placed, Space};

#[derive(Clone, Debug)]
pub struct Scene {
    pub a: Placed,
    pub b: Placed,
}

pub fn direction<V: Space>(rng: &mut Rng) -> DVec3 {
    loop {
        let candidate = V::from_fn(|_| 2.0 * rng.f64() - 1.0).lift();
        if (0.1..1.0).contains(&candidate.length()) {
            return candidate.normalize();
        }
    }
}

fn turn<V: Space>(angle: f64, rng: &mut Rng) -> DQuat {
    DQuat::from_axis_angle(if V::DIM == 2 { DVec3::Z } else { direction::<V>(rng) }, angle)
}

pub fn rotation<V: Space>(rng: &mut Rng) -> DQuat {
    (turn::<V>(TAU * rng.f64(), rng) * turn::<V>(TAU * rng.f64(), rng)).normalize()
}

fn quarter_turn<V: Space>(rng: &mut Rng) -> DQuat {
    let axis = DVec3::AXES[if V::DIM == 2 { 2 } else { rng.usize(..3) }];
    DQuat::from_axis_angle(axis, FRAC_PI_2 * f64::from(rng.u8(..4)))
}

fn power_of_ten(low: f64, high: f64, rng: &mut Rng) -> f64 {
    10_f64.powf(low + (high - low) * rng.f64())
}

impl Scene {
    /// Sizes run from 1e-3 to 1e4. Poses are random, aligned, nearly aligned, concentric, nearly
    /// concentric, touching, nearly touching, or far from the origin.
    pub fn awkward<V: Space>(kinds: [Kind; 2], rng: &mut Rng) -> Self {
        let mut scales = [(); 2].map(|()| 0.5 * power_of_ten(-3.0, 4.0, rng));
        if rng.u32(..3) > 0 {
            scales[1] = scales[0];
        }
        let relative = match rng.u32(..6) {
            0 => DQuat::IDENTITY,
            1 => quarter_turn::<V>(rng),
            2 => turn::<V>(power_of_ten(-12.0, -1.0, rng), rng) * quarter_turn::<V>(rng),
            _ => rotation::<V>(rng),
        };
        let [a, b] = [0, 1].map(|i| Model::random::<V>(kinds[i], scales[i], rng));
        let span = scales[0] + scales[1];
        let offset = match rng.u32(..8) {
            0 => DVec3::ZERO,
            1 => direction::<V>(rng) * span * power_of_ten(-9.0, -1.0, rng),
            2 => V::from_fn(|_| f64::from(rng.i8(-2..=2))).lift() * 0.5 * (a.half + b.half),
            _ => direction::<V>(rng) * span * 1.5 * rng.f64(),
        };
        let mut scene = Self {
            a: Placed { model: a, rotation: DQuat::IDENTITY, position: DVec3::ZERO },
            b: Placed { model: b, rotation: relative.normalize(), position: offset },
        };
        if rng.u32(..5) < 2 {
            let gap = f64::from(rng.i8(-1..=1)) * scales[0].min(scales[1]);
            scene.set_gap::<V>(gap * power_of_ten(-10.0, 0.0, rng));
        }
        match rng.u32(..8) {
            0..3 => scene,
            3 => scene.moved(rotation::<V>(rng), V::lower(DVec3::new(5e6, 100.0, -4e6)).lift()),
            _ => scene.moved(rotation::<V>(rng), direction::<V>(rng) * span),
        }
    }

    /// Moves the second shape along the library's normal until it is this far from the first.
    pub fn set_gap<V: Space>(&mut self, gap: f64) {
        let now = self.separation::<V>();
        if !now.is_unbounded() {
            self.b.position += now.normal.lift() * (gap - now.distance);
        }
    }

    /// Both shapes moved as one.
    pub fn moved(&self, rotation: DQuat, translation: DVec3) -> Self {
        let moved = |it: &Placed| Placed {
            model: it.model.clone(),
            rotation: (rotation * it.rotation).normalize(),
            position: rotation * it.position + translation,
        };
        Self { a: moved(&self.a), b: moved(&self.b) }
    }

    /// Asks the library.
    pub fn ask<V: Space, T>(&self, query: impl FnOnce(Posed<V>, Posed<V>) -> T) -> T {
        let (a, b) = (self.a.model.shape::<V>(), self.b.model.shape::<V>());
        query(a.at(self.a.pose()), b.at(self.b.pose()))
    }

    pub fn separation<V: Space>(&self) -> Separation<V> {
        self.ask(|a, b| a.separation(b))
    }

    /// The smaller and the larger size. A half-space takes the other shape's.
    pub fn sizes(&self) -> [f64; 2] {
        let [a, b] = [&self.a, &self.b].map(|it| it.model.size());
        if a.min(b) == 0.0 { [a.max(b); 2] } else { [a.min(b), a.max(b)] }
    }

    /// The documented error of a distance.
    pub fn tolerance(&self) -> f64 {
        let [small, large] = self.sizes();
        let position = self.a.position.abs().max(self.b.position.abs()).max_element();
        1e-6 * small + 1e-9 * large + 4.0 * f64::EPSILON * position
    }
}
