//! The default tolerance.

use planetree::{Aabb, Vector};

/// Well above the rounding of `f32` and of six decimals, and well below what can be seen.
const SHARE_OF_SCENE: f64 = 1e-5;
/// So that a vast ground or one stray object does not hide the faults of all the others.
const SHARE_OF_OBJECT: f64 = 1e-3;

/// It has two significant digits, so the value that is printed gives the same result again.
pub(super) fn default_for<V: Vector>(boxes: &[Aabb<V>], bounds: Option<Aabb<V>>) -> f64 {
    let mut sizes: Vec<_> =
        boxes.iter().map(|aabb| aabb.size().max_abs()).filter(|&size| size > 0.0).collect();
    let (Some(bounds), Some(last)) = (bounds, sizes.len().checked_sub(1)) else { return 0.0 };
    let median = *sizes.select_nth_unstable_by(last / 2, f64::total_cmp).1;
    let tolerance = (SHARE_OF_SCENE * bounds.size().max_abs()).min(SHARE_OF_OBJECT * median);
    format!("{tolerance:.1e}").parse().unwrap_or(tolerance)
}
