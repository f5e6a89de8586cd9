//! Moving colliders, and keeping their envelopes around them.
//!
//! A slow collider gets an envelope with some leeway, and the broad phase does not hear of it again
//! until it has travelled that far.

use super::collider::{Envelope, check_limit};
use super::contacts::Contacts;
use super::motion::{after_travel, travel};
use crate::geometry::lesser;
use crate::{BroadPhase, Collider, ColliderId, Error, Pose, Vector, World};

/// The most leeway, as a share of the shape's size. More would mean more pairs.
const MOST_LEEWAY: f64 = 0.03;
/// The steps that a leeway is made to last, at least and at most.
const LEEWAY_STEPS: [f64; 2] = [3.0, 32.0];

/// A collider, and what the world knows of its envelope.
#[derive(Clone)]
pub(super) struct Placed<V: Vector> {
    pub collider: Collider<V>,
    /// How far it may travel and still be in its envelope.
    pub leeway: f32,
}

impl<V: Vector> Placed<V> {
    /// Follows a move, and gives a new envelope if the old one will no longer do.
    #[inline(always)]
    fn envelope_after(&mut self, travel: f32, margin: f64) -> Option<Envelope<V>> {
        if let Some(rest) = after_travel(self.leeway, travel) {
            self.leeway = rest;
            return None;
        }
        let [least, most] = LEEWAY_STEPS.map(|steps| steps * f64::from(travel));
        let limit = MOST_LEEWAY * self.collider.shape.size();
        self.leeway = if least < limit { lesser(most, limit) as f32 } else { 0.0 };
        Some(Envelope::of(self.collider.posed(), 0.5 * margin + f64::from(self.leeway)))
    }
}

impl<V: Vector, T> World<V, T> {
    /// Moves a collider. Setting the pose that it has costs no work at the next step.
    #[inline]
    pub fn set_pose(&mut self, id: ColliderId, pose: Pose<V>) -> Result<(), Error> {
        self.check_move(id, pose)?;
        let Self { broad, colliders, contacts, margin, .. } = self;
        let envelope = record_move(colliders, contacts, *margin, (id, pose));
        envelope.map_or(Ok(()), |envelope| place(broad, id, envelope))
    }

    /// Moves many colliders. An id's last entry wins. If any entry is refused, nothing moves.
    pub fn set_poses(
        &mut self,
        poses: impl IntoIterator<Item = (ColliderId, Pose<V>)>,
    ) -> Result<(), Error> {
        self.staged.clear();
        self.staged.extend(poses);
        self.staged.iter().try_for_each(|&(id, pose)| self.check_move(id, pose))?;
        let Self { broad, colliders, contacts, margin, staged } = self;
        let moved =
            |it: (ColliderId, _)| Some((it.0, record_move(colliders, contacts, *margin, it)?));
        place_many(broad, staged.drain(..).filter_map(moved))
    }

    #[inline(always)]
    fn check_move(&self, id: ColliderId, pose: Pose<V>) -> Result<(), Error> {
        check_limit(self.collider(id)?.shape.at(pose))
    }

    /// Makes every envelope and contact anew.
    pub(super) fn place_all(&mut self) -> Result<(), Error> {
        self.forget_contacts();
        let ids: Vec<_> = self.broad.iter().map(|(id, _)| id).collect();
        let living = self.colliders.iter_mut().flatten();
        let envelopes = living.filter_map(|it| it.envelope_after(f32::INFINITY, self.margin));
        place_many(&mut self.broad, ids.into_iter().zip(envelopes))
    }
}

/// Gives a collider a pose, and returns its new envelope if it needs one.
#[inline(always)]
fn record_move<V: Vector, T>(
    colliders: &mut [Option<Placed<V>>],
    contacts: &mut Contacts<V, T>,
    margin: f64,
    (id, pose): (ColliderId, Pose<V>),
) -> Option<Envelope<V>> {
    let placed = colliders[id.index()].as_mut().expect("each id has a collider");
    let Collider { ref shape, pose: before, .. } = placed.collider;
    if before == pose {
        return None;
    }
    let travel = travel(shape, before, pose);
    contacts.note_move(id, shape, [before, pose], travel);
    placed.collider.pose = pose;
    placed.envelope_after(travel, margin)
}

#[inline]
pub(super) fn place<V: Vector, T>(
    broad: &mut BroadPhase<V, T>,
    id: ColliderId,
    envelope: Envelope<V>,
) -> Result<(), Error> {
    match envelope {
        Envelope::Box(aabb) => broad.update(id, aabb),
        Envelope::HalfSpace(solid) => broad.update_half_space(id, solid),
    }
}

#[inline(always)]
fn place_many<V: Vector, T>(
    broad: &mut BroadPhase<V, T>,
    envelopes: impl Iterator<Item = (ColliderId, Envelope<V>)>,
) -> Result<(), Error> {
    let mut solids = Vec::new();
    broad.update_many(envelopes.filter_map(|(id, envelope)| match envelope {
        Envelope::Box(aabb) => Some((id, aabb)),
        Envelope::HalfSpace(solid) => {
            solids.push((id, solid));
            None
        }
    }))?;
    solids.into_iter().try_for_each(|(id, solid)| broad.update_half_space(id, solid))
}
