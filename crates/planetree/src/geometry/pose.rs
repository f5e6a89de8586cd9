use glam::{DQuat, DVec2, DVec3};

use super::matrix::Matrix;
use super::vector::{checked_finite, checked_point};
use crate::{Aabb, Error, Vector, Widen};

/// A rotation about the origin, then a translation. It takes local coordinates to the world.
///
/// ```
/// use planetree::{Pose2, glam::DVec2};
///
/// let pose = Pose2::new(90_f64.to_radians(), [10.0, 0.0])?;
/// assert!(pose.transform_point([1.0, 0.0]).abs_diff_eq(DVec2::new(10.0, 1.0), 1e-15));
/// # Ok::<(), planetree::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose<V: Vector> {
    pub(super) rotation: V::Rotation,
    translation: V,
}

/// A pose in 2D.
pub type Pose2 = Pose<DVec2>;
/// A pose in 3D.
pub type Pose3 = Pose<DVec3>;

impl Pose2 {
    /// `angle` is in radians, and turns +x toward +y.
    #[inline]
    pub fn new(angle: f64, translation: impl Into<DVec2>) -> Result<Self, Error> {
        Self::checked(DVec2::from_angle(checked_finite("angle", angle)?), translation.into())
    }

    /// The pose that turns +x to `x_axis`, which may have any length but zero.
    ///
    /// Unlike an angle, this gives quarter turns exactly.
    #[inline]
    pub fn from_x_axis(
        x_axis: impl Into<DVec2>,
        translation: impl Into<DVec2>,
    ) -> Result<Self, Error> {
        Self::checked(x_axis.into(), translation.into())
    }

    /// The angle in radians, from -π to π.
    #[inline]
    pub fn angle(self) -> f64 {
        self.rotation.to_angle()
    }
}

impl Pose3 {
    /// `rotation` is a quaternion `x, y, z, w` of any length but zero.
    #[inline]
    pub fn new(rotation: impl Widen<DQuat>, translation: impl Into<DVec3>) -> Result<Self, Error> {
        Self::checked(rotation.widen(), translation.into())
    }

    /// The unit quaternion.
    #[inline]
    pub fn rotation(self) -> DQuat {
        self.rotation
    }
}

impl<V: Vector> Pose<V> {
    /// The pose that moves nothing.
    pub const IDENTITY: Self = Self { rotation: V::NO_ROTATION, translation: V::ZERO };

    #[inline]
    pub(super) fn checked(rotation: V::Rotation, translation: V) -> Result<Self, Error> {
        Ok(Self {
            rotation: V::unit_rotation(rotation)?,
            translation: checked_point("translation", translation)?,
        })
    }

    /// A pose with no rotation.
    #[inline]
    pub fn from_translation(translation: impl Into<V>) -> Result<Self, Error> {
        Self::checked(V::NO_ROTATION, translation.into())
    }

    /// Where the local origin is in the world.
    #[inline]
    pub fn translation(self) -> V {
        self.translation
    }

    /// The same rotation, `offset` farther on. Fails only past the coordinate limit.
    #[inline]
    pub fn translated(self, offset: impl Into<V>) -> Result<Self, Error> {
        let translation = checked_point("translation", self.translation + offset.into())?;
        Ok(Self { translation, ..self })
    }

    /// The pose that undoes this one. Fails only if its translation is past the coordinate limit.
    #[inline]
    pub fn inverse(self) -> Result<Self, Error> {
        Self::checked(V::inverse_rotation(self.rotation), self.inverse_transform_point(V::ZERO))
    }

    /// `child` first, then `self`: the world pose of a child that is placed relative to `self`.
    ///
    /// Fails only if the translation is past the coordinate limit.
    #[inline]
    pub fn compose(self, child: Self) -> Result<Self, Error> {
        let rotation = V::compose_rotations(self.rotation, child.rotation);
        Self::checked(rotation, self.transform_point(child.translation))
    }

    /// Takes a local point to the world.
    #[inline]
    pub fn transform_point(self, point: impl Into<V>) -> V {
        self.transform_vector(point) + self.translation
    }

    /// Takes a local direction to the world: it is only rotated.
    #[inline]
    pub fn transform_vector(self, vector: impl Into<V>) -> V {
        self.matrix().times(vector.into())
    }

    /// Takes a world point to local coordinates.
    #[inline]
    pub fn inverse_transform_point(self, point: impl Into<V>) -> V {
        self.inverse_transform_vector(point.into() - self.translation)
    }

    /// Takes a world direction to local coordinates.
    #[inline]
    pub fn inverse_transform_vector(self, vector: impl Into<V>) -> V {
        self.matrix().transpose_times(vector.into())
    }

    /// The smallest world box around a local box. Fails only past the coordinate limit.
    ///
    /// It holds [`transform_point`](Self::transform_point) of every point of `aabb`, rounding
    /// included.
    #[inline]
    pub fn transform_aabb(self, aabb: Aabb<V>) -> Result<Aabb<V>, Error> {
        let matrix = self.matrix();
        let extreme = |sign: f64| {
            V::from_fn(|axis| {
                let row = V::from_fn(|i| matrix.column(i)[axis]);
                row.dot(aabb.support(row * sign)) + self.translation[axis]
            })
        };
        Aabb::new(extreme(-1.0), extreme(1.0))
    }

    /// The pose as `frame` sees it. Its translation may pass the coordinate limit.
    #[inline]
    pub(crate) fn seen_from(self, frame: Self) -> Self {
        let rotation = V::compose_rotations(V::inverse_rotation(frame.rotation), self.rotation);
        Self { rotation, translation: frame.inverse_transform_point(self.translation) }
    }

    /// The result may pass the coordinate limit.
    #[inline]
    pub(crate) fn shifted(self, offset: V) -> Self {
        Self { translation: self.translation + offset, ..self }
    }

    #[inline]
    pub(crate) fn matrix(self) -> Matrix<V> {
        Matrix(V::rotation_columns(self.rotation))
    }

    /// The rotation from the local axes of `other` to those of `self`.
    #[inline]
    pub(crate) fn matrix_from(self, other: Self) -> Matrix<V> {
        let rotation = V::compose_rotations(V::inverse_rotation(self.rotation), other.rotation);
        Matrix(V::rotation_columns(rotation))
    }
}

impl<V: Vector> Default for Pose<V> {
    fn default() -> Self {
        Self::IDENTITY
    }
}
