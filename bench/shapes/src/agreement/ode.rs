//! The Open Dynamics Engine, in double precision. It gives contacts and rays, but no gaps or casts.

use std::f64::consts::FRAC_PI_2;
use std::ffi::{c_char, c_int, c_void};
use std::panic::resume_unwind;
use std::ptr::null_mut;

use anyhow::{Result, ensure};
use planetree::glam::{DQuat, DVec3};

use super::settle::is_ray;
use super::{Peer, guarded};
use crate::reference::{Kind, Placed, Scene};

type Id = *mut c_void;

#[repr(C)]
#[derive(Clone, Copy)]
struct ContactGeom {
    position: [f64; 4],
    normal: [f64; 4],
    depth: f64,
    geoms: [usize; 2],
    sides: [c_int; 2],
}

#[link(name = "ode")]
unsafe extern "C-unwind" {
    safe fn dInitODE();
    safe fn dSetDebugHandler(handler: extern "C-unwind" fn(c_int, *const c_char, *mut c_void));
    fn dCheckConfiguration(token: *const c_char) -> c_int;
    fn dCreatePlane(space: Id, a: f64, b: f64, c: f64, d: f64) -> Id;
    fn dCreateSphere(space: Id, radius: f64) -> Id;
    fn dCreateBox(space: Id, x: f64, y: f64, z: f64) -> Id;
    fn dCreateCapsule(space: Id, radius: f64, length: f64) -> Id;
    fn dCreateCylinder(space: Id, radius: f64, length: f64) -> Id;
    fn dCreateRay(space: Id, length: f64) -> Id;
    fn dGeomRaySet(ray: Id, x: f64, y: f64, z: f64, dx: f64, dy: f64, dz: f64);
    fn dGeomSetPosition(geom: Id, x: f64, y: f64, z: f64);
    fn dGeomSetQuaternion(geom: Id, wxyz: &[f64; 4]);
    fn dGeomDestroy(geom: Id);
    fn dCollide(a: Id, b: Id, most: c_int, contacts: *mut ContactGeom, stride: c_int) -> c_int;
}

/// When one of its assertions fails, ODE aborts unless this unwinds.
extern "C-unwind" fn on_failed_assertion(_: c_int, _: *const c_char, _: *mut c_void) {
    resume_unwind(Box::new(()));
}

struct Geom(Id);

impl Geom {
    fn new(Placed { model, rotation, position }: &Placed) -> Self {
        let (radius, side, space) = (model.half.x, model.half * 2.0, null_mut());
        // ODE's capsules and cylinders lie along z.
        let upright = *rotation * DQuat::from_rotation_x(-FRAC_PI_2);
        // SAFETY: a geom needs no space, and a plane, which cannot be placed, returns early.
        unsafe {
            let (id, turn) = match model.kind {
                Kind::Ball => (dCreateSphere(space, radius), *rotation),
                Kind::Cuboid => (dCreateBox(space, side.x, side.y, side.z), *rotation),
                Kind::Capsule => (dCreateCapsule(space, radius, side.y), upright),
                Kind::Cylinder => (dCreateCylinder(space, radius, side.y), upright),
                _ => {
                    let up = *rotation * DVec3::Y;
                    return Self(dCreatePlane(space, up.x, up.y, up.z, up.dot(*position)));
                }
            };
            dGeomSetPosition(id, position.x, position.y, position.z);
            dGeomSetQuaternion(id, &[turn.w, turn.x, turn.y, turn.z]);
            Self(id)
        }
    }

    fn ray(from: DVec3, by: DVec3) -> Self {
        // SAFETY: a geom needs no space.
        unsafe {
            let id = dCreateRay(null_mut(), by.length());
            dGeomRaySet(id, from.x, from.y, from.z, by.x, by.y, by.z);
            Self(id)
        }
    }

    fn greatest_depth(&self, other: &Self) -> Option<f64> {
        let blank = ContactGeom {
            position: [0.0; 4],
            normal: [0.0; 4],
            depth: 0.0,
            geoms: [0; 2],
            sides: [0; 2],
        };
        let (mut contacts, stride) = ([blank; 16], size_of::<ContactGeom>() as c_int);
        // SAFETY: both geoms are alive, and there is room for 16 contacts.
        let count = unsafe { dCollide(self.0, other.0, 16, contacts.as_mut_ptr(), stride) };
        contacts[..count as usize].iter().map(|it| it.depth).reduce(f64::max)
    }
}

impl Drop for Geom {
    fn drop(&mut self) {
        // SAFETY: nothing else frees the geom.
        unsafe { dGeomDestroy(self.0) }
    }
}

pub struct Ode(());

impl Ode {
    pub fn new() -> Result<Self> {
        // SAFETY: the token ends in a zero byte.
        let is_double = unsafe { dCheckConfiguration(c"ODE_double_precision".as_ptr()) } != 0;
        ensure!(is_double, "ODE must be built in double precision");
        dInitODE();
        dSetDebugHandler(on_failed_assertion);
        Ok(Self(()))
    }
}

impl Peer for Ode {
    const NAME: &str = "ODE";
    const KINDS: &[Kind] =
        &[Kind::HalfSpace, Kind::Ball, Kind::Capsule, Kind::Cuboid, Kind::Cylinder];
    const HAS_GAPS: bool = false;

    fn distance(&self, Scene { a, b }: &Scene) -> Option<Option<f64>> {
        guarded(|| Some(Geom::new(a).greatest_depth(&Geom::new(b)).map(|depth| -depth)))
    }

    fn cast(&self, scene: &Scene, displacement: DVec3) -> Option<Option<f64>> {
        // The depth of a ray's contact is the distance along it.
        let distance =
            || Geom::ray(scene.a.position, displacement).greatest_depth(&Geom::new(&scene.b));
        guarded(|| is_ray(scene).then(|| distance().map(|it| it / displacement.length())))
    }
}
