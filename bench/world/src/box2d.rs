//! Box2D. A step of no time finds the contacts and their events, and skips the solver.

#![allow(non_snake_case, reason = "the C structs name their fields so")]

use std::ffi::c_void;
use std::hint::black_box;
use std::mem::zeroed;
use std::ptr::without_provenance_mut;

use boxdd_sys::ffi::*;
use harness::stats::seconds;
use planetree::glam::{Quat, Vec3};

use crate::contender::{Cast, Contender, Pair, time_casts};
use crate::scene::{Dimension, Ground, Pose, Scene};

/// Its ids stay valid until it is dropped.
pub struct Box2d {
    world: b2WorldId,
    bodies: Vec<b2BodyId>,
    cores: Vec<(Vec<b2Vec2>, f32)>,
}

fn vector(it: Vec3) -> b2Vec2 {
    b2Vec2 { x: it.x, y: it.y }
}

fn rotation(it: Quat) -> b2Rot {
    let x_axis = it * Vec3::X;
    b2Rot { c: x_axis.x, s: x_axis.y }
}

/// Drops a heap, and gives the poses after each of `steps` steps of 1/60 s.
pub fn simulate(heap: &Scene, steps: usize) -> Vec<Vec<Pose>> {
    let simulation = Box2d::new(heap, false);
    heap.pen().into_iter().for_each(|wall| simulation.add_block(wall));
    let pose = |&body| {
        // SAFETY: the body is alive.
        let b2Transform { p, q } = unsafe { b2Body_GetTransform(body) };
        (Quat::from_rotation_z(q.s.atan2(q.c)), Vec3::new(p.x, p.y, 0.0))
    };
    let step = |_| {
        // SAFETY: the world is alive.
        unsafe { b2World_Step(simulation.world, 1.0 / 60.0, 4) };
        simulation.bodies.iter().map(pose).collect()
    };
    (0..steps).map(step).collect()
}

impl Box2d {
    /// With `recycles`, its default, it keeps a manifold until the pair has moved by 0.05.
    pub fn new(scene: &Scene, recycles: bool) -> Self {
        // SAFETY: the definition starts from its default.
        let world = unsafe {
            let world = b2CreateWorld(&b2WorldDef { enableSleep: false, ..b2DefaultWorldDef() });
            if !recycles {
                b2World_SetContactRecycleDistance(world, 0.0);
            }
            world
        };
        let cores = scene.models.iter().map(|model| model.core(Dimension::Two));
        let cores =
            cores.map(|(points, radius)| (points.into_iter().map(vector).collect(), radius));
        let mut this = Self { world, bodies: Vec::new(), cores: cores.collect() };
        match scene.ground {
            Ground::Flat => this.add_block(scene.slab()),
            Ground::Hills => this.add_hills(scene),
        }
        for (&model, &pose) in scene.bodies.iter().zip(&scene.frames[0]) {
            this.add_body(model, pose);
        }
        // SAFETY: the world is alive.
        unsafe { b2World_RebuildStaticTree(world) };
        this
    }

    fn add_block(&self, (center, half): (Vec3, Vec3)) {
        // SAFETY: the world is alive, and copies the polygon.
        unsafe {
            let body = b2BodyDef { position: vector(center), ..b2DefaultBodyDef() };
            let body = b2CreateBody(self.world, &body);
            b2CreatePolygonShape(body, &b2DefaultShapeDef(), &b2MakeBox(half.x, half.y));
        }
    }

    fn add_hills(&self, scene: &Scene) {
        let points: Vec<_> = scene.polyline().into_iter().map(vector).collect();
        // SAFETY: the count is that of the points, which are copied.
        unsafe {
            let (points, count) = (points.as_ptr(), points.len() as i32);
            let chain = b2ChainDef { points, count, ..b2DefaultChainDef() };
            b2CreateChain(b2CreateBody(self.world, &b2DefaultBodyDef()), &chain);
        }
    }

