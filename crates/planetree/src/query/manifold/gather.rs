//! Collects candidate contacts, and keeps the few that bear the load best.

use super::{Contact, ContactId, Manifold};
use crate::Vector;
use crate::geometry::directions::{across, cross, greatest};
use crate::geometry::lesser;

/// `ROOM` is one more than the candidates that are likely. In 3D, further ones make it thin out.
pub struct Gathered<V, const ROOM: usize> {
    contacts: [Contact<V>; ROOM],
    len: usize,
    /// The distance of the deepest.
    least: f64,
    /// Candidates farther than this are ignored.
    limit: f64,
    /// A later candidate must be deeper by this much to count as the deepest.
    bias: f64,
}

impl<V: Vector, const ROOM: usize> Gathered<V, ROOM> {
    #[inline(always)]
    pub fn new(limit: f64, bias: f64) -> Self {
        let blank = Contact { point: V::ZERO, distance: 0.0, id: ContactId(0) };
        Self { contacts: [blank; ROOM], len: 0, least: f64::INFINITY, limit, bias }
    }

    #[inline(always)]
    pub fn contacts(&self) -> &[Contact<V>] {
        &self.contacts[..self.len]
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        (self.len, self.least) = (0, f64::INFINITY);
    }

    /// `id` must be new.
    #[inline(always)]
    pub fn add(&mut self, point: V, distance: f64, id: ContactId, normal: V) {
        if V::DIM == 3 && self.len == ROOM {
            self.thin_out(normal);
        }
        self.contacts[self.len] = Contact { point, distance, id };
        self.len += usize::from(distance <= self.limit);
        self.least = lesser(distance, self.least);
    }

    /// As `add`, but of two candidates with one id the deeper stays.
    #[inline(always)]
    pub fn merge(&mut self, point: V, distance: f64, id: ContactId, normal: V) {
        match self.contacts[..self.len].iter_mut().find(|it| it.id == id) {
            Some(old) if distance < old.distance => {
                *old = Contact { point, distance, id };
                self.least = lesser(distance, self.least);
            }
            Some(_) => {}
            None => self.add(point, distance, id, normal),
        }
    }

    #[inline(always)]
    pub fn wants(&self, distance: f64) -> bool {
        distance <= self.limit
    }

    /// Whether any candidate is this deep.
    #[inline(always)]
    pub fn reaches(&self, distance: f64) -> bool {
        self.least <= lesser(distance, self.limit)
    }

    /// Near ties go to corners, and then to the earlier candidate, so the choice does not flicker.
    #[inline(never)]
    fn thin_out(&mut self, normal: V) {
        let all = self.contacts();
        let deepest = all.iter().position(|it| it.distance <= self.least + self.bias).unwrap_or(0);
        let favour =
            |it: usize| if all[it].id.is_corner() { 1.0 } else { 0.95 } - 0.002 * it as f64;
        let chosen = bearing(all.len(), |it| all[it].point, normal, deepest, favour);
        let mut kept = chosen.iter().fold(0_u32, |bits, index| bits | 1 << index);
        self.len = 0;
        while kept != 0 {
            self.contacts[self.len] = self.contacts[kept.trailing_zeros() as usize];
            (self.len, kept) = (self.len + 1, kept & (kept - 1));
        }
    }

    /// `place` takes a candidate's point and distance to those of a contact in the world.
    #[inline(always)]
    pub fn finish(
        &mut self,
        local_normal: V,
        normal: V,
        is_swapped: bool,
        place: impl Fn(V, f64) -> (V, f64),
    ) -> Manifold<V> {
        let most = 2 * (V::DIM - 1);
        if self.len > most {
            self.thin_out(local_normal);
        }
        let len = self.len.min(most);
        // Spare places repeat a contact, which costs less than a branch.
        let contact = |index: usize| {
            let it = &self.contacts[if index < len { index % ROOM } else { 0 }];
            let (point, distance) = place(it.point, it.distance);
            Contact { point, distance, id: it.id.swapped_if(is_swapped) }
        };
        let (first, second) = (contact(0), contact(1));
        let contacts = if len > 2 {
            [first, second, contact(2), contact(3)]
        } else {
            [first, second, first, first]
        };
        Manifold { normal: if is_swapped { -normal } else { normal }, contacts, len }
    }
}

/// Of `count` points: the deepest, the farthest from it and, in 3D, the two that add the most area.
/// Some may repeat. `favour` scales each point's distance from the deepest.
#[inline(always)]
pub fn bearing<V: Vector>(
    count: usize,
    point: impl Fn(usize) -> V,
    normal: V,
    deepest: usize,
    favour: impl Fn(usize) -> f64,
) -> [usize; 4] {
    let reach = |index: usize| across(point(index) - point(deepest), normal) * favour(index);
    let (farthest, _) = greatest((0..count).map(|it| reach(it).dot(reach(it))));
    if V::DIM == 2 {
        return [deepest, farthest, deepest, deepest];
    }
    let side = cross(normal, reach(farthest));
    let widest = |side: V| greatest((0..count).map(|it| reach(it).dot(side))).0;
    [deepest, farthest, widest(side), widest(-side)]
}
