//! Moving a manifold along with its shapes, instead of finding it anew.

use super::Manifold;
use crate::Vector;

impl<V: Vector> Manifold<V> {
    /// Keeps the normal and the features. `shifts` tells how far each shape has moved at a point.
    #[inline(always)]
    pub(crate) fn carry(&mut self, shifts: impl Fn(V) -> [V; 2]) {
        for contact in &mut self.contacts[..self.len] {
            let [first, second] = shifts(contact.point);
            contact.distance += self.normal.dot(second - first);
            contact.point += (first + second) * 0.5;
        }
    }
}
