//! Box3D. Its functions take a relative pose, which is worked out on the clock. Caches start empty.
//!
//! It has no exact cylinder or cone, and its manifolds take triangles as one-sided.

#![allow(non_snake_case, reason = "the C structs name their fields so")]

use std::mem::zeroed;
use std::ptr::null_mut;

use boxddd_sys::ffi::*;
use planetree::glam::{Quat, Vec3A};

use super::cell::{Case, Cell, Inputs, Job, Query, Regime, used};
use crate::reference::{Kind, Model, Placed};

enum Form {
    Sphere(b3Sphere),
    Capsule(b3Capsule),
    Hull(*mut b3HullData),
    Triangle,
}

struct Shape {
    form: Form,
    points: Vec<b3Vec3>,
    radius: f32,
}

impl Shape {
    fn new(model: &Model) -> Option<Self> {
        let points: Vec<_> = model.points.iter().map(|it| vector(it.as_vec3a())).collect();
        let (radius, count) = (model.radius() as f32, points.len() as i32);
        let form = match model.kind {
            Kind::Ball => Form::Sphere(b3Sphere { center: points[0], radius }),
            Kind::Capsule => {
                Form::Capsule(b3Capsule { center1: points[0], center2: points[1], radius })
            }
            Kind::Cuboid | Kind::Hull => {
                // SAFETY: the pointer is to `count` points.
                let hull = unsafe { b3CreateHull(points.as_ptr(), count, count) };
                Form::Hull((!hull.is_null()).then_some(hull)?)
            }
            Kind::Triangle => Form::Triangle,
            _ => return None,
        };
        Some(Self { form, points, radius })
    }

    #[inline(always)]
    fn proxy(&self) -> b3ShapeProxy {
        b3ShapeProxy {
            points: self.points.as_ptr(),
            count: self.points.len() as i32,
            radius: self.radius,
        }
    }
}

impl Drop for Shape {
    fn drop(&mut self) {
        if let Form::Hull(hull) = self.form {
            // SAFETY: `new` made the hull, and nothing else frees it.
            unsafe { b3DestroyHull(hull) }
        }
    }
}

type Pose = (Quat, Vec3A);

#[inline(always)]
fn vector(it: Vec3A) -> b3Vec3 {
    b3Vec3 { x: it.x, y: it.y, z: it.z }
}

#[inline(always)]
fn unturned((rotation, _): Pose, it: Vec3A) -> b3Vec3 {
    vector(rotation.conjugate() * it)
}

#[inline(always)]
fn relative(from: Pose, to: Pose) -> b3Transform {
    let turn = from.0.conjugate() * to.0;
    b3Transform {
        p: unturned(from, to.1 - from.1),
        q: b3Quat { v: vector(turn.xyz().into()), s: turn.w },
    }
}

fn collider() -> impl FnMut(&Shape, &Shape, &(Pose, Pose, Vec3A)) -> bool {
    use Form::*;
    // SAFETY: zeros are valid for these plain structs.
    let (mut points, mut manifold) =
        unsafe { zeroed::<([b3LocalManifoldPoint; 32], b3LocalManifold)>() };
    move |a, b, &(p, q, _)| {
        (manifold.points, manifold.pointCount) = (points.as_mut_ptr(), 0);
        let (out, room, pose) = (&raw mut manifold, points.len() as i32, relative(p, q));
        // SAFETY: the manifold has room for that many points, and a cache of zeros is an empty one.
        unsafe {
            match (&a.form, &b.form) {
                (Sphere(a), Sphere(b)) => b3CollideSpheres(out, room, a, b, pose),
                (Capsule(a), Sphere(b)) => b3CollideCapsuleAndSphere(out, room, a, b, pose),
                (Capsule(a), Capsule(b)) => b3CollideCapsules(out, room, a, b, pose),
                (Hull(a), Sphere(b)) => {
                    b3CollideHullAndSphere(out, room, *a, b, pose, &mut zeroed())
                }
                (Hull(a), Capsule(b)) => {
                    b3CollideHullAndCapsule(out, room, *a, b, pose, &mut zeroed())
                }
                (Hull(a), Hull(b)) => b3CollideHulls(out, room, *a, *b, pose, &mut zeroed()),
                _ => unreachable!("no cell has this pair"),
            }
        }
        used(&manifold).pointCount > 0
    }
}

pub fn job(cell: &Cell, inputs: &Inputs) -> Option<Job> {
    let pose = |it: &Placed| (it.rotation.as_quat(), it.position.as_vec3a());
    let case = |it: &Case| (pose(&it.scene.a), pose(&it.scene.b), it.displacement.as_vec3a());
    match (cell.query, cell.regime) {
        (Query::Separation, Regime::Apart) => inputs.job(Shape::new, case, |a, b, &(p, q, _)| {
            let (proxyA, proxyB, transform) = (a.proxy(), b.proxy(), relative(p, q));
            let input = b3DistanceInput { proxyA, proxyB, transform, useRadii: true };
            // SAFETY: the proxies point into live shapes, and a cache of zeros is an empty one.
            used(&unsafe { b3ShapeDistance(&input, &mut zeroed(), null_mut(), 0) }).distance <= 0.0
        }),
        (Query::Cast, _) => inputs.job(Shape::new, case, |a, b, &(p, q, by)| {
            let input = b3ShapeCastPairInput {
                proxyA: b.proxy(),
                proxyB: a.proxy(),
                transform: relative(q, p),
                translationB: unturned(q, by),
                maxFraction: 1.0,
                canEncroach: false,
            };
            // SAFETY: the proxies point into live shapes.
            used(&unsafe { b3ShapeCast(&input) }).hit
        }),
        _ if cell.kinds.contains(&Kind::Triangle) => None,
        // Only its manifolds give a depth.
        (Query::Separation | Query::Manifold, _) => inputs.job(Shape::new, case, collider()),
        (Query::Ray, _) => inputs.job(Shape::new, case, |_, b, &(p, q, by)| {
            let (origin, translation) = (unturned(q, p.1 - q.1), unturned(q, by));
            let input = b3RayCastInput { origin, translation, maxFraction: 1.0 };
            // SAFETY: the shape and the input are valid, and only read.
            let hit = unsafe {
                match &b.form {
                    Form::Sphere(it) => b3RayCastSphere(it, &input),
                    Form::Capsule(it) => b3RayCastCapsule(it, &input),
                    Form::Hull(it) => b3RayCastHull(*it, &input),
                    Form::Triangle => unreachable!("triangles are left out"),
                }
            };
            used(&hit).hit
        }),
    }
}
