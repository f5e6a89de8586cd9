//! Collects the contacts of many convex parts, and makes one manifold for each normal.

use super::gather::{Gathered, bearing};
use super::{Contact, ContactId, Manifold, clip};
use crate::geometry::directions::{greatest, perpendicular};
use crate::query::Separation;
use crate::query::pair::Pair;
use crate::{Pose, Vector};

/// Normals that round to the same multiple of one over this count as one.
const NORMAL_STEPS: f64 = 262_143.0;

pub struct Pool<V> {
    candidates: Vec<Candidate<V>>,
}

#[derive(Clone, Copy)]
struct Candidate<V> {
    /// The rounded normal.
    group: u64,
    normal: V,
    contact: Contact<V>,
}

impl<V: Vector> Pool<V> {
    pub fn new() -> Self {
        Self { candidates: Vec::new() }
    }

    /// `parts` names the part of each shape that the contact is on.
    #[inline]
    fn add(&mut self, normal: V, contact: Contact<V>, parts: [u32; 2]) {
        let step = |axis: usize| ((normal[axis] + 1.0) * NORMAL_STEPS + 0.5) as u64;
        let group = (0..V::DIM).fold(0, |key, axis| key << 20 | step(axis));
        // An odd factor loses no bits, so that ids meet only by a remote chance.
        let parts = (u64::from(parts[0]) << 32 | u64::from(parts[1])).wrapping_add(1);
        let id =
            ContactId(contact.id.0.rotate_left(17) ^ parts.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        if self.candidates.capacity() == 0 {
            self.candidates.reserve(16);
        }
        self.candidates.push(Candidate { group, normal, contact: Contact { id, ..contact } });
    }

    pub fn add_separation(&mut self, it: &Separation<V>, parts: [u32; 2]) {
        let point = it.points[0] + it.normal * (0.5 * it.distance);
        self.add(
            it.normal,
            Contact { point, distance: it.distance, id: ContactId::CLOSEST },
            parts,
        );
    }

    pub fn add_manifold(&mut self, manifold: &Manifold<V>, parts: [u32; 2]) {
        manifold.contacts().iter().for_each(|&it| self.add(manifold.normal, it, parts));
    }

    /// Adds the contacts of a pair along `normal` that are within `margin`, if `is_wanted` given
    /// their point on the first shape and their distance. That shape has no radius, and is at the
    /// origin. Returns the least distance added.
    pub fn add_clipped(
        &mut self,
        pair: &Pair<'_, V>,
        normal: V,
        margin: f64,
        parts: [u32; 2],
        is_wanted: impl Fn(V, f64) -> bool,
    ) -> f64 {
        let mut gathered = Gathered::<V, 9>::new(margin + pair.radius(), 0.0);
        clip::clip(pair, normal, &mut gathered);
        let mut least = f64::INFINITY;
        for contact in gathered.contacts() {
            let distance = contact.distance - pair.radius();
            if is_wanted(contact.point, distance) {
                let point = contact.point + normal * (0.5 * distance);
                self.add(normal, Contact { point, distance, id: contact.id }, parts);
                least = least.min(distance);
            }
        }
        least
    }

    /// The deepest contact; the first of equals.
    pub fn deepest(&self) -> Option<Separation<V>> {
        let (index, _) = greatest(self.candidates.iter().map(|it| -it.contact.distance));
        self.candidates.get(index).map(Candidate::separation)
    }

    pub fn separations(&self) -> impl Iterator<Item = Separation<V>> {
        self.candidates.iter().map(Candidate::separation)
    }

    pub fn keep_within(&mut self, margin: f64) {
        self.candidates.retain(|it| it.contact.distance <= margin);
    }

    /// Makes no contact deeper than `distance`.
    pub fn limit_depth(&mut self, distance: f64) {
        for it in &mut self.candidates {
            it.contact.distance = it.contact.distance.max(distance);
        }
    }

    /// Takes the contacts to the world by `pose`. Those within `tolerance` of each other are one.
    pub fn finish(
        mut self,
        pose: &Pose<V>,
        is_swapped: bool,
        tolerance: f64,
        found: &mut Vec<Manifold<V>>,
    ) {
        self.candidates.sort_unstable_by_key(|it| (it.group, it.contact.id));
        let rotation = pose.matrix();
        for group in self.candidates.chunk_by(|a, b| a.group == b.group) {
            let chosen = choose(group, tolerance);
            let (first, mut len) = (&group[chosen[0]], 0);
            let mut contacts = [first.contact; 4];
            for (nth, &index) in chosen.iter().enumerate() {
                let it = group[index].contact;
                let is_same =
                    |&other: &usize| (group[other].contact.point - it.point).max_abs() <= tolerance;
                if !chosen[..nth].iter().any(is_same) {
                    let point = rotation.times(it.point) + pose.translation();
                    contacts[len] = Contact { point, id: it.id.swapped_if(is_swapped), ..it };
                    len += 1;
                }
            }
            let normal = rotation.times(if is_swapped { -first.normal } else { first.normal });
            found.push(Manifold { normal, contacts, len });
        }
    }
}

impl<V: Vector> Candidate<V> {
    fn separation(&self) -> Separation<V> {
        let Contact { point, distance, .. } = self.contact;
        Separation::starting_at(point - self.normal * (0.5 * distance), self.normal, distance)
    }
}

/// Of the deepest, it starts from one on the rim: one in the middle would bear no load.
fn choose<V: Vector>(group: &[Candidate<V>], tolerance: f64) -> [usize; 4] {
    if group.len() == 1 {
        return [0; 4];
    }
    let (normal, point) = (group[0].normal, |index: usize| group[index].contact.point);
    let (_, depth) = greatest(group.iter().map(|it| -it.contact.distance));
    // An odd direction, so that no edge of an aligned box is square to it.
    let aside = perpendicular(normal) + V::from_fn(|axis| [0.31, 0.17, 0.23][axis]);
    let reach = |it: &Candidate<V>| match -it.contact.distance >= depth - 0.01 * tolerance {
        true => (it.contact.point - point(0)).dot(aside),
        false => f64::NEG_INFINITY,
    };
    bearing(group.len(), point, normal, greatest(group.iter().map(reach)).0, |_| 1.0)
}
