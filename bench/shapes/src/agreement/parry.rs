//! parry in `f64`.

use parry3d_f64::math::Vector;
use parry3d_f64::query::{Ray, ShapeCastOptions, cast_shapes, contact};
use planetree::glam::DVec3;

use super::settle::is_ray;
use super::{Peer, guarded};
use crate::parry::double_3d::{pose, shape, vector};
use crate::reference::{Kind, Scene};

pub struct Parry;

impl Peer for Parry {
    const NAME: &str = "parry";
    const KINDS: &[Kind] = {
        use Kind::*;
        &[HalfSpace, Ball, Capsule, Cuboid, Cylinder, Cone, Triangle, Hull]
    };
    const HAS_GAPS: bool = true;

    fn distance(&self, Scene { a, b }: &Scene) -> Option<Option<f64>> {
        // parry fails to invert the pose when a half-space comes second, which would hide all else.
        let (a, b) = if b.model.kind == Kind::HalfSpace { (b, a) } else { (a, b) };
        guarded(|| {
            let (first, second) = (shape(&a.model)?, shape(&b.model)?);
            Some(contact(&pose(a), &*first, &pose(b), &*second, 1e9).ok()?.map(|it| it.dist))
        })
    }

    fn cast(&self, scene @ Scene { a, b }: &Scene, displacement: DVec3) -> Option<Option<f64>> {
        guarded(|| {
            let (first, second, by) = (shape(&a.model)?, shape(&b.model)?, vector(displacement));
            if is_ray(scene) {
                return Some(second.cast_ray(
                    &pose(b),
                    &Ray::new(vector(a.position), by),
                    1.0,
                    true,
                ));
            }
            let options = ShapeCastOptions::with_max_time_of_impact(1.0);
            let hit = cast_shapes(&pose(a), by, &*first, &pose(b), Vector::ZERO, &*second, options);
            Some(hit.ok()?.map(|it| it.time_of_impact))
        })
    }
}
