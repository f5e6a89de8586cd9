//! The arrangements of boxes. The y axis points up.

use std::array::from_fn;
use std::rc::Rc;

use fastrand::Rng;

use crate::geometry::Bounds;
use crate::random::{between, vector};

/// A small scene is timed in as many variations as it takes to reach this many boxes, or else
/// the branch predictor would learn it.
const LEAST_BOXES: usize = 6400;

/// A recipe for boxes.
#[derive(Clone, Debug, PartialEq)]
pub enum Scene {
    /// Similar boxes, spread evenly.
    Scattered,
    /// Dense clumps with empty space between.
    Clustered,
    /// Sizes over four orders of magnitude, on a giant floor.
    Mixed,
    /// One line of boxes, in order.
    Row,
    /// Touching unit tiles, which enter at one side and leave at the other.
    Tiles,
    /// A dense heap, with a third of the boxes still in the air.
    Pile,
    /// Boxes that were read from a file.
    File(Rc<BoxFile>),
}

/// The contents of a box list, or the boxes of a mesh's triangles.
#[derive(Debug, PartialEq)]
pub struct BoxFile {
    /// The name in tables and filters.
    pub name: String,
    /// 2 or 3. In 2D the third axis is ignored.
    pub dimension: usize,
    /// At least one.
    pub boxes: Vec<Bounds<3>>,
}

/// Boxes, and how they may move.
#[derive(Clone)]
pub struct World<const D: usize> {
    /// In the order of insertion. A box's id is its position here.
    pub boxes: Vec<Bounds<D>>,
    /// For each box, the offsets between which it bounces, so that the scene keeps its character.
    pub pens: Vec<Bounds<D>>,
    /// The width of a typical box.
    pub unit: f32,
    /// What sets its motion apart.
    pub habit: Habit,
}

/// How a world's boxes move.
#[derive(Clone, Copy, PartialEq)]
pub enum Habit {
    /// In any direction.
    Wandering,
    /// Downward, the highest first.
    Falling,
    /// As when wandering; besides, the oldest box leaves and comes back `lap` further along x.
    Streaming {
        /// The length of the world.
        lap: f32,
    },
}

impl Scene {
    /// Every scene that needs no file.
    pub const GENERATED: [Self; 6] =
        [Self::Scattered, Self::Clustered, Self::Mixed, Self::Row, Self::Tiles, Self::Pile];

    /// The name in tables and filters.
    pub fn name(&self) -> &str {
        match self {
            Self::Scattered => "scattered",
            Self::Clustered => "clustered",
            Self::Mixed => "mixed",
            Self::Row => "row",
            Self::Tiles => "tiles",
            Self::Pile => "pile",
            Self::File(file) => &file.name,
        }
    }

    /// The variations that are timed together: one, unless `size` is small.
    pub fn worlds<const D: usize>(&self, size: usize) -> Vec<World<D>> {
        (0..(LEAST_BOXES / size).max(1)).map(|seed| self.world(size, seed as u64)).collect()
    }

    /// One variation, with `size` boxes. A file has its own size.
    pub fn world<const D: usize>(&self, size: usize, seed: u64) -> World<D> {
        let rng = &mut Rng::with_seed(seed);
        match self {
            Self::Scattered => scattered(size, rng),
            Self::Clustered => clustered(size, rng),
            Self::Mixed => mixed(size, rng),
            Self::Row => row(size, rng),
            Self::Tiles => tiles(size, rng),
            Self::Pile => pile(size, rng),
            Self::File(file) => mirrored(file, seed),
        }
    }
}

impl<const D: usize> FromIterator<(Bounds<D>, Bounds<D>)> for World<D> {
    fn from_iter<I: IntoIterator<Item = (Bounds<D>, Bounds<D>)>>(boxes_and_pens: I) -> Self {
        let (boxes, pens) = boxes_and_pens.into_iter().unzip();
        Self { boxes, pens, unit: 1.0, habit: Habit::Wandering }
    }
}

fn cube<const D: usize>(center: [f32; D], side: f32) -> Bounds<D> {
    Bounds::around(center, [side; D])
}

/// A box, and the pen that keeps its middle inside `room`.
fn roaming<const D: usize>(bounds: Bounds<D>, room: Bounds<D>) -> (Bounds<D>, Bounds<D>) {
    (bounds, room.shifted(bounds.center().map(|part| -part)))
}

/// The side of a cube in which each of `count` unit boxes overlaps about one other.
fn roomy_side<const D: usize>(count: usize) -> f32 {
    2.0 * (count as f32).powf(1.0 / D as f32)
}

fn spread_evenly<const D: usize>(
    count: usize,
    rng: &mut Rng,
    scale: impl Fn(&mut Rng) -> f32,
) -> World<D> {
    let side = roomy_side::<D>(count);
    let place = |_| {
        let scale = scale(rng);
        let center = vector(rng, -side / 2.0, side / 2.0);
        roaming(Bounds::around(center, vector(rng, 0.5 * scale, 1.5 * scale)), cube([0.0; D], side))
    };
    (0..count).map(place).collect()
}

