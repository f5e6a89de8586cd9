//! What the trees are put through: boxes that arrive one by one, then move.

use fastrand::Rng;
use planetree::{Aabb, Vector};
use serde::Serialize;

use crate::{Error, SceneSummary};

/// How far leaves are fattened, in box widths.
const MARGIN: f64 = 0.1;
/// The most that a box moves along an axis in a frame, in box widths.
const TOP_SPEED: f64 = 0.05;
/// How many times the side-scroller's boxes are all replaced.
const SCREENS_SCROLLED: usize = 3;

/// The edit that shapes a scene's tree before it is queried, and whose cost the verdict weighs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Edit {
    /// The tree is queried once the boxes have arrived. A few then move, only to time a move.
    Insert,
    /// All the boxes move for many frames, and then the tree is queried.
    Move,
}

/// A script of edits.
#[derive(Clone, Debug)]
pub struct Scene<V> {
    pub(crate) summary: SceneSummary,
    /// Arrival `i` takes the slot `i % summary.boxes`, and the box that was there is removed.
    pub(crate) arrivals: Vec<Aabb<V>>,
    /// The width of a typical box: the unit of margins, speeds and query sizes.
    pub(crate) width: f64,
    pub(crate) frames: u32,
    /// The box in each slot once all have arrived.
    settled: Vec<Aabb<V>>,
    /// The slots that move, and their velocities.
    movers: Vec<(usize, V)>,
}

impl<V: Vector> Scene<V> {
    /// The row, the side-scroller, and scattered, identical and moving boxes, `count` in each.
    pub fn built_in(count: usize) -> Result<Vec<Self>, Error> {
        let rng = &mut Rng::with_seed(1);
        // The same crowding at every count: a box has a cell twice its width.
        let side = 2.0 * (count as f64).powf(1.0 / V::DIM as f64);
        let scattered = cubes(count, |_| V::from_fn(|_| side * rng.f64()))?;
        let level = cubes(count * (1 + SCREENS_SCROLLED), |index| {
            V::from_fn(|axis| [0.5 * index, 8.0 * rng.f64(), 2.0 * rng.f64()][axis])
        })?;
        Ok(vec![
            Self::row(count)?,
            Self::new("side-scroller", level, count, Edit::Insert)?,
            Self::new("scattered", scattered.clone(), count, Edit::Insert)?,
            Self::new("identical", cubes(count, |_| V::ZERO)?, count, Edit::Insert)?,
            Self::new("moving", scattered, count, Edit::Move)?,
        ])
    }

    /// Your own boxes, inserted in the order given. Of more than `most`, an even sample is taken.
    pub fn from_boxes(name: &str, boxes: &[Aabb<V>], most: usize) -> Result<Self, Error> {
        let sample: Vec<_> = evenly(most, boxes.len()).map(|index| boxes[index]).collect();
        let count = sample.len();
        let mut scene = Self::new(name, sample, count, Edit::Insert)?;
        scene.summary.sampled_from = (count < boxes.len()).then_some(boxes.len());
        Ok(scene)
    }

    pub(crate) fn row(count: usize) -> Result<Self, Error> {
        Self::new("row", row(count)?, count, Edit::Insert)
    }

    fn new(name: &str, arrivals: Vec<Aabb<V>>, boxes: usize, edit: Edit) -> Result<Self, Error> {
        if boxes == 0 {
            return Err(Error::NoBoxes);
        }
        let mut settled = arrivals[arrivals.len() - boxes..].to_vec();
        settled.rotate_right(arrivals.len() % boxes);
        let width = typical_width(&settled);
        let (movers, frames) = match edit {
            Edit::Insert => (200, 10),
            Edit::Move => (boxes, 100),
        };
        let rng = &mut Rng::with_seed(2);
        let movers = evenly(movers, boxes)
            .map(|slot| (slot, random_offset(rng, TOP_SPEED * width)))
            .collect();
        let summary =
            SceneSummary { name: name.to_owned(), boxes, sampled_from: None, edit, rounds: 0 };
        Ok(Self { summary, arrivals, width, frames, settled, movers })
    }

