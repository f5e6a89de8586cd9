//! The point nearest to a target that many planes all allow. Eject and the mover both rest on it.

use crate::Vector;
use crate::geometry::directions::across;

/// A normal whose part outside the span of others is shorter than this adds no new direction.
const PARALLEL: f64 = 1e-9;
const ROUNDING: f64 = 64.0 * f64::EPSILON;

/// Allows the translations `t` with `normal · t >= least`. The normal is of unit length.
#[derive(Clone, Copy, Debug)]
pub struct Limit<V> {
    pub normal: V,
    pub least: f64,
}

impl<V: Vector> Limit<V> {
    /// The limit whose boundary passes through `point`.
    #[inline]
    pub fn through(point: V, normal: V) -> Self {
        Self { normal, least: normal.dot(point) }
    }

    /// How far `point` is from being allowed. Negative if it has room to spare.
    #[inline]
    pub fn shortfall(self, point: V) -> f64 {
        self.least - self.normal.dot(point)
    }
}

/// The allowed point nearest to `target`, or the positions of a few limits that leave no room.
///
/// A limit may be missed by `slack`.
#[inline]
pub fn nearest<V: Vector>(limits: &[Limit<V>], target: V, slack: f64) -> Result<V, Vec<usize>> {
    nearest_across(limits, target, slack, [V::ZERO; 3], 0)
}

/// The same, but moving only at right angles to the first `held` of the orthonormal `normals`.
///
/// Limits are taken one by one. If the answer so far breaks the next, the new answer lies on that
/// limit's boundary, which leaves the same problem in one dimension fewer.
fn nearest_across<V: Vector>(
    limits: &[Limit<V>],
    target: V,
    slack: f64,
    mut normals: [V; 3],
    held: usize,
) -> Result<V, Vec<usize>> {
    let mut best = target;
    for (index, limit) in limits.iter().enumerate() {
        if limit.shortfall(best) <= slack + ROUNDING * best.max_abs() {
            continue;
        }
        let free_part = |vector| normals[..held].iter().fold(vector, |rest, &it| across(rest, it));
        // The second pass removes what rounding left of the first.
        let free = free_part(free_part(limit.normal));
        let length = free.length();
        if held == V::DIM || length < PARALLEL {
            return Err(vec![index]);
        }
        normals[held] = free / length;
        let on_boundary = target + normals[held] * (limit.shortfall(target) / length);
        best = nearest_across(&limits[..index], on_boundary, slack, normals, held + 1).map_err(
            |mut conflict| {
                conflict.push(index);
                conflict
            },
        )?;
    }
    Ok(best)
}