fn scattered<const D: usize>(count: usize, rng: &mut Rng) -> World<D> {
    spread_evenly(count, rng, |_| 1.0)
}

fn clustered<const D: usize>(count: usize, rng: &mut Rng) -> World<D> {
    let clusters = (count / 1000).max(4);
    let (reach, side) = (2.0 * roomy_side::<D>(count), roomy_side::<D>(count / clusters));
    let rooms: Vec<Bounds<D>> = (0..clusters)
        .map(|_| cube(vector(rng, -reach, reach), side * between(rng, 0.8, 1.3)))
        .collect();
    let place = |_| {
        let room = rooms[rng.usize(..clusters)];
        // The mean of two even draws is densest in the middle.
        let center =
            from_fn(|axis| room.min[axis] + room.size()[axis] * (rng.f32() + rng.f32()) / 2.0);
        roaming(Bounds::around(center, vector(rng, 0.5, 1.5)), room)
    };
    (0..count).map(place).collect()
}

fn mixed<const D: usize>(count: usize, rng: &mut Rng) -> World<D> {
    let side = roomy_side::<D>(count);
    // Large boxes get rarer as their volume grows, which keeps the pairs in proportion.
    let mut world = spread_evenly(count, rng, |rng| match rng.u8(..4) {
        0 => (1.0 - rng.f32()).powf(-1.0 / D as f32).min(side / 4.0),
        _ => 10_f32.powf(between(rng, -3.7, 0.0)),
    });
    let mut floor = cube([0.0; D], 10.0 * side);
    (floor.min[1], floor.max[1]) = (-side / 2.0 - 1.0, -side / 2.0 + 0.5);
    (world.boxes[0], world.pens[0]) = (floor, cube([0.0; D], 0.0));
    world
}

fn row<const D: usize>(count: usize, rng: &mut Rng) -> World<D> {
    let room = Bounds::around([0.0; D], from_fn(|axis| if axis == 0 { count as f32 } else { 1.0 }));
    let place = |index| {
        let center = from_fn(|axis| if axis == 0 { room.min[0] + index as f32 } else { 0.0 });
        roaming(Bounds::around(center, vector(rng, 0.8, 1.2)), room)
    };
    (0..count).map(place).collect()
}

/// The place of cell `index` in a lattice that is filled along `axes` in turn.
fn lattice<const D: usize>(mut index: usize, axes: &[(usize, usize)], last: usize) -> [f32; D] {
    let mut place = [0.0; D];
    for &(axis, cells) in axes.iter().filter(|(axis, _)| *axis < D) {
        place[axis] = (index % cells) as f32;
        index /= cells;
    }
    place[last] = index as f32;
    place
}

fn tiles<const D: usize>(count: usize, rng: &mut Rng) -> World<D> {
    const FILL: f32 = 0.4;
    let across = (count as f32 / FILL / 16.0).sqrt().ceil() as usize;
    let section = [(1, if D == 2 { across } else { 4 }), (2, across)];
    let mut world: World<D> = (0..)
        .filter(|_| rng.f32() < FILL)
        .take(count)
        .map(|index| (cube(lattice(index, &section, 0), 1.0), cube([0.0; D], 6.0)))
        .collect();
    world.habit = Habit::Streaming { lap: Bounds::enclosing(&world.boxes).size()[0] };
    world
}

fn pile<const D: usize>(count: usize, rng: &mut Rng) -> World<D> {
    let across = (0.65 * roomy_side::<D>(count)).ceil() as usize;
    let layer = |index| lattice::<D>(index, &[(0, across), (2, across)], 1);
    let surface = layer(count * 2 / 3)[1];
    let place = |index| {
        let mut center = layer(index).map(|part| part + between(rng, -0.05, 0.05));
        let fall = (center[1] - surface).max(0.0) * between(rng, 1.5, 2.5);
        center[1] += fall;
        let mut pen = cube([0.0; D], 2.0);
        (pen.min[1], pen.max[1]) = (-fall, 3.0);
        (Bounds::around(center, vector(rng, 0.85, 1.1)), pen)
    };
    World { habit: Habit::Falling, ..(0..count).map(place).collect() }
}

/// The file's boxes, mirrored on the axes whose bit is set in `flips`.
fn mirrored<const D: usize>(file: &BoxFile, flips: u64) -> World<D> {
    let flipped = |axis: usize| flips >> axis & 1 == 1;
    let place = |&Bounds { min, max }: &Bounds<3>| {
        let bounds = Bounds::<D> {
            min: from_fn(|axis| if flipped(axis) { -max[axis] } else { min[axis] }),
            max: from_fn(|axis| if flipped(axis) { -min[axis] } else { max[axis] }),
        };
        (bounds, cube([0.0; D], 8.0 * bounds.width()))
    };
    let world: World<D> = file.boxes.iter().map(place).collect();
    let widths = world.boxes.iter().map(|bounds| f64::from(bounds.width()));
    let unit = crate::stats::median(widths.filter(|&width| width > 0.0).collect()).unwrap_or(1.0);
    World { unit: unit as f32, ..world }
}
