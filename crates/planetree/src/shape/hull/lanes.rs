//! Vectors stored four abreast, so that loops over them compile to SIMD on any target.

use crate::Vector;
use crate::geometry::{greater, lesser};
use crate::shape::Span;

const WIDTH: usize = 4;
type Lane = [f64; WIDTH];

#[derive(Debug)]
#[repr(align(32))]
struct Block {
    axes: [Lane; 3],
    offsets: Lane,
    indices: [u64; WIDTH],
}

impl Block {
    #[inline(always)]
    fn dots<V: Vector>(&self, vector: V) -> Lane {
        let term = |axis: usize, lane: usize| self.axes[axis][lane] * vector[axis];
        let flat = from_fn(|lane| term(0, lane) + term(1, lane));
        if V::DIM == 2 { flat } else { from_fn(|lane| flat[lane] + term(2, lane)) }
    }

    #[inline(always)]
    fn heights<V: Vector>(&self, point: V) -> Lane {
        let dots = self.dots(point);
        from_fn(|lane| dots[lane] - self.offsets[lane])
    }
}

/// Planes, or points with offsets of zero. The last is repeated to fill its block.
#[derive(Debug)]
pub struct Lanes {
    blocks: Vec<Block>,
    /// The bits of a number that are left when its lowest hold an index.
    value_bits: [u64; WIDTH],
    last: usize,
}

impl Lanes {
    pub fn new<V: Vector>(rows: &[(V, f64)]) -> Self {
        let block = |first: usize| {
            let index = |lane: usize| (first + lane).min(rows.len() - 1);
            let axes = [0, 1, 2].map(|axis| from_fn(|lane| rows[index(lane)].0[axis % V::DIM]));
            let offsets = from_fn(|lane| rows[index(lane)].1);
            Block { axes, offsets, indices: from_fn(|lane| index(lane) as u64) }
        };
        let index_bits = rows.len().next_power_of_two().max(WIDTH) as u64 - 1;
        Self {
            blocks: (0..rows.len()).step_by(WIDTH).map(block).collect(),
            value_bits: [!index_bits; WIDTH],
            last: rows.len() - 1,
        }
    }

    /// The index of the point that is farthest along `direction`.
    #[inline(always)]
    pub fn farthest<V: Vector>(&self, direction: V) -> usize {
        self.greatest(
            #[inline(always)]
            |block| block.dots(direction),
        )
    }

    /// The index of the plane that `point` is highest above.
    #[inline(always)]
    pub fn highest<V: Vector>(&self, point: V) -> usize {
        self.greatest(
            #[inline(always)]
            |block| block.heights(point),
        )
    }

    /// The index of the plane whose lowest of `points` is highest.
    #[inline(always)]
    pub fn clearest<V: Vector>(&self, points: impl Iterator<Item = V> + Clone) -> usize {
        self.greatest(
            #[inline(always)]
            |block| {
                let mut lowest = [f64::INFINITY; WIDTH];
                for point in points.clone() {
                    lowest = zip(block.dots(point), lowest, lesser);
                }
                zip(lowest, block.offsets, |lowest, offset| lowest - offset)
            },
        )
    }

    /// The least and greatest of the points along `axis`.
    #[inline(always)]
    pub fn interval<V: Vector>(&self, axis: V) -> (f64, f64) {
        let (mut low, mut high) = ([f64::INFINITY; WIDTH], [f64::NEG_INFINITY; WIDTH]);
        for block in &self.blocks {
            let dots = block.dots(axis);
            (low, high) = (zip(dots, low, lesser), zip(dots, high, greater));
        }
        (fold(low, lesser), fold(high, greater))
    }

    /// The index of the plane by which a line enters, and the stretch that is behind them all.
    #[inline(always)]
    pub fn clip<V: Vector>(&self, origin: V, direction: V) -> (usize, Span) {
        let (mut enter, mut leave) = ([f64::MIN; WIDTH], [f64::INFINITY; WIDTH]);
        let mut tagged = enter;
        for block in &self.blocks {
            let speeds = zip(block.dots(-direction), [0.0; WIDTH], |speed, zero| speed + zero);
            // A parallel line enters at ±∞, or at NaN, which is ignored, if it lies in the plane.
            let at = zip(block.heights(origin), speeds, |height, speed| height / speed);
            let entries = zip(at, speeds, |at, speed| if speed < 0.0 { f64::MIN } else { at });
            let exits = zip(at, speeds, |at, speed| if speed < 0.0 { at } else { f64::INFINITY });
            (enter, leave) = (zip(entries, enter, greater), zip(exits, leave, lesser));
            tagged =
                zip(self.tag(zip(entries, [f64::MIN; WIDTH], greater), block), tagged, greater);
        }
        (self.untag(tagged), Span { enter: fold(enter, greater), leave: fold(leave, lesser) })
    }

    /// Values that differ only in their index bits count as equal.
    #[inline(always)]
    fn greatest(&self, values: impl Fn(&Block) -> Lane) -> usize {
        let mut best = [f64::NEG_INFINITY; WIDTH];
        for block in &self.blocks {
            best = zip(self.tag(values(block), block), best, greater);
        }
        self.untag(best)
    }

    #[inline(always)]
    fn tag(&self, values: Lane, block: &Block) -> Lane {
        from_fn(|lane| {
            f64::from_bits(values[lane].to_bits() & self.value_bits[lane] | block.indices[lane])
        })
    }

    #[inline(always)]
    fn untag(&self, tagged: Lane) -> usize {
        ((fold(tagged, greater).to_bits() & !self.value_bits[0]) as usize).min(self.last)
    }
}

#[inline(always)]
fn zip(a: Lane, b: Lane, combine: impl Fn(f64, f64) -> f64) -> Lane {
    from_fn(|lane| combine(a[lane], b[lane]))
}

#[inline(always)]
fn fold([a, b, c, d]: Lane, combine: impl Fn(f64, f64) -> f64) -> f64 {
    combine(combine(a, c), combine(b, d))
}

/// Unlike the standard one, this is always inlined.
#[inline(always)]
fn from_fn<T>(lane: impl Fn(usize) -> T) -> [T; WIDTH] {
    [lane(0), lane(1), lane(2), lane(3)]
}
