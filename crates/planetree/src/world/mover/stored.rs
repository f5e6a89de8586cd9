//! The stored form of a mover: all that decides its next move, and what it reports of its last.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::settings::Rules;
use super::walk::Foothold;
use super::{Mover, MoverHit, MoverSettings};
use crate::geometry::stored::Form;
use crate::tree::stored::Version;
use crate::{ColliderId, Error, Pose, Ray, Shape, Vector};

#[derive(Serialize, Deserialize)]
#[serde(bound = "", deny_unknown_fields)]
struct Stored<V: Vector> {
    version: Version,
    shape: Shape<V>,
    pose: Pose<V>,
    up: V::Stored,
    max_slope: f64,
    step_height: f64,
    snap_distance: f64,
    skin: f64,
    is_newly_placed: bool,
    is_crushed: bool,
    foothold: Option<(StoredHit<V>, Pose<V>)>,
    hits: Vec<StoredHit<V>>,
}

/// The collider, the point and the normal.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
struct StoredHit<V: Vector>(ColliderId, V::Stored, V::Stored);

impl<V: Vector> StoredHit<V> {
    fn of(hit: &MoverHit<V>) -> Self {
        Self(hit.collider, Form::store(hit.point), Form::store(hit.normal))
    }

    fn load(self, rules: &Rules<V>) -> Result<MoverHit<V>, Error> {
        let checked = Ray::<V>::new(self.1.load(), self.2.load())?;
        let (point, normal) = (checked.origin(), checked.direction());
        Ok(MoverHit { collider: self.0, point, normal, surface: rules.surface(normal) })
    }
}

impl<V: Vector> Stored<V> {
    fn load(self) -> Result<Mover<V>, Error> {
        let Self {
            max_slope, step_height, snap_distance, skin, is_newly_placed, is_crushed, ..
        } = self;
        let settings =
            MoverSettings { up: self.up.load(), max_slope, step_height, snap_distance, skin };
        let fresh = Mover::with_settings(self.shape, self.pose, settings)?;
        let hits =
            self.hits.into_iter().map(|it| it.load(&fresh.rules)).collect::<Result<_, _>>()?;
        let foothold = match self.foothold {
            Some((ground, pose)) => Some(Foothold { ground: ground.load(&fresh.rules)?, pose }),
            None => None,
        };
        Ok(Mover { is_newly_placed, is_crushed, foothold, hits, ..fresh })
    }
}

impl<V: Vector> Serialize for Mover<V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let MoverSettings { up, max_slope, step_height, snap_distance, skin } = self.settings();
        let stored = Stored {
            version: Version,
            shape: self.shape.clone(),
            pose: self.pose,
            up: Form::store(up),
            max_slope,
            step_height,
            snap_distance,
            skin,
            is_newly_placed: self.is_newly_placed,
            is_crushed: self.is_crushed,
            foothold: self.foothold.map(|it| (StoredHit::of(&it.ground), it.pose)),
            hits: self.hits.iter().map(StoredHit::of).collect(),
        };
        stored.serialize(serializer)
    }
}

impl<'de, V: Vector> Deserialize<'de> for Mover<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Stored::deserialize(deserializer)?.load().map_err(D::Error::custom)
    }
}
