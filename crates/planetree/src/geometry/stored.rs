//! The stored form of each value. Loading goes through the value's constructor, so damaged data
//! is an error. Good data comes back to the bit, because a unit vector is not normalised again.

use glam::{DQuat, DVec2, DVec3};
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::vector::{checked_finite, checked_length, normalized};
use crate::{Aabb, Ball, Error, Frustum, HalfSpace, Plane, Pose, Ray, RayHit, Sweep, Vector};

/// An array that stands for a vector or rotation `T`.
pub trait Form<T>: Serialize + DeserializeOwned {
    fn store(value: T) -> Self;
    fn load(self) -> T;
}

macro_rules! impl_form {
    ($($value:ty => $len:literal),+) => {
        $(impl Form<$value> for [f64; $len] {
            fn store(value: $value) -> Self {
                value.to_array()
            }

            fn load(self) -> $value {
                <$value>::from_array(self)
            }
        })+
    };
}

impl_form!(DVec2 => 2, DVec3 => 3, DQuat => 4);

/// Stores a value as a struct of the given fields, and loads it by the last expression.
macro_rules! stored_as {
    ($name:ident, |$value:ident| { $($field:ident: $form:ty = $store:expr),+ $(,)? }, $load:expr) => {
        const _: () = {
            mod form {
                use super::*;

                #[derive(Serialize, Deserialize)]
                #[serde(bound = "", deny_unknown_fields)]
                pub struct $name<V: Vector> {
                    // Naming the default function makes even an `Option` a required field.
                    $(#[serde(deserialize_with = "Deserialize::deserialize")] pub $field: $form),+
                }
            }

            impl<V: Vector> Serialize for $name<V> {
                fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                    let $value = self;
                    form::$name::<V> { $($field: $store),+ }.serialize(serializer)
                }
            }

            impl<'de, V: Vector> Deserialize<'de> for $name<V> {
                fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                    let form::$name::<V> { $($field),+ } = Deserialize::deserialize(deserializer)?;
                    $load.map_err(D::Error::custom)
                }
            }
        };
    };
}

stored_as!(
    Aabb,
    |aabb| { min: V::Stored = Form::store(aabb.min()), max: V::Stored = Form::store(aabb.max()) },
    Self::new(min.load(), max.load())
);

// JSON has no infinity, so an infinite radius is stored as none.
stored_as!(
    Ball,
    |ball| {
        center: V::Stored = Form::store(ball.center()),
        radius: Option<f64> = Some(ball.radius()).filter(|radius| radius.is_finite()),
    },
    Self::new(center.load(), radius.unwrap_or(f64::INFINITY))
);

stored_as!(
    Ray,
    |ray| {
        origin: V::Stored = Form::store(ray.origin()),
        direction: V::Stored = Form::store(ray.direction()),
    },
    Self::new(origin.load(), direction.load())
);

stored_as!(
    RayHit,
    |hit| {
        distance: f64 = hit.distance,
        normal: V::Stored = Form::store(hit.normal),
        started_inside: bool = hit.started_inside,
        child: Option<u32> = hit.child,
        facet: Option<crate::FacetPoint> = hit.facet,
    },
    checked_hit(Self { distance, normal: normal.load(), started_inside, child, facet })
);

fn checked_hit<V: Vector>(hit: RayHit<V>) -> Result<RayHit<V>, Error> {
    checked_length("hit distance", checked_finite("hit distance", hit.distance)?)?;
    for weight in hit.facet.iter().flat_map(|facet| facet.barycentric) {
        checked_length("barycentric weight", checked_finite("barycentric weight", weight)?)?;
    }
    Ok(RayHit { normal: normalized("hit normal", hit.normal, 0.0)?.0, ..hit })
}

stored_as!(
    Sweep,
    |sweep| {
        start: crate::Aabb<V> = sweep.start(),
        displacement: V::Stored = Form::store(sweep.displacement()),
    },
    Self::new(start, displacement.load())
);

stored_as!(
    Pose,
    |pose| {
        rotation: V::StoredRotation = Form::store(pose.rotation),
        translation: V::Stored = Form::store(pose.translation()),
    },
    Self::checked(rotation.load(), translation.load())
);

stored_as!(
    Plane,
    |plane| { normal: V::Stored = Form::store(plane.normal()), offset: f64 = plane.offset() },
    Self::new(normal.load(), offset)
);

stored_as!(
    HalfSpace,
    |solid| { normal: V::Stored = Form::store(solid.normal()), offset: f64 = solid.offset() },
    Self::new(normal.load(), offset)
);

stored_as!(
    Frustum,
    |frustum| { half_spaces: Vec<crate::HalfSpace<V>> = frustum.half_spaces().to_vec() },
    Self::from_half_spaces(half_spaces)
);
