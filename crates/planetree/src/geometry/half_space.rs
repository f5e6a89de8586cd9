use glam::{DVec2, DVec3};

use crate::{Aabb, Error, Plane, Plane2, Plane3, Pose, Ray, RayHit, Vector, Widen};

/// The solid `normal · x <= offset`. The unit normal points to the open side.
///
/// ```
/// use planetree::{HalfSpace3, Pose3};
///
/// let floor = HalfSpace3::from_coefficients(0.0, 1.0, 0.0, 0.0)?;
/// assert_eq!(floor.to_string(), "solid where y <= 0");
/// let raised = floor.transformed(Pose3::from_translation([0.0, 3.0, 0.0])?);
/// assert_eq!(raised.depth([7.0, 1.0, 7.0]), 2.0);
/// # Ok::<(), planetree::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HalfSpace<V> {
    boundary: Plane<V>,
}

/// A half-plane.
pub type HalfSpace2 = HalfSpace<DVec2>;
/// A half-space in 3D.
pub type HalfSpace3 = HalfSpace<DVec3>;

impl HalfSpace2 {
    /// The solid `ax + by <= d`.
    pub fn from_coefficients(a: f64, b: f64, d: f64) -> Result<Self, Error> {
        Plane2::from_coefficients(a, b, d).map(Self::from)
    }

    /// The solid to the left, with y up, of the line from `a` to `b`.
    pub fn from_points(a: impl Into<DVec2>, b: impl Into<DVec2>) -> Result<Self, Error> {
        Plane2::from_points(a, b).map(Self::from)
    }
}

impl HalfSpace3 {
    /// The solid `ax + by + cz <= d`.
    pub fn from_coefficients(a: f64, b: f64, c: f64, d: f64) -> Result<Self, Error> {
        Plane3::from_coefficients(a, b, c, d).map(Self::from)
    }

    /// The solid behind a triangle that is anticlockwise from the open side, in right-handed axes.
    pub fn from_points(
        a: impl Into<DVec3>,
        b: impl Into<DVec3>,
        c: impl Into<DVec3>,
    ) -> Result<Self, Error> {
        Plane3::from_points(a, b, c).map(Self::from)
    }
}

/// The solid behind the plane: the side that its normal points away from.
impl<V> From<Plane<V>> for HalfSpace<V> {
    #[inline]
    fn from(boundary: Plane<V>) -> Self {
        Self { boundary }
    }
}

impl<V: Vector> HalfSpace<V> {
    /// The solid `normal · x <= offset`.
    ///
    /// `normal` may have any length but zero. Both are divided by it, which keeps the solid.
    #[inline]
    pub fn new(normal: impl Into<V>, offset: f64) -> Result<Self, Error> {
        Plane::new(normal, offset).map(Self::from)
    }

    /// The solid `normal · x + constant <= 0`, for planes from Jolt, three.js and Unity.
    #[inline]
    pub fn from_normal_and_constant(normal: impl Into<V>, constant: f64) -> Result<Self, Error> {
        Plane::from_normal_and_constant(normal, constant).map(Self::from)
    }

    /// The solid with `point` on its boundary, open toward `normal`.
    #[inline]
    pub fn from_normal_and_point(normal: impl Into<V>, point: impl Into<V>) -> Result<Self, Error> {
        Plane::from_normal_and_point(normal, point).map(Self::from)
    }

    /// The surface, with the same normal and offset.
    #[inline]
    pub fn boundary(self) -> Plane<V> {
        self.boundary
    }

    /// The unit normal, which points out of the solid.
    #[inline(always)]
    pub fn normal(self) -> V {
        self.boundary.normal()
    }

    /// How far along the normal the boundary is from the origin.
    #[inline(always)]
    pub fn offset(self) -> f64 {
        self.boundary.offset()
    }

    /// How far `point` is inside: `offset - normal · point`. Negative on the open side.
    #[inline(always)]
    pub fn depth(self, point: impl Into<V>) -> f64 {
        self.offset() - self.normal().dot(point.into())
    }

    /// The distance from the boundary to `point`. Negative inside.
    #[inline]
    pub fn signed_distance(self, point: impl Into<V>) -> f64 {
        self.boundary.signed_distance(point)
    }

    /// Whether `point` is in the solid or on its boundary.
    #[inline]
    pub fn contains_point(self, point: impl Into<V>) -> bool {
        self.depth(point) >= 0.0
    }

    /// The point of the solid nearest to `point`: itself, if it is inside.
    ///
    /// To bring a point out to the surface, project it on the [`boundary`](Self::boundary).
    #[inline]
    pub fn project(self, point: impl Into<V>) -> V {
        let point = point.into();
        if self.contains_point(point) { point } else { self.boundary.project(point) }
    }

    /// The depth of the deepest corner of `aabb`. Negative if the box is clear of the solid.
    #[inline(always)]
    pub fn aabb_depth(self, aabb: Aabb<V>) -> f64 {
        self.depth(aabb.support(-self.normal()))
    }

    /// Whether the box reaches the solid. Touching counts.
    #[inline(always)]
    pub fn overlaps(self, aabb: Aabb<V>) -> bool {
        self.aabb_depth(aabb) >= 0.0
    }

    /// Whether all of the box is in the solid.
    #[inline]
    pub fn contains(self, aabb: Aabb<V>) -> bool {
        self.contains_point(aabb.support(self.normal()))
    }

    /// The solid on the other side of the same boundary.
    #[inline]
    pub fn opposite(self) -> Self {
        self.boundary.opposite().into()
    }

    /// Takes a local half-space to the world.
    #[inline]
    pub fn transformed(self, pose: Pose<V>) -> Self {
        self.boundary.transformed(pose).into()
    }

    /// Takes a world half-space to local coordinates.
    #[inline]
    pub fn inverse_transformed(self, pose: Pose<V>) -> Self {
        self.boundary.inverse_transformed(pose).into()
    }

    /// Takes a local half-space to the world by a [`DAffine2`](glam::DAffine2) or
    /// [`DAffine3`](glam::DAffine3), which must be invertible. Solid stays solid, even in a mirror.
    pub fn transformed_affine(self, map: impl Widen<V::Affine>) -> Result<Self, Error> {
        self.boundary.transformed_affine(map).map(Self::from)
    }

    /// Takes a world half-space to local coordinates. `map` is the one from local to world.
    pub fn inverse_transformed_affine(self, map: impl Widen<V::Affine>) -> Result<Self, Error> {
        self.boundary.inverse_transformed_affine(map).map(Self::from)
    }

    /// Where `ray` enters the solid, up to `max_distance`. The hit's normal is the half-space's.
    ///
    /// A ray that starts in the solid or on its boundary hits at 0, with `started_inside` set.
    #[inline]
    pub fn cast_ray(self, ray: Ray<V>, max_distance: f64) -> Option<RayHit<V>> {
        if !self.contains_point(ray.origin()) {
            return self.boundary.cast_ray(ray, max_distance);
        }
        let hit = RayHit::inside(self.normal());
        (max_distance >= 0.0).then_some(hit)
    }
}
