//! planetree behind the harness's traits, through its public API only.

use std::hint::black_box;

use harness::answer::{Changes, Digest};
use harness::contender::{Contender, Index, Label, Role, Tracker};
use harness::geometry::{Bounds, Segment};
use harness::motion::Move;
use planetree::{Aabb, BroadPhase, Motion, ProxyId, Ray, Tree, Vector, box_distance};

const VALID: &str = "the harness makes only valid inputs";

/// An input in planetree's own type.
#[derive(Clone, Copy)]
pub struct Native<T>(pub T);

/// A point in planetree's own type.
pub struct Point<V>(V);

/// The same numbers in `f64`.
pub fn widened<V: Vector, const D: usize>(parts: [f32; D]) -> V {
    V::from_fn(|axis| parts[axis].into())
}

/// The same box in `f64`.
pub fn aabb<V: Vector, const D: usize>(bounds: Bounds<D>) -> Aabb<V> {
    Aabb::new(widened::<V, D>(bounds.min), widened::<V, D>(bounds.max)).expect(VALID)
}

impl<V: Vector, const D: usize> From<Bounds<D>> for Native<Aabb<V>> {
    fn from(bounds: Bounds<D>) -> Self {
        Self(aabb(bounds))
    }
}

impl<V: Vector, const D: usize> From<Segment<D>> for Native<(Ray<V>, f64)> {
    fn from(Segment { origin, direction, length, .. }: Segment<D>) -> Self {
        let ray = Ray::new(widened::<V, D>(origin), widened::<V, D>(direction));
        Self((ray.expect(VALID), length.into()))
    }
}

impl<V: Vector, const D: usize> From<[f32; D]> for Point<V> {
    fn from(point: [f32; D]) -> Self {
        Self(widened(point))
    }
}

/// A tree whose payload is the harness's id.
pub struct OurTree<V: Vector> {
    pub tree: Tree<V, u32>,
    pub proxies: Vec<ProxyId>,
}

impl<V: Vector> OurTree<V> {
    pub fn new() -> Self {
        Self { tree: Tree::new(), proxies: Vec::new() }
    }
}

/// Pairs come as proxies. Their indices are the harness's ids, because a box that is removed is
/// put back before any other is inserted. If that ever fails, the answer shows as wrong.
#[inline]
fn add_pair(digest: &mut Digest, (a, b): (ProxyId, ProxyId)) {
    digest.add_pair(a.index() as u32, b.index() as u32);
}

impl<V: Vector, const D: usize> Index<D> for OurTree<V> {
    type Aabb = Native<Aabb<V>>;
    type Ray = Native<(Ray<V>, f64)>;
    type Point = Point<V>;

    fn build(&mut self, boxes: &[Self::Aabb]) {
        let with_id = |(id, aabb): (usize, &Self::Aabb)| (aabb.0, id as u32);
        self.proxies = self.tree.insert_many(boxes.iter().enumerate().map(with_id));
    }

    #[inline]
    fn insert(&mut self, id: u32, aabb: Self::Aabb) {
        peers::set_or_push(&mut self.proxies, id, self.tree.insert(aabb.0, id));
    }

    #[inline]
    fn remove(&mut self, id: u32) {
        self.tree.remove(self.proxies[id as usize]).expect(VALID);
    }

    #[inline(always)]
    fn update(&mut self, id: u32, aabb: Self::Aabb) {
        self.tree.update(self.proxies[id as usize], aabb.0).expect(VALID);
    }

    #[inline]
    fn overlaps(&mut self, area: &Self::Aabb, mut visit: impl FnMut(u32)) {
        self.tree.for_each_overlap(area.0, |_, &id| visit(id));
    }

    #[inline]
    fn cast(&mut self, &Native((ray, length)): &Self::Ray, _: &[Self::Aabb]) -> f32 {
        let hit = self.tree.cast_ray(ray, length, box_distance);
        hit.map_or(f32::INFINITY, |hit| hit.distance as f32)
    }

    fn pairs(&mut self, _: &[Self::Aabb], mut visit: impl FnMut(u32, u32)) {
        self.tree.for_each_pair(|a, b| visit(a.index() as u32, b.index() as u32));
    }

    #[inline]
    fn nearest<const K: usize>(&mut self, &Point(point): &Self::Point, _: &[Self::Aabb]) -> f32 {
        let last = match K {
            1 => self.tree.nearest(point, f64::INFINITY, box_distance).expect(VALID),
            _ => black_box(self.tree.k_nearest(point, K, f64::INFINITY, box_distance))
                .expect(VALID)
                .get(K - 1)
                .copied(),
        };
        last.map_or(f32::INFINITY, |hit| hit.distance as f32)
    }
}

/// Every box is inserted as a moving one: unlike the peers, it is not told which stay still.
pub struct OurBroadPhase<V: Vector> {
    broad_phase: BroadPhase<V, ()>,
    proxies: Vec<ProxyId>,
}

impl<V: Vector> OurBroadPhase<V> {
    pub fn new<const D: usize>(boxes: &[Bounds<D>]) -> Self {
        let mut broad_phase = BroadPhase::new();
        let proxies =
            broad_phase.insert_many(Motion::Moving, boxes.iter().map(|&it| (aabb(it), ())));
        broad_phase.step();
        Self { broad_phase, proxies }
    }
}

impl<V: Vector, const D: usize> Tracker<D> for OurBroadPhase<V> {
    type Aabb = Native<Aabb<V>>;

    fn frame(&mut self, moves: &[Move<Self::Aabb>]) -> Changes {
        let moves = moves.iter().map(|&(id, aabb)| (self.proxies[id as usize], aabb.0));
        self.broad_phase.update_many(moves).expect(VALID);
        let events = self.broad_phase.step();
        let mut changes = Changes::default();
        events.began.iter().for_each(|&pair| add_pair(&mut changes.began, pair));
        events.ended.iter().for_each(|&pair| add_pair(&mut changes.ended, pair));
        changes
    }
}

/// The tree and the broad phase, for every cell.
pub fn contenders<V: Vector, const D: usize>() -> Vec<Contender<D>> {
    let label = Label { role: Role::Ours, library: "planetree", way: "" };
    vec![
        label.index(|_| true, OurTree::<V>::new),
        label.tracker(|_| true, |opening| OurBroadPhase::<V>::new(opening.boxes)),
    ]
}
