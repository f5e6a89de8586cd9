//! Box3D. A step of no time finds the contacts and their events, and skips the solver.

#![allow(non_snake_case, reason = "the C structs name their fields so")]

use std::ffi::c_void;
use std::hint::black_box;
use std::mem::zeroed;
use std::ptr::{null_mut, without_provenance_mut};

use boxddd_sys::ffi::*;
use harness::stats::seconds;
use planetree::glam::{Quat, Vec3};

use crate::contender::{Cast, Contender, Pair, time_casts};
use crate::scene::{Dimension, Ground, Model, Pose, Scene};

/// What Box3D takes off every distance to a mesh.
const MESH_REST_OFFSET: f32 = 0.005;

/// Its ids and pointers stay valid until it is dropped.
pub struct Box3d {
    world: b3WorldId,
    bodies: Vec<b3BodyId>,
    cores: Vec<(Vec<Vec3>, f32)>,
    mesh: *mut b3MeshData,
}

fn vector(it: Vec3) -> b3Vec3 {
    b3Vec3 { x: it.x, y: it.y, z: it.z }
}

fn rotation(it: Quat) -> b3Quat {
    b3Quat { v: vector(it.xyz()), s: it.w }
}

/// Drops a heap, and gives the poses after each of `steps` steps of 1/60 s.
pub fn simulate(heap: &Scene, steps: usize) -> Vec<Vec<Pose>> {
    let simulation = Box3d::new(heap, false);
    heap.pen().into_iter().for_each(|wall| simulation.add_block(wall));
    let pose = |&body| {
        // SAFETY: the body is alive.
        let b3Transform { p, q } = unsafe { b3Body_GetTransform(body) };
        (Quat::from_xyzw(q.v.x, q.v.y, q.v.z, q.s), Vec3::new(p.x, p.y, p.z))
    };
    let step = |_| {
        // SAFETY: the world is alive.
        unsafe { b3World_Step(simulation.world, 1.0 / 60.0, 4) };
        simulation.bodies.iter().map(pose).collect()
    };
    (0..steps).map(step).collect()
}

impl Box3d {
    /// With `recycles`, its default, it keeps a manifold until the pair has moved by 0.05.
    pub fn new(scene: &Scene, recycles: bool) -> Self {
        // SAFETY: the definition starts from its default.
        let world = unsafe {
            let world = b3CreateWorld(&b3WorldDef { enableSleep: false, ..b3DefaultWorldDef() });
            if !recycles {
                b3World_SetContactRecycleDistance(world, 0.0);
            }
            world
        };
        let cores = scene.models.iter().map(|model| model.core(Dimension::Three)).collect();
        let mut this = Self { world, bodies: Vec::new(), cores, mesh: null_mut() };
        match scene.ground {
            Ground::Flat => this.add_block(scene.slab()),
            Ground::Hills => this.add_hills(scene),
        }
        for (&model, &pose) in scene.bodies.iter().zip(&scene.frames[0]) {
            this.add_body(&scene.models[model], pose);
        }
        this
    }

    fn add_block(&self, (center, half): (Vec3, Vec3)) {
        // SAFETY: the world is alive, and copies the hull.
        unsafe {
            let body = b3BodyDef { position: vector(center), ..b3DefaultBodyDef() };
            let hull = b3MakeBoxHull(half.x, half.y, half.z);
            let hull = (&raw const hull).cast();
            b3CreateHullShape(b3CreateBody(self.world, &body), &b3DefaultShapeDef(), hull);
        }
    }

    fn add_hills(&mut self, scene: &Scene) {
        let (vertices, mut triangles) = scene.mesh();
        let mut vertices: Vec<_> = vertices.into_iter().map(vector).collect();
        // SAFETY: the counts are those of the arrays, which are copied. The mesh outlives the world.
        unsafe {
            let mesh = b3MeshDef {
                vertices: vertices.as_mut_ptr(),
                vertexCount: vertices.len() as i32,
                indices: triangles.as_mut_ptr().cast(),
                triangleCount: triangles.len() as i32,
                identifyEdges: true,
                ..zeroed()
            };
            self.mesh = b3CreateMesh(&mesh, null_mut(), 0);
            let body = b3CreateBody(self.world, &b3DefaultBodyDef());
            b3CreateMeshShape(body, &b3DefaultShapeDef(), self.mesh, vector(Vec3::ONE));
        }
    }