    pub(crate) fn margin(&self) -> f64 {
        MARGIN * self.width
    }

    /// Each moving slot with its box in `frame`. A box stays home rather than leave the world.
    pub(crate) fn moves(&self, frame: u32) -> impl Iterator<Item = (usize, Aabb<V>)> {
        self.movers.iter().map(move |&(slot, velocity)| {
            let home = self.settled[slot];
            (slot, home.translated(velocity * f64::from(frame)).unwrap_or(home))
        })
    }

    /// The box in each slot at the time of the queries.
    pub(crate) fn queried_boxes(&self) -> Vec<Aabb<V>> {
        match self.summary.edit {
            Edit::Insert => self.settled.clone(),
            Edit::Move => self.moves(self.frames).map(|(_, aabb)| aabb).collect(),
        }
    }
}

/// Boxes of width 1 along x, with gaps of 1.
pub(crate) fn row<V: Vector>(count: usize) -> Result<Vec<Aabb<V>>, Error> {
    cubes(count, |index| V::from_fn(|axis| if axis == 0 { 2.0 * index } else { 0.0 }))
}

/// A vector with up to `reach` on each axis, either way.
pub(crate) fn random_offset<V: Vector>(rng: &mut Rng, reach: f64) -> V {
    V::from_fn(|_| reach * (2.0 * rng.f64() - 1.0))
}

fn cubes<V: Vector>(count: usize, mut center: impl FnMut(f64) -> V) -> Result<Vec<Aabb<V>>, Error> {
    (0..count).map(|index| Ok(Aabb::from_center(center(index as f64), V::splat(0.5))?)).collect()
}

/// At most `most` evenly spaced indices below `len`, in order.
fn evenly(most: usize, len: usize) -> impl Iterator<Item = usize> {
    let count = most.min(len);
    (0..count).map(move |index| (index as u64 * len as u64 / count as u64) as usize)
}

/// The median of the boxes' longest sides. Points have none, so for them it is half their spacing.
fn typical_width<V: Vector>(boxes: &[Aabb<V>]) -> f64 {
    let mut widths: Vec<f64> = boxes.iter().map(|aabb| aabb.size().max_abs()).collect();
    widths.sort_by(f64::total_cmp);
    let span = boxes.iter().copied().reduce(Aabb::union).map_or(0.0, |all| all.size().max_abs());
    let spacing = span / (boxes.len() as f64).powf(1.0 / V::DIM as f64);
    [widths[widths.len() / 2], 0.5 * spacing].into_iter().find(|&width| width > 0.0).unwrap_or(1.0)
}

#[cfg(test)]
mod tests {
    use planetree::glam::DVec2;

    use super::*;

    #[test]
    fn a_sample_spans_the_boxes_and_keeps_their_order() {
        let boxes = row::<DVec2>(10).unwrap();
        let scene = Scene::from_boxes("ten", &boxes, 4).unwrap();
        assert_eq!(scene.arrivals, [0, 2, 5, 7].map(|index| boxes[index]));
        assert_eq!(scene.summary.sampled_from, Some(10));
        assert_eq!(Scene::from_boxes("ten", &boxes, 10).unwrap().summary.sampled_from, None);
    }

    #[test]
    fn a_giant_does_not_set_the_width_and_points_have_one() {
        let square = |x: f64, half: f64| Aabb::<DVec2>::from_center([x, 0.0], [half; 2]).unwrap();
        assert_eq!(typical_width(&[square(0.0, 1e6), square(0.0, 1.5), square(9.0, 1.0)]), 3.0);
        assert_eq!(typical_width(&[0.0, 1.0, 2.0, 8.0].map(|x| square(x, 0.0))), 2.0);
        assert_eq!(typical_width(&[square(5.0, 0.0)]), 1.0);
    }
}
