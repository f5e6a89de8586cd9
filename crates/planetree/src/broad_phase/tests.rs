//! Random histories against a loop over all pairs.

use std::collections::{BTreeMap, BTreeSet};

use glam::{DVec2, DVec3};

use crate::tree::tests::scenes::{Scene, Style};
use crate::tree::tests::simd_levels;
use crate::{Aabb, BroadPhase, HalfSpace, Layers, Motion, ProxyId, Vector};

type Pair = (ProxyId, ProxyId);

#[derive(Clone, Copy)]
enum Shape<V> {
    Box(Aabb<V>),
    HalfSpace(HalfSpace<V>),
}

#[derive(Clone, Copy)]
struct Item<V> {
    id: ProxyId,
    shape: Shape<V>,
    motion: Motion,
    layers: Layers,
    velocity: V,
}

impl<V: Vector> Item<V> {
    fn touches(&self, other: &Self) -> bool {
        let allowed = (self.motion == Motion::Moving || other.motion == Motion::Moving)
            && self.layers.member_of & other.layers.collides_with != 0
            && other.layers.member_of & self.layers.collides_with != 0;
        allowed
            && match (self.shape, other.shape) {
                (Shape::Box(a), Shape::Box(b)) => a.overlaps(b),
                (Shape::Box(a), Shape::HalfSpace(b)) | (Shape::HalfSpace(b), Shape::Box(a)) => {
                    b.overlaps(a)
                }
                _ => false,
            }
    }
}

struct Model<V: Vector> {
    scene: Scene,
    broad_phase: BroadPhase<V, ()>,
    items: Vec<Item<V>>,
    /// The pairs that touched at the last step, and whether each was kept.
    touching: BTreeMap<Pair, bool>,
    refiltered: BTreeSet<ProxyId>,
}

impl<V: Vector> Model<V> {
    fn motion(&mut self) -> Motion {
        if self.scene.rng.u8(..4) == 0 { Motion::Fixed } else { Motion::Moving }
    }

    fn layers(&mut self) -> Layers {
        Layers { member_of: self.scene.rng.u64(..8), collides_with: self.scene.rng.u64(..8) }
    }

    fn add(&mut self, id: ProxyId, shape: Shape<V>, motion: Motion, layers: Layers) {
        let size = self.scene.aabb::<V>().size().max_abs();
        let pace = [0.001, 0.03, 0.25, 2.0][self.scene.rng.usize(..4)];
        let velocity = self.scene.direction::<V>() * size * pace;
        self.items.push(Item { id, shape, motion, layers, velocity });
    }

    fn insert_many(&mut self, count: usize) {
        let motion = self.motion();
        let boxes: Vec<Aabb<V>> = (0..count).map(|_| self.scene.aabb()).collect();
        let ids = self.broad_phase.insert_many(motion, boxes.iter().map(|&aabb| (aabb, ())));
        for (id, aabb) in ids.into_iter().zip(boxes) {
            self.add(id, Shape::Box(aabb), motion, Layers::ALL);
        }
    }

    fn edit(&mut self) {
        let (motion, layers, aabb) = (self.motion(), self.layers(), self.scene.aabb());
        let half_space = self.scene.half_space(aabb);
        let choice = if self.items.is_empty() { 0 } else { self.scene.rng.usize(..40) };
        let chosen = self.scene.rng.usize(..self.items.len().max(1));
        let broad_phase = &mut self.broad_phase;
        match choice {
            39 if chosen == 3 => {
                broad_phase.clear();
                self.items.clear();
            }
            0..8 => {
                let id = broad_phase.insert_on_layers(aabb, motion, layers, ());
                self.add(id, Shape::Box(aabb), motion, layers);
            }
            8 => {
                let id = broad_phase.insert_half_space(half_space, motion, ());
                self.add(id, Shape::HalfSpace(half_space), motion, Layers::ALL);
            }
            9..18 => broad_phase.remove(self.items.swap_remove(chosen).id).unwrap(),
            18..22 => {
                self.items[chosen].layers = layers;
                broad_phase.set_layers(self.items[chosen].id, layers).unwrap();
            }
            22..26 => {
                self.items[chosen].motion = motion;
                broad_phase.set_motion(self.items[chosen].id, motion).unwrap();
            }
            26..30 => {
                self.refiltered.insert(self.items[chosen].id);
                broad_phase.refilter(self.items[chosen].id).unwrap();
            }
            _ => {
                let Item { id, shape, .. } = &mut self.items[chosen];
                match shape {
                    Shape::Box(old) => {
                        *old = aabb;
                        broad_phase.update(*id, aabb).unwrap();
                    }
                    Shape::HalfSpace(old) => {
                        *old = half_space;
                        broad_phase.update_half_space(*id, half_space).unwrap();
                    }
                }
            }
        }
    }

    /// Moves every `stride`th box along its way, some of them twice.
    fn animate(&mut self, stride: usize) {
        let mut moves = Vec::new();
        for stride in [stride, stride * 7] {
            for item in self.items.iter_mut().step_by(stride) {
                if let Shape::Box(aabb) = &mut item.shape {
                    *aabb = aabb.translated(item.velocity).unwrap_or(*aabb);
                    moves.push((item.id, *aabb));
                }
            }
        }
        if self.scene.rng.bool() {
            self.broad_phase.update_many(moves).unwrap();
        } else {
            moves.into_iter().for_each(|(id, aabb)| self.broad_phase.update(id, aabb).unwrap());
        }
    }