    fn add_body(&mut self, model: &Model, (turn, position): Pose) {
        let (points, radius) = model.core(Dimension::Three);
        let points: Vec<_> = points.into_iter().map(vector).collect();
        // SAFETY: the world is alive, and copies every shape. The counts are those of `points`.
        unsafe {
            let body = b3BodyDef {
                type_: b3BodyType_b3_dynamicBody,
                position: vector(position),
                rotation: rotation(turn),
                ..b3DefaultBodyDef()
            };
            let body = b3CreateBody(self.world, &body);
            self.bodies.push(body);
            let userData = without_provenance_mut(self.bodies.len());
            let shape = b3ShapeDef { userData, enableContactEvents: true, ..b3DefaultShapeDef() };
            match (model, &points[..]) {
                (_, &[center]) => {
                    _ = b3CreateSphereShape(body, &shape, &b3Sphere { center, radius })
                }
                (_, &[center1, center2]) => {
                    b3CreateCapsuleShape(body, &shape, &b3Capsule { center1, center2, radius });
                }
                (&Model::Cuboid { half_extents: half }, _) => {
                    let hull = b3MakeBoxHull(half.x, half.y, half.z);
                    b3CreateHullShape(body, &shape, (&raw const hull).cast());
                }
                _ => {
                    let hull = b3CreateHull(points.as_ptr(), points.len() as i32, 64);
                    b3CreateHullShape(body, &shape, hull);
                    b3DestroyHull(hull);
                }
            }
        }
    }
}

impl Drop for Box3d {
    fn drop(&mut self) {
        // SAFETY: nothing else frees them, and the world goes first.
        unsafe {
            b3DestroyWorld(self.world);
            if !self.mesh.is_null() {
                b3DestroyMesh(self.mesh);
            }
        }
    }
}

/// Keeps the nearest hit in the `f32` that `nearest` points to.
unsafe extern "C" fn keep_nearest(
    _: b3ShapeId,
    _: b3Pos,
    _: b3Vec3,
    fraction: f32,
    _: u64,
    _: i32,
    _: i32,
    nearest: *mut c_void,
) -> f32 {
    // SAFETY: `cast_shapes` passes a pointer to an `f32`.
    unsafe { nearest.cast::<f32>().write(fraction) };
    fraction
}

impl Contender for Box3d {
    fn frame(&mut self, poses: &[Pose]) -> f64 {
        // SAFETY: the world and its bodies are alive.
        seconds(|| unsafe {
            for (&body, &(turn, position)) in self.bodies.iter().zip(poses) {
                b3Body_SetTransform(body, vector(position), rotation(turn));
            }
            b3World_Step(self.world, 0.0, 1);
            black_box(b3World_GetContactEvents(self.world));
        })
    }

    fn contacts(&self) -> Vec<(Pair, f32)> {
        let mut found = Vec::new();
        // SAFETY: zeros are valid for this plain struct, and each count is that of its array.
        unsafe {
            let mut contacts: [b3ContactData; 64] = zeroed();
            for &body in &self.bodies {
                let count = b3Body_GetContactData(body, contacts.as_mut_ptr(), 64) as usize;
                for contact in &contacts[..count] {
                    let number = |shape| b3Shape_GetUserData(shape).addr() as u32;
                    let pair = (number(contact.shapeIdA), number(contact.shapeIdB));
                    let is_on_mesh = !self.mesh.is_null() && pair.0.min(pair.1) == 0;
                    let offset = if is_on_mesh { MESH_REST_OFFSET } else { 0.0 };
                    for nth in 0..contact.manifoldCount as usize {
                        let manifold = &*contact.manifolds.add(nth);
                        let points = &manifold.points[..manifold.pointCount as usize];
                        found.extend(points.iter().map(|point| (pair, point.separation + offset)));
                    }
                }
            }
        }
        found
    }

    fn cast_rays(&self, casts: &[Cast], fractions: &mut Vec<f32>) -> f64 {
        // SAFETY: it takes no arguments.
        let all = unsafe { b3DefaultQueryFilter() };
        let convert = |cast: &Cast| (vector(cast.start.1), vector(cast.displacement));
        time_casts(casts, fractions, convert, |&(start, motion)| {
            // SAFETY: the world is alive.
            let result = unsafe { b3World_CastRayClosest(self.world, start, motion, all) };
            result.hit.then_some(result.fraction)
        })
    }

    fn cast_shapes(&self, casts: &[Cast], fractions: &mut Vec<f32>) -> f64 {
        // SAFETY: it takes no arguments.
        let all = unsafe { b3DefaultQueryFilter() };
        let convert = |cast: &Cast| {
            let (points, radius) = &self.cores[cast.model];
            let turned = Vec::from_iter(points.iter().map(|&point| vector(cast.start.0 * point)));
            (turned, *radius, vector(cast.start.1), vector(cast.displacement))
        };
        time_casts(casts, fractions, convert, |&(ref points, radius, start, motion)| {
            let proxy =
                b3ShapeProxy { points: points.as_ptr(), count: points.len() as i32, radius };
            let mut nearest = 1.0_f32;
            let context = (&raw mut nearest).cast();
            // SAFETY: the world is alive, and the points and the context outlive the call.
            unsafe {
                b3World_CastShape(
                    self.world,
                    start,
                    &proxy,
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
