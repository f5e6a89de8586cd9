//! The tree inside a mesh or compound. It never changes, and keeps no boxes in `f64`: whoever walks
//! it tests each part exactly.

use std::ops::ControlFlow;

use super::hierarchy::{Bounds, Columns, ENTRY, Hierarchy};
use super::walk::{Aim, BoxProbe, PairWalk, Scope, Slope, Walk, depth_first};
use crate::{Aabb, Vector};

/// What a visitor returns in place of a new limit to end the walk.
pub const STOP: f64 = -1.0;

pub struct PartTree<V: Vector> {
    pub(super) hierarchy: Hierarchy<V>,
    pub(super) origin: V,
    /// Around all parts, exactly.
    pub bounds: Aabb<V>,
}

impl<V: Vector> PartTree<V> {
    /// There is at least one box. Rounding is finest near `origin`.
    pub fn new(origin: V, mut boxes: impl ExactSizeIterator<Item = Aabb<V>>) -> Self {
        let (mut columns, mut hierarchy, len) = (Columns::new(), Hierarchy::new(), boxes.len());
        columns.reset::<V>(len);
        let mut bounds = boxes.next().expect("there is a box");
        columns.push(0, Bounds::rounded(bounds, origin));
        for (part, aabb) in (1..).zip(boxes) {
            columns.push(part, Bounds::rounded(aabb, origin));
            bounds = bounds.union(aabb);
        }
        hierarchy.build(&mut columns, len);
        Self { hierarchy, origin, bounds }
    }

    /// Adds a part that is so far from the rest that it would mislead the bulk build.
    pub fn push(&mut self, aabb: Aabb<V>) {
        self.hierarchy.insert(self.hierarchy.len as u32, Bounds::rounded(aabb, self.origin));
        self.bounds = self.bounds.union(aabb);
    }

    #[inline(always)]
    fn scope(&self) -> Scope<'_, V> {
        Scope { hierarchy: &self.hierarchy, layers: None }
    }

    /// The parts whose boxes may touch `aabb`.
    #[inline(always)]
    pub fn overlapping<B>(
        &self,
        aabb: Aabb<V>,
        mut visit: impl FnMut(u32) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut walk = Walk::new(self.scope(), BoxProbe::new(aabb, self.origin), ());
        while let Some((part, _)) = walk.next() {
            visit(part)?;
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    pub fn for_each_in(&self, aabb: Aabb<V>, mut visit: impl FnMut(u32)) {
        let _ = self.overlapping::<()>(aabb, |part| {
            visit(part);
            ControlFlow::Continue(())
        });
    }

    /// The first answer that `test` gives for a part whose box may touch `aabb`.
    #[inline(always)]
    pub fn find_in<T>(&self, aabb: Aabb<V>, mut test: impl FnMut(u32) -> Option<T>) -> Option<T> {
        let visit = |part| test(part).map_or(ControlFlow::Continue(()), ControlFlow::Break);
        self.overlapping(aabb, visit).break_value()
    }

    /// The parts that may be within a limit of a point, box, ray or sweep, roughly nearest first.
    /// `visit` returns the new limit.
    #[inline(always)]
    pub fn nearest_first(&self, aim: &impl Aim<V>, limit: f64, mut visit: impl FnMut(u32) -> f64) {
        let visit = &mut |place| visit(self.hierarchy.entry(place));
        depth_first(self.scope(), (aim, &self.origin), limit, &mut (), visit);
    }

    /// The parts that may reach below a level along `up`, roughly lowest first. `visit` returns
    /// the new level.
    pub fn lowest_first(&self, up: V, level: f64, mut visit: impl FnMut(u32) -> f64) {
        let floor = self.bounds.support(-up);
        let height = |level: f64| (level - floor.dot(up)).max(0.0);
        self.nearest_first(&Slope { up, floor }, height(level), |part| height(visit(part)));
    }

    /// The pairs of parts that may be within a limit of each other, roughly nearest first.
    ///
    /// `aim` is given a side (0 for `self`), a box of that side and, if the box is that of one
    /// part, the part. It says how the other side sees it. `visit` returns the new limit.
    pub fn nearest_pairs_first<A: Aim<V>>(
        &self,
        other: &Self,
        limit: f64,
        aim: impl Fn(usize, Aabb<V>, Option<u32>) -> A,
        visit: &mut dyn FnMut([u32; 2]) -> f64,
    ) {
        PairWalk { trees: [self, other], limit, aim, visit }.run();
    }

    /// The parts below every node whose box `is_wanted`. Both closures are lent `state`.
    pub fn prune<S>(
        &self,
        state: &mut S,
        is_wanted: impl Fn(&mut S, Aabb<V>) -> bool,
        visit: impl Fn(&mut S, u32),
    ) {
        let mut waiting = Vec::from_iter(self.hierarchy.root);
        while let Some(node) = waiting.pop() {
            if !is_wanted(state, self.enclosing(self.hierarchy.link(node).bounds)) {
                continue;
            }
            for child in self.hierarchy.places_in(node).map(|it| self.hierarchy.child(it)) {
                match child & ENTRY {
                    0 => waiting.push(child),
                    _ => visit(state, child & !ENTRY),
                }
            }
        }
    }

    /// A box around every box that rounds to within `bounds`.
    #[inline(always)]
    pub(super) fn enclosing(&self, bounds: Bounds<V>) -> Aabb<V> {
        let (min, max) = (bounds.widened().min(), bounds.widened().max());
        let error = |it: V| V::from_fn(|i| it[i].abs() * f64::from(f32::EPSILON) + 1e-37);
        Aabb::from_ordered(min - error(min) + self.origin, max + error(max) + self.origin)
    }
}
