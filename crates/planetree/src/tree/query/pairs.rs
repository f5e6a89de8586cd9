//! Overlapping pairs, within a tree and between two.

use crate::threads;
use crate::tree::hierarchy::Place;
use crate::tree::walk::Join;
use crate::{Flow, ProxyId, Tree, Vector, View};

impl<'a, V: Vector, T> View<'a, V, T> {
    /// See [`Tree::for_each_pair`].
    #[inline]
    pub fn for_each_pair<F: Flow>(self, mut visit: impl FnMut(ProxyId, ProxyId) -> F) -> F {
        let mut flow = F::CONTINUE;
        if let Some(root) = self.tree.index.hierarchy.root {
            let mut report = self.confirming(self, &mut flow, |a, b| visit(a.min(b), a.max(b)));
            Join::within(self.scope(), root, true, &mut report);
        }
        flow
    }

    /// See [`Tree::for_each_pair_with`].
    pub fn for_each_pair_with<'b, U: 'b, F: Flow>(
        self,
        other: impl Into<View<'b, V, U>>,
        mut visit: impl FnMut(ProxyId, ProxyId) -> F,
    ) -> F {
        let other = other.into();
        let (ours, theirs) = (&self.tree.index, &other.tree.index);
        if ours.origin != theirs.origin {
            // Lanes about different origins cannot be compared.
            return match self.tree.len() <= other.tree.len() {
                true => self.query_each(other, visit),
                false => other.query_each(self, |b, a| visit(a, b)),
            };
        }
        let mut flow = F::CONTINUE;
        if let Some(root) = ours.hierarchy.root {
            let (level, places) = (ours.hierarchy.height() - 1, ours.hierarchy.places_in(root));
            let mut report = self.confirming(other, &mut flow, visit);
            Join::against([self.scope(), other.scope()], level, places, &mut report);
        }
        flow
    }

    /// See [`Tree::pairs`].
    pub fn pairs(self) -> Vec<(ProxyId, ProxyId)> {
        let (index, scope) = (&self.tree.index, self.scope());
        let mut keys = Vec::new();
        let keep = |a: Place, b: Place| {
            let children = [a, b].map(|place| index.hierarchy.child(place));
            scope.admits(children[0]) && scope.admits(children[1]) && index.confirms(a, index, b)
        };
        Join::collect_within(scope, &mut keys, &keep);
        threads::sort(&mut keys);
        keys.iter().map(|&key| self.tree.slots.pair(key)).collect()
    }

    /// Turns batches of candidates into calls of `visit`, and leaves its last answer in `flow`.
    #[inline(always)]
    fn confirming<U, F: Flow>(
        self,
        other: View<'_, V, U>,
        flow: &mut F,
        mut visit: impl FnMut(ProxyId, ProxyId) -> F,
    ) -> impl FnMut(&[u32], &[u32]) -> bool {
        move |firsts, seconds| {
            let (ours, theirs) = (&self.tree.index, &other.tree.index);
            for (&a, &b) in firsts.iter().zip(seconds) {
                let (a, b) = (Place(a), Place(b));
                if self.scope().admits(ours.hierarchy.child(a))
                    && other.scope().admits(theirs.hierarchy.child(b))
                    && ours.confirms(a, theirs, b)
                {
                    let a = self.tree.slots.id(ours.hierarchy.entry(a));
                    *flow = visit(a, other.tree.slots.id(theirs.hierarchy.entry(b)));
                    if flow.stops() {
                        return false;
                    }
                }
            }
            true
        }
    }

    fn query_each<U, F: Flow>(
        self,
        other: View<'_, V, U>,
        mut visit: impl FnMut(ProxyId, ProxyId) -> F,
    ) -> F {
        let everywhere = self.tree.root().map(|root| root.aabb());
        let flows =
            everywhere.into_iter().flat_map(|region| self.overlaps(region)).map(|(a, _)| {
                other.for_each_overlap(self.tree.index.aabb(a.entry), |b, _| visit(a, b))
            });
        flows.into_iter().find(F::stops).unwrap_or(F::CONTINUE)
    }
}

impl<V: Vector, T> Tree<V, T> {
    /// Calls `visit` once for each two boxes that touch, with the lower id first. The pairs come
    /// in no particular order. It allocates nothing.
    #[inline]
    pub fn for_each_pair<F: Flow>(&self, visit: impl FnMut(ProxyId, ProxyId) -> F) -> F {
        self.view().for_each_pair(visit)
    }

    /// Calls `visit` with a box of this tree and a box of `other`, for each two that touch.
    /// `other` is a `&Tree` or a [`View`].
    pub fn for_each_pair_with<'b, U: 'b, F: Flow>(
        &self,
        other: impl Into<View<'b, V, U>>,
        visit: impl FnMut(ProxyId, ProxyId) -> F,
    ) -> F {
        self.view().for_each_pair_with(other, visit)
    }

    /// All pairs of boxes that touch, sorted. With the `rayon` feature it uses threads.
    pub fn pairs(&self) -> Vec<(ProxyId, ProxyId)> {
        self.view().pairs()
    }
}
