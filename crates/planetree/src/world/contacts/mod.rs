//! Contacts and events. Only the pairs of colliders that changed since the last step are worked out.

mod table;

use std::sync::{Arc, OnceLock};

use crate::geometry::lesser;
use crate::{ColliderId, Events, Manifold, Vector, World};
pub(super) use table::Ids;
use table::{Judge, Table};

/// If more than one collider in this many changed, a pass over all pairs is the quickest way to
/// find theirs.
const FEW_CHANGES: usize = 128;

type Filter<T> = Arc<dyn Fn((ColliderId, &T), (ColliderId, &T)) -> bool + Send + Sync>;

/// Two solid colliders that are no farther apart than the world's margin.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactPair<'a, V: Vector> {
    /// The lower id.
    pub a: ColliderId,
    /// The higher id.
    pub b: ColliderId,
    /// At least one; only concave shapes have more. The normals point from `a` toward `b`.
    pub manifolds: &'a [Manifold<V>],
}

impl<'a, V: Vector> ContactPair<'a, V> {
    #[inline]
    fn new(((a, b), manifolds): (Ids, &'a [Manifold<V>])) -> Option<Self> {
        (!manifolds.is_empty()).then_some(Self { a, b, manifolds })
    }

    /// The distance of the deepest contact. Negative if the two penetrate.
    pub fn distance(self) -> f64 {
        let contacts = self.manifolds.iter().flat_map(Manifold::contacts);
        contacts.map(|contact| contact.distance).fold(f64::INFINITY, lesser)
    }
}

#[derive(Clone)]
pub(super) struct Contacts<V: Vector, T> {
    /// As of the last step.
    pub table: Table<V>,
    /// As of now, if there have been changes and someone has asked.
    preview: OnceLock<Table<V>>,
    /// The colliders that were added, edited or removed since the last step.
    changed: Vec<ColliderId>,
    /// The same, by index.
    is_changed: Vec<bool>,
    pub filter: Option<Filter<T>>,
    pub began: Vec<Ids>,
    pub ended: Vec<Ids>,
}

impl<V: Vector, T> Contacts<V, T> {
    pub fn new() -> Self {
        Self {
            table: Table::default(),
            preview: OnceLock::new(),
            changed: Vec::new(),
            is_changed: Vec::new(),
            filter: None,
            began: Vec::new(),
            ended: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn note_change(&mut self, id: ColliderId) {
        if self.preview.get().is_some() {
            self.preview.take();
        }
        if self.is_changed.len() <= id.index() {
            self.is_changed.resize(id.index() + 1, false);
        }
        if !std::mem::replace(&mut self.is_changed[id.index()], true) {
            self.changed.push(id);
        }
    }
}

impl<V: Vector, T: Sync> World<V, T> {
    /// Finds the pairs that began and ceased to touch since the last step: those of
    /// [`contacts`](Self::contacts) and of [`sensor_pairs`](Self::sensor_pairs) together.
    ///
    /// It works only on the pairs of colliders that changed. With the `rayon` feature a large step
    /// uses threads.
    pub fn step(&mut self) -> Events<'_> {
        let mut began = std::mem::take(&mut self.contacts.began);
        let mut ended = std::mem::take(&mut self.contacts.ended);
        began.clear();
        ended.clear();
        if !self.contacts.changed.is_empty() {
            self.contacts.preview.take();
            let mut table = std::mem::take(&mut self.contacts.table);
            let events = self.broad.step();
            events.ended.iter().for_each(|&ids| table.retire(ids));
            events.began.iter().for_each(|&ids| table.insert(ids, false));
            if self.contacts.changed.len() * FEW_CHANGES > self.len() {
                table.revisit_all();
            } else {
                self.for_each_changed_pair(|ids| table.revisit(ids));
            }
            table.refresh(self, |ids, touches| match touches {
                true => began.push(ids),
                false => ended.push(ids),
            });
            self.contacts.table = table;
            let Contacts { changed, is_changed, .. } = &mut self.contacts;
            changed.drain(..).for_each(|id| is_changed[id.index()] = false);
        }
        (self.contacts.began, self.contacts.ended) = (began, ended);
        self.events()
    }

    /// The pairs of solid colliders that are no farther apart than the [`margin`](Self::margin),
    /// sorted by their ids. Two half-spaces are never in contact.
    ///
    /// They are ready after a [`step`](Self::step). After an edit, the first call has to work them
    /// out apart from the step, which is slower.
    pub fn contacts(&self) -> impl Iterator<Item = ContactPair<'_, V>> {
        self.current().touching().filter_map(ContactPair::new)
    }