    fn check_query(&mut self) {
        let area: Aabb<V> = self.scene.aabb();
        let found: BTreeSet<_> =
            self.broad_phase.boxes().on_layers(2).overlaps(area).map(|hit| hit.0).collect();
        let expected = self.items.iter().filter(|item| {
            item.layers.member_of & 2 != 0
                && matches!(item.shape, Shape::Box(aabb) if aabb.overlaps(area))
        });
        assert_eq!(found, expected.map(|item| item.id).collect());
    }

    fn step(&mut self) {
        // The predicate changes its mind from step to step.
        let salt = self.scene.rng.usize(..10);
        let keep = |(a, b): Pair| salt >= 5 || (a.index() + b.index()) % 5 != salt;
        let mut touching = BTreeMap::new();
        for (position, a) in self.items.iter().enumerate() {
            for b in self.items[..position].iter().filter(|b| a.touches(b)) {
                let pair = (a.id.min(b.id), a.id.max(b.id));
                let asked_again =
                    self.refiltered.contains(&a.id) || self.refiltered.contains(&b.id);
                let earlier = self.touching.get(&pair).filter(|_| !asked_again);
                touching.insert(pair, earlier.copied().unwrap_or(keep(pair)));
            }
        }
        let kept = |all: &BTreeMap<Pair, bool>| -> BTreeSet<Pair> {
            all.iter().filter(|(_, kept)| **kept).map(|(pair, _)| *pair).collect()
        };
        let (before, now) = (kept(&self.touching), kept(&touching));
        if self.scene.rng.u8(..4) == 0 {
            assert!(self.broad_phase.pairs().iter().eq(&before), "edits alone change no pairs");
        }
        let events = match salt {
            0..5 => self.broad_phase.step_with(|a, b| keep((a.0, b.0))),
            _ => self.broad_phase.step(),
        };
        assert_eq!(events.began, now.difference(&before).copied().collect::<Vec<_>>());
        assert_eq!(events.ended, before.difference(&now).copied().collect::<Vec<_>>());
        assert_eq!(self.broad_phase.pair_count(), now.len());
        self.broad_phase.tree.index.validate().unwrap();
        self.touching = touching;
        self.refiltered.clear();
    }

    /// Goes on with a copy.
    fn swap_for_copy(&mut self) {
        let level = self.broad_phase.tree.index.hierarchy.simd;
        self.broad_phase = self.broad_phase.clone();
        #[cfg(feature = "serde")]
        if self.scene.rng.bool() {
            let text = serde_json::to_string(&self.broad_phase).unwrap();
            self.broad_phase = serde_json::from_str(&text).unwrap();
            assert_eq!(serde_json::to_string(&self.broad_phase).unwrap(), text);
        }
        self.broad_phase.tree.index.hierarchy.simd = level;
    }
}

fn run_histories<V: Vector>() {
    for ((seed, style), level) in
        (0..).zip(Style::ALL.repeat(2)).zip(simd_levels().into_iter().cycle())
    {
        let mut model = Model::<V> {
            scene: Scene::new(style, seed),
            broad_phase: BroadPhase::new(),
            items: Vec::new(),
            touching: BTreeMap::new(),
            refiltered: BTreeSet::new(),
        };
        model.broad_phase.tree.index.hierarchy.simd = level;
        let mut stride = 1;
        for step in 0..200 {
            if step % 70 == 3 {
                model.insert_many(if seed < 10 { 90 } else { 6 });
            }
            // Spells in which all, some or few move let boxes fall asleep and wake.
            if model.scene.rng.u8(..15) == 0 {
                stride = [1, 2, 9, 100][model.scene.rng.usize(..4)];
            }
            for _ in 0..model.scene.rng.usize(..8) {
                match model.scene.rng.usize(..100) {
                    0 => model.swap_for_copy(),
                    1..35 => model.animate(stride),
                    _ => model.edit(),
                }
            }
            model.check_query();
            model.step();
        }
    }
}

#[test]
fn events_match_brute_force_in_2d() {
    run_histories::<DVec2>();
}

#[test]
fn events_match_brute_force_in_3d() {
    run_histories::<DVec3>();
}

#[test]
fn still_boxes_are_not_looked_at() {
    let mut broad_phase = BroadPhase::<DVec2, ()>::new();
    let tile = |x: f64| Aabb::new([x, 0.0], [x + 1.0, 1.0]).unwrap();
    let ids = broad_phase.insert_many(Motion::Moving, (0..10_000).map(|x| (tile(x.into()), ())));
    assert_eq!(broad_phase.step().began.len(), 9_999);
    for step in 0..100 {
        broad_phase.update(ids[500], tile(500.0 + f64::from(step) * 0.01)).unwrap();
        broad_phase.step();
        let tracker = &broad_phase.tracker;
        assert_eq!(tracker.roster.awake, [500]);
        assert!(tracker.shards.iter().map(|shard| shard.len()).sum::<usize>() < 10);
    }
}
