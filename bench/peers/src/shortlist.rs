//! Turns a search for the nearest box into one for the `K` nearest.

/// The nearest boxes so far, in order, as squared distances and ids.
pub struct Shortlist<const K: usize>([(f32, u32); K]);

impl<const K: usize> Shortlist<K> {
    #[inline]
    pub fn new() -> Self {
        Self([(f32::MAX, 0); K])
    }

    /// Returns the squared distance past which no box can make the list any more.
    #[inline]
    pub fn offer(&mut self, distance_squared: f32, id: u32) -> f32 {
        if distance_squared < self.0[K - 1].0 {
            let mut place = K - 1;
            while place > 0 && distance_squared < self.0[place - 1].0 {
                self.0[place] = self.0[place - 1];
                place -= 1;
            }
            self.0[place] = (distance_squared, id);
        }
        self.0[K - 1].0
    }

    /// The distance of the last box on the list.
    #[inline]
    pub fn reach(&self) -> f32 {
        std::hint::black_box(&self.0)[K - 1].0.sqrt()
    }
}