    /// The one of [`contacts`](Self::contacts) that is between two colliders, given in any order.
    pub fn contact(&self, a: ColliderId, b: ColliderId) -> Option<ContactPair<'_, V>> {
        let ids = (a.min(b), a.max(b));
        ContactPair::new((ids, self.current().manifolds(ids)))
    }

    /// The pairs that overlap and of which one or both are sensors, sorted, each with the lower id
    /// first. The margin plays no part.
    pub fn sensor_pairs(&self) -> impl Iterator<Item = (ColliderId, ColliderId)> {
        self.current().touching().filter(|(_, manifolds)| manifolds.is_empty()).map(|(ids, _)| ids)
    }

    fn current(&self) -> &Table<V> {
        if self.contacts.changed.is_empty() {
            return &self.contacts.table;
        }
        if let Some(preview) = self.contacts.preview.get() {
            return preview;
        }
        // Not inside `get_or_init`: while it waits, a rayon thread may take up a job that asks too.
        let (mut preview, mut near) = (self.contacts.table.clone(), Vec::new());
        self.for_each_changed_pair(|ids| near.push(ids));
        near.sort_unstable();
        near.into_iter().for_each(|ids| preview.insert(ids, false));
        preview.revisit_all();
        preview.refresh(self, |_, _| ());
        self.contacts.preview.get_or_init(|| preview)
    }
}

impl<V: Vector, T> World<V, T> {
    /// What the last step returned, without keeping the world mutably borrowed.
    pub fn events(&self) -> Events<'_> {
        Events { began: &self.contacts.began, ended: &self.contacts.ended }
    }

    /// Lets two colliders touch only if `keep` agrees, given their ids and payloads, the lower id
    /// first. It replaces any earlier filter.
    ///
    /// It is asked again only when either collider or its payload changes. If its answers depend on
    /// anything else, set it again when that changes. It is not part of the stored form.
    pub fn set_pair_filter(
        &mut self,
        keep: impl Fn((ColliderId, &T), (ColliderId, &T)) -> bool + Send + Sync + 'static,
    ) {
        self.contacts.filter = Some(Arc::new(keep));
        self.broad.iter().for_each(|(id, _)| self.contacts.note_change(id));
    }

    /// Whether two colliders pass all the rules but distance: motion, layers and the pair filter.
    #[inline(always)]
    pub(super) fn may_touch(&self, (a, b): Ids) -> bool {
        let living = |id: ColliderId| self.colliders.get(id.index())?.as_ref();
        let (Some(first), Some(second)) = (living(a), living(b)) else { return false };
        first.may_touch(second)
            && self.contacts.filter.as_ref().is_none_or(|keep| match (self.get(a), self.get(b)) {
                (Ok(of_a), Ok(of_b)) => keep((a, of_a), (b, of_b)),
                _ => false,
            })
    }

    /// Visits, once or twice, each pair of a changed collider that the broad phase has or will have.
    fn for_each_changed_pair(&self, mut visit: impl FnMut(Ids)) {
        for &id in &self.contacts.changed {
            let Ok(collider) = self.collider(id) else { continue };
            let mut meet = |other: ColliderId| {
                if other != id && collider.may_touch(self.at(other)) {
                    visit((id.min(other), id.max(other)));
                }
            };
            match (self.broad.aabb(id), self.broad.half_space(id)) {
                (Ok(aabb), _) => {
                    self.broad.boxes().for_each_overlap(aabb, |other, _| meet(other));
                    let reached =
                        self.broad.half_spaces().filter(|(_, solid)| solid.overlaps(aabb));
                    reached.for_each(|(other, _)| meet(other));
                }
                (_, Ok(solid)) => {
                    self.broad.boxes().for_each_overlap(solid, |other, _| meet(other))
                }
                _ => unreachable!("a collider has a box or a half-space"),
            }
        }
    }
}

impl<V: Vector, T: Sync> Judge<V> for World<V, T> {
    #[inline(always)]
    fn is_unchanged(&self, (a, b): Ids) -> bool {
        !(self.contacts.is_changed[a.index()] | self.contacts.is_changed[b.index()])
    }

    #[inline(always)]
    fn touches(&self, ids: Ids, found: &mut Vec<Manifold<V>>) -> bool {
        if !self.may_touch(ids) {
            return false;
        }
        let (a, b) = (self.at(ids.0), self.at(ids.1));
        if a.is_sensor | b.is_sensor {
            return a.posed().overlaps(b.posed());
        }
        let before = found.len();
        a.posed().manifolds(b.posed(), self.margin, found);
        found.len() > before
    }
}
