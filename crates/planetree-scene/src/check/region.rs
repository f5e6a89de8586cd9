//! Half-spaces as users write them, with a depth whose sign is exact.

use std::str::FromStr;

use planetree::{Aabb, Error, HalfSpace, HalfSpace2, HalfSpace3, Vector};

use crate::CheckError;
use crate::text::quoted;

/// The solid `Ax + By + Cz <= D`, or `Ax + By <= D`, with its coefficients as they were given.
///
/// A [`HalfSpace`] has a unit normal, and the rounding in that would turn a box that only touches
/// `x + y <= 3` into one that is a hair inside or outside.
#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    coefficients: Vec<f64>,
    description: String,
}

impl Region {
    /// From `[A, B, C, D]` or `[A, B, D]`.
    pub fn new(coefficients: &[f64]) -> Result<Self, CheckError> {
        let description = match *coefficients {
            [a, b, d] => HalfSpace2::from_coefficients(a, b, d)?.to_string(),
            [a, b, c, d] => HalfSpace3::from_coefficients(a, b, c, d)?.to_string(),
            _ => return Err(CheckError::CoefficientCount(coefficients.len())),
        };
        Ok(Self { coefficients: coefficients.to_vec(), description })
    }

    /// The numbers given, `D` last.
    pub fn coefficients(&self) -> &[f64] {
        &self.coefficients
    }

    /// Which side is solid, in words: "solid where y <= 0".
    pub fn description(&self) -> &str {
        &self.description
    }

    /// A 2D region reaches along all of z.
    pub(crate) fn in_3d(&self) -> Result<HalfSpace3, Error> {
        let last = self.coefficients.len() - 1;
        let normal = [0, 1, 2].map(|axis| if axis < last { self.coefficients[axis] } else { 0.0 });
        HalfSpace3::new(normal, self.coefficients[last])
    }

    pub(crate) fn in_space<V: Vector>(&self) -> Result<ExactHalfSpace<V>, CheckError> {
        if self.coefficients.len() != V::DIM + 1 {
            return Err(CheckError::WrongDimensions {
                scene: V::DIM,
                given: self.coefficients.len(),
            });
        }
        let (normal, offset) =
            (V::from_fn(|axis| self.coefficients[axis]), self.coefficients[V::DIM]);
        let rounded = HalfSpace::new(normal, offset)?;
        // Dividing by a power of two is exact, and keeps products from overflowing or vanishing.
        let exponent_bits = normal.max_abs().to_bits() & f64::INFINITY.to_bits();
        let scale = f64::from_bits(exponent_bits).max(f64::MIN_POSITIVE);
        Ok(ExactHalfSpace { normal: normal / scale, offset: offset / scale, rounded })
    }
}

/// Takes `0,1,0,0`, `(123, 456, -789, 10)`, `[0 1 0]` and the like.
impl FromStr for Region {
    type Err = CheckError;

    fn from_str(text: &str) -> Result<Self, CheckError> {
        let inner = text.trim().trim_start_matches(['(', '[']).trim_end_matches([')', ']']);
        let words: Vec<_> = match [';', ','].into_iter().find(|&mark| inner.contains(mark)) {
            Some(separator) => inner.split(separator).map(str::trim).collect(),
            None => inner.split_whitespace().collect(),
        };
        let number = |word: &&str| {
            word.replace('−', "-").parse().map_err(|_| CheckError::NotANumber(quoted(word)))
        };
        Self::new(&words.iter().map(number).collect::<Result<Vec<_>, _>>()?)
    }
}

pub(crate) struct ExactHalfSpace<V> {
    normal: V,
    offset: f64,
    pub rounded: HalfSpace<V>,
}

impl<V: Vector> ExactHalfSpace<V> {
    /// The rounded half-space, grown so that it misses no box in `bounds` that is within `margin`
    /// of the exact one.
    pub fn enclosing(&self, bounds: Aabb<V>, margin: f64) -> Result<HalfSpace<V>, Error> {
        let reach = bounds.min().max_abs().max(bounds.max().max_abs());
        let offset = self.rounded.offset() + margin;
        HalfSpace::new(self.rounded.normal(), offset + 64.0 * f64::EPSILON * (offset.abs() + reach))
    }

    /// The depth of the deepest corner: zero exactly if it is on the boundary.
    pub fn depth(&self, aabb: Aabb<V>) -> f64 {
        let corner = aabb.support(-self.normal);
        let mut terms = [0.0; 7];
        terms[6] = self.offset;
        for axis in 0..V::DIM {
            let (factor, coordinate) = (-self.normal[axis], corner[axis]);
            let product = factor * coordinate;
            terms[2 * axis] = product;
            terms[2 * axis + 1] = factor.mul_add(coordinate, -product);
        }
        // Adding zero turns -0.0 into 0.0.
        sum_with_exact_sign(terms) / self.normal.length() + 0.0
    }
}

/// Adds each term into the ones before it, which keep the rounding errors. That leaves parts that
/// rise in size, share no bits and have the same sum, so they cannot cancel any more.
fn sum_with_exact_sign(mut terms: [f64; 7]) -> f64 {
    for next in 1..terms.len() {
        for earlier in 0..next {
            let (a, b) = (terms[next], terms[earlier]);
            let sum = a + b;
            let from_b = sum - a;
            (terms[next], terms[earlier]) = (sum, (a - (sum - from_b)) + (b - from_b));
        }
    }
    terms.iter().sum()
}
