//! The box queries and rays put to every tree, and their right answers.

use fastrand::Rng;
use planetree::{Aabb, MAX_COORDINATE, Ray, Vector};

use crate::scene::random_offset;
use crate::{Error, Scene};

/// How many box queries there are, and how many rays.
pub(crate) const PROBES: usize = 500;
/// How far a ray may start from the box it is aimed at, along each axis, in box widths.
const RAY_STANDOFF: f64 = 10.0;

/// The boxes that a query found, in a form that is cheap to build and ignores their order.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Found {
    count: u32,
    sum_of_squares: u64,
}

impl Found {
    #[inline]
    pub fn add(&mut self, slot: u32) {
        self.count += 1;
        self.sum_of_squares = self.sum_of_squares.wrapping_add(u64::from(slot).pow(2));
    }
}

pub(crate) struct Probes<V> {
    pub regions: Vec<Aabb<V>>,
    pub rays: Vec<Ray<V>>,
    /// By brute force, what each region overlaps.
    pub found: Vec<Found>,
    /// By brute force, how far each ray goes before it hits.
    pub distances: Vec<Option<f64>>,
}

impl<V: Vector> Probes<V> {
    /// Probes go where the boxes are, as a game's do. Most of a scene's bounds may be empty.
    pub fn new(scene: &Scene<V>) -> Result<Self, Error> {
        let (boxes, width) = (scene.queried_boxes(), scene.width);
        let rng = &mut Rng::with_seed(3);
        let (mut regions, mut rays) = (Vec::new(), Vec::new());
        for _ in 0..PROBES {
            let center = boxes[rng.usize(..boxes.len())].center() + random_offset(rng, width);
            let half = V::splat(width);
            regions.push(Aabb::new(in_world(center - half), in_world(center + half))?);

            let target = boxes[rng.usize(..boxes.len())].center();
            let direction: V = random_offset(rng, 1.0);
            rays.push(Ray::new(in_world(target - direction * (RAY_STANDOFF * width)), direction)?);
        }
        let found = regions.iter().map(|&region| overlapping(&boxes, region)).collect();
        let distances = rays.iter().map(|&ray| first_hit(&boxes, ray)).collect();
        Ok(Self { regions, rays, found, distances })
    }
}

fn in_world<V: Vector>(point: V) -> V {
    V::from_fn(|axis| point[axis].clamp(-MAX_COORDINATE, MAX_COORDINATE))
}

fn overlapping<V: Vector>(boxes: &[Aabb<V>], region: Aabb<V>) -> Found {
    let mut found = Found::default();
    let inside = boxes.iter().zip(0..).filter(|(aabb, _)| aabb.overlaps(region));
    inside.for_each(|(_, slot)| found.add(slot));
    found
}

fn first_hit<V: Vector>(boxes: &[Aabb<V>], ray: Ray<V>) -> Option<f64> {
    boxes.iter().filter_map(|&aabb| ray.cast(aabb, f64::INFINITY)).reduce(f64::min)
}
