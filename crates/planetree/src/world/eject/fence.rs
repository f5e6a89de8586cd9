//! Keeps the middle of a shape from passing through fixed colliders, and so from leaving a room.

use super::is_half_space;
use crate::geometry::directions::split;
use crate::world::scene::Obstacles;
use crate::{Collider, ColliderId, Motion, Posed, Ray, ShapeKind, Vector};

pub struct Fence<'a, V: Vector> {
    obstacles: &'a dyn Obstacles<V>,
    middle: Option<V>,
    /// What the shape is sunk in already, sorted. The way out may lead through these, if solid.
    entered: Vec<ColliderId>,
}

impl<'a, V: Vector> Fence<'a, V> {
    pub fn new(
        obstacles: &'a dyn Obstacles<V>,
        shape: Posed<'_, V>,
        entered: Vec<ColliderId>,
    ) -> Self {
        Self { obstacles, middle: shape.aabb().ok().flatten().map(|aabb| aabb.center()), entered }
    }

    /// Whether it bars the straight way between two offsets of the shape.
    pub fn bars(&self, from: V, to: V) -> bool {
        let (Some(middle), Some((way, length))) = (self.middle, split(to - from)) else {
            return false;
        };
        let Ok(ray) = Ray::new(middle + from, way) else { return true };
        let is_fixed = |it: &Collider<V>| it.motion == Motion::Fixed && !is_half_space(it);
        let is_fence = |id, it: &Collider<V>| {
            let is_surface = matches!(it.shape.kind(), ShapeKind::Mesh(mesh) if !mesh.is_solid());
            is_fixed(it) && (is_surface || self.entered.binary_search(&id).is_err())
        };
        // A middle that is buried has to come out somewhere.
        self.obstacles.probe(ray, length, &is_fence).is_some()
            && self.obstacles.probe(ray, 0.0, &|_, it| is_fixed(it)).is_none()
    }
}