    fn add_body(&mut self, model: usize, (turn, position): Pose) {
        let (ref points, radius) = self.cores[model];
        // SAFETY: the world is alive, and copies every shape. The count is that of `points`.
        unsafe {
            let body = b2BodyDef {
                type_: b2BodyType_b2_dynamicBody,
                position: vector(position),
                rotation: rotation(turn),
                ..b2DefaultBodyDef()
            };
            let body = b2CreateBody(self.world, &body);
            self.bodies.push(body);
            let userData = without_provenance_mut(self.bodies.len());
            let shape = b2ShapeDef { userData, enableContactEvents: true, ..b2DefaultShapeDef() };
            match points[..] {
                [center] => b2CreateCircleShape(body, &shape, &b2Circle { center, radius }),
                [center1, center2] => {
                    b2CreateCapsuleShape(body, &shape, &b2Capsule { center1, center2, radius })
                }
                _ => {
                    let hull = b2ComputeHull(points.as_ptr(), points.len() as i32);
                    b2CreatePolygonShape(body, &shape, &b2MakePolygon(&hull, 0.0))
                }
            };
        }
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        // SAFETY: nothing else frees it.
        unsafe { b2DestroyWorld(self.world) }
    }
}

/// Keeps the nearest hit in the `f32` that `nearest` points to.
unsafe extern "C" fn keep_nearest(
    _: b2ShapeId,
    _: b2Pos,
    _: b2Vec2,
    fraction: f32,
    nearest: *mut c_void,
) -> f32 {
    // SAFETY: `cast_shapes` passes a pointer to an `f32`.
    unsafe { nearest.cast::<f32>().write(fraction) };
    fraction
}

impl Contender for Box2d {
    fn frame(&mut self, poses: &[Pose]) -> f64 {
        let poses: Vec<_> = poses.iter().map(|&(turn, at)| (vector(at), rotation(turn))).collect();
        // SAFETY: the world and its bodies are alive.
        seconds(|| unsafe {
            for (&body, &(position, turn)) in self.bodies.iter().zip(&poses) {
                b2Body_SetTransform(body, position, turn);
            }
            b2World_Step(self.world, 0.0, 1);
            black_box(b2World_GetContactEvents(self.world));
        })
    }

    fn contacts(&self) -> Vec<(Pair, f32)> {
        let mut found = Vec::new();
        // SAFETY: zeros are valid for this plain struct, and the count is that of the array.
        unsafe {
            let mut contacts: [b2ContactData; 64] = zeroed();
            for &body in &self.bodies {
                let count = b2Body_GetContactData(body, contacts.as_mut_ptr(), 64) as usize;
                for contact in &contacts[..count] {
                    let number = |shape| b2Shape_GetUserData(shape).addr() as u32;
                    let pair = (number(contact.shapeIdA), number(contact.shapeIdB));
                    let points = &contact.manifold.points[..contact.manifold.pointCount as usize];
                    found.extend(points.iter().map(|point| (pair, point.separation)));
                }
            }
        }
        found
    }

    fn cast_rays(&self, casts: &[Cast], fractions: &mut Vec<f32>) -> f64 {
        // SAFETY: it takes no arguments.
        let all = unsafe { b2DefaultQueryFilter() };
        let convert = |cast: &Cast| (vector(cast.start.1), vector(cast.displacement));
        time_casts(casts, fractions, convert, |&(start, motion)| {
            // SAFETY: the world is alive.
            let result = unsafe { b2World_CastRayClosest(self.world, start, motion, all) };
            result.hit.then_some(result.fraction)
        })
    }

    fn cast_shapes(&self, casts: &[Cast], fractions: &mut Vec<f32>) -> f64 {
        // SAFETY: it takes no arguments.
        let all = unsafe { b2DefaultQueryFilter() };
        let convert = |cast: &Cast| {
            let (ref points, radius) = self.cores[cast.model];
            let (count, turn) = (points.len() as i32, rotation(cast.start.0));
            // SAFETY: the count is that of the points, which are copied.
            let proxy = unsafe {
                b2MakeOffsetProxy(points.as_ptr(), count, radius, vector(Vec3::ZERO), turn)
            };
            (proxy, vector(cast.start.1), vector(cast.displacement))
        };
        time_casts(casts, fractions, convert, |&(ref proxy, start, motion)| {
            let mut nearest = 1.0_f32;
            let context = (&raw mut nearest).cast();
            // SAFETY: the world is alive, and the context outlives the call.
            unsafe {
                b2World_CastShape(
                    self.world,
                    start,
                    proxy,
                    motion,
                    all,
                    Some(keep_nearest),
                    context,
                )
            };
            Some(nearest)
        })
    }
}
