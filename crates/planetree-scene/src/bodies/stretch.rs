//! Splits a transform into a rigid pose and the stretch that has to be applied to the vertices.

use planetree::glam::{DAffine3, DMat3, DQuat, DVec3};
use planetree::{Error, Pose3};

/// Stretches that agree to this share are taken as one. A rotation that was stored in `f32` comes
/// with a stretch of its own that is smaller.
const GRAIN: f64 = 1.0 / (1 << 21) as f64;

/// Equal for stretches that may stand in for each other.
pub(super) type StretchKey = [u64; 9];

pub(super) struct Split {
    rotation: DQuat,
    /// The scale, shear and mirroring, which come before the rotation.
    pub stretch: DMat3,
}

impl Split {
    pub fn of(matrix: DMat3) -> Self {
        let frame = matrix.x_axis.try_normalize().and_then(|x| {
            let z = x.cross(matrix.y_axis.try_normalize()?);
            let z = (z.length() > 1e-6).then(|| z.normalize())?;
            Some(DMat3::from_cols(x, z.cross(x), z))
        });
        // What flattens the mesh has no rotation to take out.
        let frame = frame.unwrap_or(DMat3::IDENTITY);
        Self { rotation: DQuat::from_mat3(&frame).normalize(), stretch: frame.transpose() * matrix }
    }

    /// The pose that takes `anchor`, once stretched, exactly where `transform` takes it. An
    /// anchor within the mesh keeps the error of a shared stretch in proportion to its size.
    pub fn pose(&self, transform: DAffine3, stretch: DMat3, anchor: DVec3) -> Result<Pose3, Error> {
        let slip = transform.matrix3 * anchor - self.rotation * (stretch * anchor);
        Pose3::new(self.rotation, transform.translation + slip)
    }
}

pub(super) fn key(stretch: DMat3) -> StretchKey {
    let rounded = stretch.to_cols_array_2d().map(|column| {
        let length = DVec3::from(column).length().max(1e-300);
        let step = GRAIN * length.log2().round().exp2();
        column.map(|entry| ((entry / step).round() * step + 0.0).to_bits())
    });
    std::array::from_fn(|at| rounded[at / 3][at % 3])
}
