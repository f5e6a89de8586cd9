//! A compound answers with the best of its children's answers.

use super::{Best, rounding};
use crate::query::cast::cast as cast_parts;
use crate::query::manifold::Pool;
use crate::query::separation::within;
use crate::query::{Posed, Projection, Separation, ShapeHit};
use crate::tree::parts::{Part, STOP};
use crate::{Aabb, Compound, Ray, RayHit, Sweep, Vector};

fn child<V: Vector>(compound: &Compound<V>, index: u32) -> Posed<'_, V> {
    let (shape, pose) = &compound.children()[index as usize];
    shape.at(*pose)
}

/// A box around the guest. A half-space may be near any child.
fn surround<V: Vector>(compound: &Compound<V>, guest: &Posed<'_, V>) -> Aabb<V> {
    guest.bounds().map_or(compound.tree().bounds, |aabb| aabb.padded(rounding(guest)))
}

pub fn overlaps<V: Vector>(compound: &Compound<V>, guest: Posed<'_, V>) -> bool {
    let meets = |index| child(compound, index).overlaps(guest).then_some(());
    compound.tree().find_in(surround(compound, &guest), meets).is_some()
}

pub fn separation<V: Vector>(
    compound: &Compound<V>,
    guest: Posed<'_, V>,
    limit: f64,
) -> Option<Separation<V>> {
    let mut best = Best::within(limit);
    compound.tree().nearest_first(&surround(compound, &guest), limit, |index| {
        let it = within(&child(compound, index), &guest, best.value);
        best.offer(index, it.map(|it| (it.distance, it)))
    });
    Some(best.found?.1)
}

pub fn contacts<V: Vector>(compound: &Compound<V>, guest: Posed<'_, V>, margin: f64) -> Pool<V> {
    let (mut pool, mut manifolds) = (Pool::new(), Vec::new());
    compound.tree().for_each_in(
        surround(compound, &guest).padded(margin),
        |Part { index, .. }| {
            child(compound, index).manifolds(guest, margin, &mut manifolds);
            manifolds.drain(..).for_each(|manifold| pool.add_manifold(&manifold, [index, 0]));
        },
    );
    pool
}

pub fn cast<V: Vector>(
    compound: &Compound<V>,
    guest: Posed<'_, V>,
    motion: V,
    slack: f64,
) -> Option<ShapeHit<V>> {
    let sweep = Sweep::unchecked(surround(compound, &guest).padded(slack), motion);
    let mut best = Best::within(1.0);
    compound.tree().nearest_first(&sweep, 1.0, |index| {
        let hit = cast_parts(&guest, motion, &child(compound, index), slack);
        // Penetrating one child counts for more than touching another.
        best.offer(index, hit.map(|it| (it.fraction - f64::from(it.started_penetrating), it)))
    });
    best.found.map(|(index, hit)| ShapeHit { child: Some(index), ..hit })
}

#[inline(never)]
pub fn cast_ray<V: Vector>(compound: &Compound<V>, ray: Ray<V>, limit: f64) -> Option<RayHit<V>> {
    let mut best = Best::within(limit);
    compound.tree().nearest_first(&ray, limit, |index| {
        let hit = child(compound, index).cast_ray(ray, best.value);
        best.offer(index, hit.map(|it| (it.distance, it)))
    });
    best.found.map(|(index, hit)| RayHit { child: Some(index), ..hit })
}

pub fn contains<V: Vector>(compound: &Compound<V>, point: V) -> bool {
    let mut is_inside = false;
    compound.tree().nearest_first(&point, 0.0, |index| {
        is_inside = child(compound, index).contains(point);
        if is_inside { STOP } else { 0.0 }
    });
    is_inside
}

pub fn project<V: Vector>(compound: &Compound<V>, point: V, limit: f64) -> Option<Projection<V>> {
    let mut best = Best::within(limit);
    compound.tree().nearest_first(&point, limit, |index| {
        let it = child(compound, index).projection_within(point, best.value.max(0.0));
        best.offer(index, it.map(|it| (it.distance, it)))
    });
    best.found.map(|(index, it)| Projection { child: Some(index), ..it })
}
