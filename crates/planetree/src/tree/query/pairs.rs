//! Overlapping pairs, within a tree and between two.

use crate::sort::sort_pairs;
use crate::threads::{self, Share};
use crate::tree::hierarchy::Place;
use crate::tree::index::Index;
use crate::tree::slots::pair_key;
use crate::tree::walk::{Join, Scope};
use crate::{Flow, ProxyId, Tree, Vector, View};

/// The entries of those candidates that are in scope and really touch.
#[inline(always)]
fn confirmed<V: Vector>(
    [(ours, our_scope), (theirs, their_scope)]: [(&Index<V>, Scope<'_, V>); 2],
    firsts: &[u32],
    seconds: &[u32],
) -> impl Iterator<Item = [u32; 2]> {
    firsts.iter().zip(seconds).filter_map(move |(&a, &b)| {
        let (a, b) = (Place(a), Place(b));
        let kept = our_scope.admits(ours.hierarchy.child(a))
            && their_scope.admits(theirs.hierarchy.child(b))
            && ours.confirms(a, theirs, b);
        kept.then(|| [ours.hierarchy.entry(a), theirs.hierarchy.entry(b)])
    })
}

impl<'a, V: Vector, T> View<'a, V, T> {
    /// See [`Tree::for_each_pair`].
    #[inline]
    pub fn for_each_pair<F: Flow>(self, mut visit: impl FnMut(ProxyId, ProxyId) -> F) -> F {
        let mut flow = F::CONTINUE;
        let ordered = |a: ProxyId, b| visit(a.min(b), a.max(b));
        Join::within(self.scope(), Share::ALL, &mut self.confirming(self, &mut flow, ordered));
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
        let shares = threads::count_for(self.tree.len(), 4096);
        let mut keys = threads::gather(shares, |share, keys| {
            Join::within(scope, Share { index: share, of: shares }, &mut |firsts, seconds| {
                let pairs = confirmed([(index, scope); 2], firsts, seconds);
                keys.extend(pairs.map(|[a, b]| pair_key(a, b)));
                true
            });
        });
        sort_pairs(&mut keys, &mut Vec::new());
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
            let sides = [(&self.tree.index, self.scope()), (&other.tree.index, other.scope())];
            for [a, b] in confirmed(sides, firsts, seconds) {
                *flow = visit(self.tree.slots.id(a), other.tree.slots.id(b));
                if flow.stops() {
                    return false;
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
