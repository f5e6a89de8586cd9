//! What differs between 2D and 3D in rotations and affine maps.

use std::fmt::Debug;

use glam::{DAffine2, DAffine3, DMat3, DQuat, DVec2, DVec3};

use super::vector::{length_factors, normalized};
use crate::Error;

/// The private part of `Vector`. It is not exported, which also seals that trait.
pub trait Space: Sized {
    /// Of unit length: the cosine and sine of an angle in 2D, a quaternion in 3D.
    type Rotation: Copy + Debug + PartialEq + Send + Sync;
    /// `DAffine2` or `DAffine3`.
    type Affine;
    /// One vector for each axis.
    type Columns: Copy + AsRef<[Self]> + AsMut<[Self]>;
    /// The vector as an array, so that generic code can store it with no bound of its own.
    #[cfg(feature = "serde")]
    type Stored: super::stored::Form<Self>;
    /// The rotation as an array.
    #[cfg(feature = "serde")]
    type StoredRotation: super::stored::Form<Self::Rotation>;

    const NO_ROTATION: Self::Rotation;

    fn unit_rotation(rotation: Self::Rotation) -> Result<Self::Rotation, Error>;
    fn inverse_rotation(rotation: Self::Rotation) -> Self::Rotation;
    fn compose_rotations(outer: Self::Rotation, inner: Self::Rotation) -> Self::Rotation;
    fn rotation_columns(rotation: Self::Rotation) -> Self::Columns;
    /// The linear part and the translation.
    fn affine_parts(map: Self::Affine) -> (Self::Columns, Self);
}

impl Space for DVec2 {
    type Rotation = DVec2;
    type Affine = DAffine2;
    type Columns = [DVec2; 2];
    #[cfg(feature = "serde")]
    type Stored = [f64; 2];
    #[cfg(feature = "serde")]
    type StoredRotation = [f64; 2];

    const NO_ROTATION: DVec2 = DVec2::X;

    #[inline]
    fn unit_rotation(rotation: DVec2) -> Result<DVec2, Error> {
        Ok(normalized("rotation", rotation, 0.0)?.0)
    }

    #[inline]
    fn inverse_rotation(rotation: DVec2) -> DVec2 {
        DVec2::new(rotation.x, -rotation.y)
    }

    #[inline]
    fn compose_rotations(outer: DVec2, inner: DVec2) -> DVec2 {
        outer.rotate(inner)
    }

    #[inline]
    fn rotation_columns(rotation: DVec2) -> [DVec2; 2] {
        [rotation, rotation.perp()]
    }

    #[inline]
    fn affine_parts(map: DAffine2) -> ([DVec2; 2], DVec2) {
        ([map.matrix2.x_axis, map.matrix2.y_axis], map.translation)
    }
}

impl Space for DVec3 {
    type Rotation = DQuat;
    type Affine = DAffine3;
    type Columns = [DVec3; 3];
    #[cfg(feature = "serde")]
    type Stored = [f64; 3];
    #[cfg(feature = "serde")]
    type StoredRotation = [f64; 4];

    const NO_ROTATION: DQuat = DQuat::IDENTITY;

    #[inline]
    fn unit_rotation(rotation: DQuat) -> Result<DQuat, Error> {
        let (scale, length) = length_factors("rotation", &rotation.to_array())?;
        Ok(rotation / scale / length)
    }

    #[inline]
    fn inverse_rotation(rotation: DQuat) -> DQuat {
        rotation.conjugate()
    }

    #[inline]
    fn compose_rotations(outer: DQuat, inner: DQuat) -> DQuat {
        outer * inner
    }

    #[inline]
    fn rotation_columns(rotation: DQuat) -> [DVec3; 3] {
        columns(DMat3::from_quat(rotation))
    }

    #[inline]
    fn affine_parts(map: DAffine3) -> ([DVec3; 3], DVec3) {
        (columns(map.matrix3), map.translation)
    }
}

#[inline]
fn columns(matrix: DMat3) -> [DVec3; 3] {
    [matrix.x_axis, matrix.y_axis, matrix.z_axis]
}
