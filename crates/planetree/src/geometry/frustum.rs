use std::fmt::{self, Debug, Formatter};

use glam::{DMat3, DMat4, DVec2, DVec3};

use super::vector::checked_finite;
use crate::{Aabb, Error, HalfSpace, Plane, Pose, Vector, Widen};

const CAPACITY: usize = 6;
const MATRIX: &str = "view-projection matrix";

/// The clip-space depths that a projection keeps. It does not matter which end is near, so
/// reversed depth needs no setting of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum DepthRange {
    /// As in Direct3D, Metal, Vulkan and WebGPU.
    ZeroToOne,
    /// As in OpenGL and WebGL.
    NegativeOneToOne,
}

/// What a camera sees: the points that are in each of up to six half-spaces.
///
/// ```
/// use planetree::glam::dcamera::rh::proj::directx;
/// use planetree::{Aabb3, DepthRange, Frustum3};
///
/// let projection = directx::perspective_infinite_reverse(1.0, 16.0 / 9.0, 0.1);
/// let view = Frustum3::from_view_projection(projection, DepthRange::ZeroToOne)?;
/// assert!(view.overlaps(Aabb3::from_center([0.0, 0.0, -1e9], [1.0; 3])?));
/// assert!(!view.overlaps(Aabb3::from_center([0.0, 0.0, 5.0], [1.0; 3])?));
/// # Ok::<(), planetree::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Frustum<V> {
    /// Only the first `len` count.
    slots: [HalfSpace<V>; CAPACITY],
    len: usize,
}

/// A convex region in 2D, such as a turned screen or a cone of sight.
pub type Frustum2 = Frustum<DVec2>;
/// A view volume.
pub type Frustum3 = Frustum<DVec3>;

impl Frustum2 {
    /// The points that a homogeneous 2D `matrix` takes to the square from -1 to 1.
    pub fn from_view_projection(matrix: impl Widen<DMat3>) -> Result<Self, Error> {
        let matrix = matrix.widen();
        check_matrix(&matrix.to_cols_array(), matrix.determinant())?;
        let [x, y, w] = [0, 1, 2].map(|index| matrix.row(index));
        Self::from_clip_rows([w + x, w - x, w + y, w - y].map(|row| (row.truncate(), row.z)))
    }
}

impl Frustum3 {
    /// The points that `matrix`, which is `projection * view`, takes into the clip volume.
    ///
    /// The projection may be perspective or orthographic, left- or right-handed, and reversed.
    /// An infinite one has no far plane, and gives five half-spaces.
    pub fn from_view_projection(
        matrix: impl Widen<DMat4>,
        depth_range: DepthRange,
    ) -> Result<Self, Error> {
        let matrix = matrix.widen();
        check_matrix(&matrix.to_cols_array(), matrix.determinant())?;
        let [x, y, z, w] = [0, 1, 2, 3].map(|index| matrix.row(index));
        let least_depth = match depth_range {
            DepthRange::ZeroToOne => z,
            DepthRange::NegativeOneToOne => w + z,
        };
        let rows = [w + x, w - x, w + y, w - y, least_depth, w - z];
        Self::from_clip_rows(rows.map(|row| (row.truncate(), row.w)))
    }
}

fn check_matrix(entries: &[f64], determinant: f64) -> Result<(), Error> {
    for &entry in entries {
        checked_finite(MATRIX, entry)?;
    }
    if determinant == 0.0 { Err(Error::Singular { what: MATRIX }) } else { Ok(()) }
}

impl<V: Vector> Frustum<V> {
    /// The points that are in all of `half_spaces`, of which there may be at most six.
    ///
    /// Normals point outward. With no half-spaces, it is all of space.
    pub fn from_half_spaces(
        half_spaces: impl IntoIterator<Item = HalfSpace<V>>,
    ) -> Result<Self, Error> {
        let unused = Plane::from_unit(V::ZERO, 0.0).into();
        let mut frustum = Self { slots: [unused; CAPACITY], len: 0 };
        for half_space in half_spaces {
            let slot = frustum.slots.get_mut(frustum.len);
            *slot.ok_or(Error::TooManyHalfSpaces { limit: CAPACITY })? = half_space;
            frustum.len += 1;
        }
        Ok(frustum)
    }

    /// Each row keeps the points with `inward · x + constant >= 0`.
    fn from_clip_rows(rows: impl IntoIterator<Item = (V, f64)>) -> Result<Self, Error> {
        let mut frustum = Self::from_half_spaces([])?;
        for (inward, constant) in rows {
            let is_at_infinity = inward == V::ZERO && constant > 0.0;
            if !is_at_infinity {
                frustum.slots[frustum.len] = HalfSpace::new(-inward, constant)?;
                frustum.len += 1;
            }
        }
        Ok(frustum)
    }

    /// The sides. From a matrix they come in the order of clip space: -x, +x, -y, +y, least depth,
    /// greatest depth, without any that is at infinity.
    #[inline]
    pub fn half_spaces(&self) -> &[HalfSpace<V>] {
        &self.slots[..self.len]
    }

    /// Whether the box reaches every half-space.
    ///
    /// This is conservative: true for every box that is in view, and for some near an edge or
    /// corner that are not.
    #[inline]
    pub fn overlaps(&self, aabb: Aabb<V>) -> bool {
        self.half_spaces().iter().all(|side| side.overlaps(aabb))
    }

    /// Whether all of the box is inside.
    #[inline]
    pub fn contains(&self, aabb: Aabb<V>) -> bool {
        self.half_spaces().iter().all(|side| side.contains(aabb))
    }

    /// Whether `point` is inside or on the surface.
    #[inline]
    pub fn contains_point(&self, point: impl Into<V>) -> bool {
        let point = point.into();
        self.half_spaces().iter().all(|side| side.contains_point(point))
    }

    /// Takes a frustum from the camera's coordinates to the world.
    pub fn transformed(&self, pose: Pose<V>) -> Self {
        let mut moved = *self;
        for side in &mut moved.slots[..self.len] {
            *side = side.transformed(pose);
        }
        moved
    }
}

impl<V: PartialEq> PartialEq for Frustum<V> {
    fn eq(&self, other: &Self) -> bool {
        self.slots[..self.len] == other.slots[..other.len]
    }
}

impl<V: Debug> Debug for Frustum<V> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Frustum").field(&&self.slots[..self.len]).finish()
    }
}
