//! The stored form of a world: all that decides its ids, its contacts and its next events.

use serde::de::{self, Deserializer};
use serde::{Deserialize, Serialize, Serializer};

use super::collider::check_limit;
use super::contacts::{Ids, Verdict};
use crate::shape::stored::ShapeTable;
use crate::tree::stored::Version;
use crate::{BroadPhase, Collider, Pose, Vector, World};

/// What the broad phase does not know of a collider.
#[derive(Serialize, Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
struct Item<V: Vector> {
    /// A place in the table of shapes.
    shape: u32,
    pose: Pose<V>,
    is_sensor: bool,
}

/// `B` is a broad phase, or a reference to one.
#[derive(Serialize, Deserialize)]
#[serde(rename = "World", deny_unknown_fields)]
#[serde(bound(serialize = "B: Serialize", deserialize = "B: Deserialize<'de>"))]
struct Stored<V: Vector, B> {
    version: Version,
    margin: f64,
    reuse_distance: f64,
    shapes: ShapeTable<V>,
    broad_phase: B,
    /// In the order of their ids.
    colliders: Vec<Item<V>>,
    /// As of the last step, sorted.
    touching: Vec<Ids>,
    began: Vec<Ids>,
    ended: Vec<Ids>,
}

/// It may be stored between any two calls, and goes on to give the same ids, contacts and events.
/// A shape that colliders share is stored once. The pair filter is not stored, and a custom shape
/// is an error.
impl<V: Vector, T: Serialize> Serialize for World<V, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut shapes = ShapeTable::new();
        let item = |(_, collider, _): (_, &Collider<V>, _)| Item {
            shape: shapes.add(&collider.shape),
            pose: collider.pose,
            is_sensor: collider.is_sensor,
        };
        let colliders = self.iter().map(item).collect();
        let stored = Stored {
            version: Version,
            margin: self.margin,
            reuse_distance: self.reuse_distance(),
            shapes,
            broad_phase: &self.broad,
            colliders,
            touching: self.contacts.table.touching().map(|(ids, _)| ids).collect(),
            began: self.contacts.began.clone(),
            ended: self.contacts.ended.clone(),
        };
        stored.serialize(serializer)
    }
}

impl<'de, V: Vector, T: Deserialize<'de>> Deserialize<'de> for World<V, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Stored::deserialize(deserializer)?.restore().map_err(de::Error::custom)
    }
}

impl<V: Vector, T> Stored<V, BroadPhase<V, T>> {
    /// Every collider starts as changed, so no manifold needs to be stored.
    fn restore(self) -> Result<World<V, T>, Box<dyn std::error::Error>> {
        let mut world = World::around(self.broad_phase);
        let ids: Vec<_> = world.broad.iter().map(|(id, _)| id).collect();
        if ids.len() != self.colliders.len() {
            return Err(format!("{} colliders for {} ids", self.colliders.len(), ids.len()).into());
        }
        for (id, Item { shape, pose, is_sensor }) in ids.into_iter().zip(self.colliders) {
            let shape = self.shapes.get(shape).ok_or_else(|| format!("no shape {shape}"))?.clone();
            let (motion, layers) = (world.broad.motion(id)?, world.broad.layers(id)?);
            check_limit(shape.at(pose))?;
            world.enter(id, Collider { shape, pose, motion, layers, is_sensor });
            // A world leaves no veto in its broad phase, but damaged data may.
            world.broad.refilter(id)?;
        }
        // This makes the envelopes anew, so the stored ones need not be trusted.
        world.set_margin(self.margin)?;
        world.set_reuse_distance(self.reuse_distance)?;

        let mut touching = self.touching.iter().peekable();
        world.contacts.table.insert(world.broad.pairs(), |ids| match touching.next_if_eq(&&ids) {
            Some(_) => Verdict::Touching(0.0),
            None => Verdict::APART,
        });
        // Some may have been removed since the last step.
        for &(a, b) in world.broad.pairs() {
            world.contacts.note_change(a);
            world.contacts.note_change(b);
        }
        if let Some((a, b)) = touching.next() {
            return Err(format!("({a}, {b}) is out of order, or not a pair").into());
        }
        (world.contacts.began, world.contacts.ended) = (self.began, self.ended);
        Ok(world)
    }
}
