use crate::geometry::{greater, lesser, on_all_axes};
use crate::{Aabb, Vector};

/// A box as nodes hold it: in `f32`, relative to the tree's origin.
#[derive(Clone, Copy)]
pub struct Bounds<V: Vector> {
    pub min: V::Array<f32>,
    pub max: V::Array<f32>,
}

impl<V: Vector> Bounds<V> {
    /// Overlaps nothing, and changes no union.
    #[inline(always)]
    pub fn empty() -> Self {
        Self { min: V::array(|_| f32::INFINITY), max: V::array(|_| f32::NEG_INFINITY) }
    }

    /// Rounds to the nearest `f32`. Rounding keeps order, so boxes that overlap still do, and
    /// boxes that are apart can at worst come to touch.
    #[inline(always)]
    pub fn rounded(aabb: Aabb<V>, origin: V) -> Self {
        let (min, max) = (aabb.min() - origin, aabb.max() - origin);
        Self { min: V::array(|axis| min[axis] as f32), max: V::array(|axis| max[axis] as f32) }
    }

    /// The same numbers in `f64`, still relative to the origin.
    #[inline(always)]
    pub fn widened(self) -> Aabb<V> {
        Aabb::from_ordered(
            V::from_fn(|axis| self.min[axis].into()),
            V::from_fn(|axis| self.max[axis].into()),
        )
    }

    /// Whether these are the very numbers of `aabb`.
    #[inline(always)]
    pub fn equals(self, aabb: Aabb<V>) -> bool {
        // A sum, which compiles to far less than a comparison for each number.
        let wide = self.widened();
        let (low, high) = (wide.min() - aabb.min(), wide.max() - aabb.max());
        (0..V::DIM).map(|axis| low[axis].abs() + high[axis].abs()).sum::<f64>() == 0.0
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self {
            min: V::array(|axis| lesser(self.min[axis], other.min[axis])),
            max: V::array(|axis| greater(self.max[axis], other.max[axis])),
        }
    }

    #[inline(always)]
    pub fn intersection(self, other: Self) -> Self {
        Self {
            min: V::array(|axis| greater(self.min[axis], other.min[axis])),
            max: V::array(|axis| lesser(self.max[axis], other.max[axis])),
        }
    }

    #[inline(always)]
    pub fn overlaps(self, other: Self) -> bool {
        on_all_axes::<V>(|axis| {
            (self.min[axis] <= other.max[axis]) & (other.min[axis] <= self.max[axis])
        })
    }

    /// The area of the two over that of the halves of their union. Above 1, they lie across each
    /// other, and cutting the union anew would do better.
    pub fn likeness(self, other: Self) -> f32 {
        let union = self.union(other);
        let side = |axis: usize| union.max[axis] - union.min[axis];
        let longest =
            (1..V::DIM).fold(0, |best, axis| if side(axis) > side(best) { axis } else { best });
        let half = area::<V, f32>(|axis| side(axis) * if axis == longest { 0.5 } else { 1.0 });
        (self.area() + other.area()) / (2.0 * half + f32::MIN_POSITIVE)
    }

    /// A cube with the longest of these sides.
    #[inline(always)]
    pub fn cube(self) -> Self {
        let side =
            (0..V::DIM).fold(0.0, |most, axis| greater(most, self.max[axis] - self.min[axis]));
        Self { min: V::array(|_| 0.0), max: V::array(|_| side) }
    }

    /// How ill this box suits as the home of `point`: about the area that it would gain. Of the
    /// boxes that hold the point, the smallest suits best.
    #[inline(always)]
    pub fn remoteness(self, point: Self) -> f32 {
        let (mut gap, mut girth) = (0.0, 0.0);
        for axis in 0..V::DIM {
            let (min, max, at) = (self.min[axis], self.max[axis], point.min[axis]);
            gap += greater(greater(min - at, at - max), 0.0);
            girth += max - min;
        }
        (gap + girth * (1.0 / 65536.0)) * (gap + girth)
    }

    /// The box of no size in the middle.
    #[inline(always)]
    pub fn centre(self) -> Self {
        let middle = V::array(|axis| (self.min[axis] + self.max[axis]) * 0.5);
        Self { min: middle, max: middle }
    }

    /// With each face pushed out by a `share` of the size of `measure` on that axis.
    #[inline(always)]
    pub fn grown_by(self, measure: Self, share: f32) -> Self {
        let margin = V::array(|axis| (measure.max[axis] - measure.min[axis]) * share);
        Self {
            min: V::array(|axis| self.min[axis] - margin[axis]),
            max: V::array(|axis| self.max[axis] + margin[axis]),
        }
    }

    #[inline(always)]
    pub fn contains(self, other: Self) -> bool {
        on_all_axes::<V>(|axis| {
            (self.min[axis] <= other.min[axis]) & (other.max[axis] <= self.max[axis])
        })
    }

    /// Whether a face of this box lay on a face of `old` that has drawn back in `new`.
    #[inline(always)]
    pub fn rests_on(self, old: Self, new: Self) -> bool {
        !on_all_axes::<V>(|axis| {
            ((self.min[axis] < old.min[axis]) | (old.min[axis] == new.min[axis]))
                & ((self.max[axis] > old.max[axis]) | (old.max[axis] == new.max[axis]))
        })
    }

    /// Whether the boxes overlap by more than touching.
    #[inline(always)]
    pub fn penetrates(self, other: Self) -> bool {
        on_all_axes::<V>(|axis| {
            (self.min[axis] < other.max[axis]) & (other.min[axis] < self.max[axis])
        })
    }

    #[inline(always)]
    pub fn area(self) -> f32 {
        area::<V, f32>(|axis| self.max[axis] - self.min[axis])
    }
}

/// The cost of a box with these sides, for one box or a row of them: half its surface area.
///
/// The chance that a ray or small box meets a box follows its area. In 3D a little of the squared
/// length is added, or boxes along one line would all cost nothing.
#[inline(always)]
pub fn area<V: Vector, T>(side: impl Fn(usize) -> T) -> T
where
    T: Copy
        + std::ops::Add<Output = T>
        + std::ops::Mul<Output = T>
        + std::ops::Mul<f32, Output = T>,
{
    let (x, y) = (side(0), side(1));
    if V::DIM == 2 {
        return x + y;
    }
    let z = side(2);
    let length = x + y + z;
    x * y + (x + y) * z + length * length * (1.0 / 64.0)
}
