//! Square matrices for code that serves both 2D and 3D.

use super::vector::checked_finite;
use crate::{Error, Vector};

#[derive(Clone, Copy)]
pub(crate) struct Matrix<V: Vector>(pub V::Columns);

impl<V: Vector> Matrix<V> {
    #[inline]
    pub fn column(&self, index: usize) -> V {
        self.0.as_ref()[index]
    }

    #[inline]
    pub fn times(&self, vector: V) -> V {
        (1..V::DIM).fold(self.column(0) * vector[0], |sum, i| sum + self.column(i) * vector[i])
    }

    #[inline]
    pub fn transpose_times(&self, vector: V) -> V {
        V::from_fn(|i| self.column(i).dot(vector))
    }

    /// Refuses a matrix that is not finite, or whose determinant is lost in rounding.
    pub fn inverse_transpose(mut self, what: &'static str) -> Result<Self, Error> {
        // Columns of about unit size keep the determinant from overflowing or vanishing.
        let sizes = V::from_fn(|i| self.column(i).max_abs());
        for (i, column) in self.0.as_mut().iter_mut().enumerate() {
            for axis in 0..V::DIM {
                checked_finite(what, column[axis])?;
            }
            if sizes[i] < f64::MIN_POSITIVE {
                return Err(Error::Singular { what });
            }
            *column = *column / sizes[i];
        }

        let (mut determinant, mut rounding) = (0.0, 0.0);
        for row in 0..V::DIM {
            let (entry, (plus, minus)) = (self.column(0)[row], self.cofactor_terms(0, row));
            determinant += entry * (plus - minus);
            rounding += 8.0 * f64::EPSILON * entry.abs() * (plus.abs() + minus.abs());
        }
        if determinant.abs() <= rounding {
            return Err(Error::Singular { what });
        }

        let mut result = self;
        for (i, column) in result.0.as_mut().iter_mut().enumerate() {
            *column = V::from_fn(|row| {
                let (plus, minus) = self.cofactor_terms(i, row);
                (plus - minus) / determinant / sizes[i]
            });
        }
        Ok(result)
    }

    /// The cofactor of an entry is the first term less the second.
    fn cofactor_terms(&self, column: usize, row: usize) -> (f64, f64) {
        let at = |right, down| self.column((column + right) % V::DIM)[(row + down) % V::DIM];
        match V::DIM {
            2 if column == row => (at(1, 1), 0.0),
            2 => (0.0, at(1, 1)),
            _ => (at(1, 1) * at(2, 2), at(1, 2) * at(2, 1)),
        }
    }
}
