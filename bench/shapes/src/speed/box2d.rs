//! Box2D. Its functions take a relative pose, which is worked out on the clock.

#![allow(non_snake_case, reason = "the C structs name their fields so")]

use std::mem::zeroed;
use std::ptr::null_mut;

use boxdd_sys::ffi::*;
use planetree::glam::{DVec3, Vec2};

use super::cell::{Case, Cell, Inputs, Job, Query, Regime, used};
use crate::reference::{Kind, Model, Placed};

enum Form {
    Circle(b2Circle),
    Capsule(b2Capsule),
    Segment(b2Segment),
    Polygon(b2Polygon),
}

struct Shape {
    form: Form,
    proxy: b2ShapeProxy,
}

/// The cosine and sine of an angle, and a position.
type Pose = (Vec2, Vec2);

fn vector(it: Vec2) -> b2Vec2 {
    b2Vec2 { x: it.x, y: it.y }
}

fn narrow(it: DVec3) -> Vec2 {
    it.truncate().as_vec2()
}

fn shape(model: &Model) -> Option<Shape> {
    let points: Vec<_> = model.points.iter().map(|&it| vector(narrow(it))).collect();
    let radius = model.radius() as f32;
    // SAFETY: each pointer is to as many points as its count says.
    unsafe {
        let form = match model.kind {
            Kind::Ball => Form::Circle(b2Circle { center: points[0], radius }),
            Kind::Capsule => {
                Form::Capsule(b2Capsule { center1: points[0], center2: points[1], radius })
            }
            Kind::Segment => Form::Segment(b2Segment { point1: points[0], point2: points[1] }),
            Kind::Cuboid | Kind::Hull => Form::Polygon(b2MakePolygon(
                &b2ComputeHull(points.as_ptr(), points.len() as i32),
                0.0,
            )),
            _ => return None,
        };
        let proxy = match &form {
            Form::Polygon(it) => b2MakeProxy(it.vertices.as_ptr(), it.count, 0.0),
            _ => b2MakeProxy(points.as_ptr(), points.len() as i32, radius),
        };
        Some(Shape { form, proxy })
    }
}

#[inline(always)]
fn unturned((rotation, _): Pose, it: Vec2) -> b2Vec2 {
    vector(Vec2::new(rotation.dot(it), rotation.perp_dot(it)))
}

#[inline(always)]
fn relative(from: Pose, to: Pose) -> b2Transform {
    let turn = unturned(from, to.0);
    b2Transform { p: unturned(from, to.1 - from.1), q: b2Rot { c: turn.x, s: turn.y } }
}

#[inline(always)]
fn collide(a: &Shape, b: &Shape, &(p, q, _): &(Pose, Pose, Vec2)) -> bool {
    use Form::*;
    // SAFETY: the shapes are valid, and only read.
    let manifold = unsafe {
        match (&a.form, &b.form) {
            (Circle(a), Circle(b)) => b2CollideCircles(a, b, relative(p, q)),
            (Capsule(a), Circle(b)) => b2CollideCapsuleAndCircle(a, b, relative(p, q)),
            (Segment(a), Circle(b)) => b2CollideSegmentAndCircle(a, b, relative(p, q)),
            (Polygon(a), Circle(b)) => b2CollidePolygonAndCircle(a, b, relative(p, q)),
            (Capsule(a), Capsule(b)) => b2CollideCapsules(a, b, relative(p, q)),
            (Segment(a), Capsule(b)) => b2CollideSegmentAndCapsule(a, b, relative(p, q)),
            (Polygon(a), Capsule(b)) => b2CollidePolygonAndCapsule(a, b, relative(p, q)),
            (Polygon(a), Polygon(b)) => b2CollidePolygons(a, b, relative(p, q)),
            (Segment(a), Polygon(b)) => b2CollideSegmentAndPolygon(a, b, relative(p, q)),
            (Polygon(a), Segment(b)) => b2CollideSegmentAndPolygon(b, a, relative(q, p)),
            _ => unreachable!("no cell has this pair"),
        }
    };
    used(&manifold).pointCount > 0
}

pub fn job(cell: &Cell, inputs: &Inputs) -> Option<Job> {
    let pose = |it: &Placed| (narrow(it.rotation * DVec3::X), narrow(it.position));
    let case = |it: &Case| (pose(&it.scene.a), pose(&it.scene.b), narrow(it.displacement));
    match (cell.query, cell.regime) {
        (Query::Separation, Regime::Apart) => inputs.job(shape, case, |a, b, &(p, q, _)| {
            let (proxyA, proxyB, transform) = (a.proxy, b.proxy, relative(p, q));
            let input = b2DistanceInput { proxyA, proxyB, transform, useRadii: true };
            // SAFETY: a cache of zeros is an empty one.
            used(&unsafe { b2ShapeDistance(&input, &mut zeroed(), null_mut(), 0) }).distance <= 0.0
        }),
        // Only its manifolds give a depth, and it has none for two segments.
        (Query::Separation | Query::Manifold, _) if cell.kinds == [Kind::Segment; 2] => None,
        (Query::Separation | Query::Manifold, _) => inputs.job(shape, case, collide),
        (Query::Cast, _) => inputs.job(shape, case, |a, b, &(p, q, by)| {
            let input = b2ShapeCastPairInput {
                proxyA: b.proxy,
                proxyB: a.proxy,
                transform: relative(q, p),
                translationB: unturned(q, by),
                maxFraction: 1.0,
                canEncroach: false,
            };
            // SAFETY: the input is valid, and only read.
            used(&unsafe { b2ShapeCast(&input) }).hit
        }),
        (Query::Ray, _) => inputs.job(shape, case, |_, b, &(p, q, by)| {
            let (origin, translation) = (unturned(q, p.1 - q.1), unturned(q, by));
            let input = b2RayCastInput { origin, translation, maxFraction: 1.0 };
            // SAFETY: the shape and the input are valid, and only read.
            let hit = unsafe {
                match &b.form {
                    Form::Circle(it) => b2RayCastCircle(it, &input),
                    Form::Capsule(it) => b2RayCastCapsule(it, &input),
                    Form::Segment(it) => b2RayCastSegment(it, &input, false),
                    Form::Polygon(it) => b2RayCastPolygon(it, &input),
                }
            };
            used(&hit).hit
        }),
    }
}
