//! A tree beside a plain list that is given the same edits.

use std::ops::ControlFlow;

use fearless_simd::Level;

use super::scenes::Scene;
use crate::{Aabb, Ball, Error, Frustum, Hit, ProxyId, Region, Sweep, Tree, Vector, View};

#[derive(Clone, Copy)]
struct Item<V> {
    id: ProxyId,
    aabb: Aabb<V>,
    layers: u64,
    data: u32,
}

pub struct Model<V: Vector> {
    scene: Scene,
    tree: Tree<V, u32>,
    items: Vec<Item<V>>,
    removed: Vec<ProxyId>,
    /// Ids in the order in which queries visited them.
    pub trace: Vec<ProxyId>,
}

/// Stands for an object inside a box: some are missed, some lie deeper than the box.
fn inner_distance(data: u32, to_box: f64) -> Option<f64> {
    [None, Some(to_box * 1.5), Some(0.0), Some(to_box)][data as usize % 4]
}

impl<V: Vector> Model<V> {
    pub fn new(scene: Scene, level: Level) -> Self {
        let mut tree = Tree::new();
        tree.index.hierarchy.simd = level;
        Self { scene, tree, items: Vec::new(), removed: Vec::new(), trace: Vec::new() }
    }

    pub fn edit_toward(&mut self, goal: usize, edits: usize) {
        for _ in 0..edits {
            let (choice, len) = (self.scene.rng.usize(..100), self.items.len());
            let rare = self.scene.rng.usize(..edits * 3) == 0;
            match choice {
                _ if rare && len < goal => self.insert_many((goal - len).div_ceil(1 + choice % 8)),
                _ if rare && goal == 0 => self.clear(),
                0..65 if len < goal => self.insert(),
                _ if len == 0 => self.insert(),
                _ if rare => self.update_many(len * 2 / (1 + choice % 8)),
                0..65 => self.remove(),
                65..97 => self.update_many(1),
                _ => self.set_layers(),
            }
        }
    }

    fn insert(&mut self) {
        let (aabb, data) = (self.scene.aabb(), self.scene.rng.u32(..));
        let layers = if self.removed.is_empty() { u64::MAX } else { 1 << (data % 7 * 9) };
        let id = self.tree.insert_on_layers(aabb, layers, data);
        self.items.push(Item { id, aabb, layers, data });
    }

    fn insert_many(&mut self, count: usize) {
        let boxes: Vec<_> =
            (0..count).map(|_| (self.scene.aabb(), self.scene.rng.u32(..))).collect();
        let ids = self.tree.insert_many(boxes.iter().copied());
        let item = |(id, (aabb, data))| Item { id, aabb, layers: u64::MAX, data };
        self.items.extend(ids.into_iter().zip(boxes).map(item));
    }

    fn remove(&mut self) {
        let item = self.items.swap_remove(self.scene.rng.usize(..self.items.len()));
        assert_eq!(self.tree.remove(item.id), Ok(item.data));
        self.removed.push(item.id);
    }

    fn clear(&mut self) {
        self.tree.clear();
        self.removed.extend(self.items.drain(..).map(|item| item.id));
    }

    fn update_many(&mut self, count: usize) {
        let mut moves = Vec::new();
        for _ in 0..count {
            let chosen = self.scene.rng.usize(..self.items.len());
            let item = &mut self.items[chosen];
            item.aabb = self.scene.moved(item.aabb);
            moves.push((item.id, item.aabb));
        }
        match moves[..] {
            [(id, aabb)] => self.tree.update(id, aabb).unwrap(),
            _ => self.tree.update_many(moves).unwrap(),
        }
    }

    fn set_layers(&mut self) {
        let chosen = self.scene.rng.usize(..self.items.len());
        let item = &mut self.items[chosen];
        item.layers = self.scene.rng.u64(..) & self.scene.rng.u64(..) & 0x8000_0000_0004_0201;
        self.tree.set_layers(item.id, item.layers).unwrap();
    }

    pub fn check(&mut self) {
        self.tree.validate().unwrap();
        self.items.sort_by_key(|item| item.id);
        let expected = self.items.iter().map(|item| (item.id, item.aabb, &item.data));
        assert!(self.tree.iter().eq(expected));
        assert!(self.items.iter().all(|item| self.tree.layers(item.id) == Ok(item.layers)));
        for &id in self.removed.iter().rev().take(50) {
            assert_eq!(self.tree.get(id), Err(Error::StaleId { id }));
        }
        for mask in [None, Some(1 << 9 | 1 << 63)] {
            let admitted = |item: &&Item<V>| mask.is_none_or(|mask| item.layers & mask != 0);
            let mut checker = Checker {
                view: mask.map_or(self.tree.view(), |mask| self.tree.on_layers(mask)),
                items: self.items.iter().filter(admitted).copied().collect(),
                scene: &mut self.scene,
                trace: &mut self.trace,
            };
            checker.check_pairs();
            for _ in 0..6 {
                checker.check_queries();
            }
        }
    }
}

struct Checker<'a, V: Vector> {
    view: View<'a, V, u32>,
    /// Sorted by id.
    items: Vec<Item<V>>,
    scene: &'a mut Scene,
    trace: &'a mut Vec<ProxyId>,
}

impl<V: Vector> Checker<'_, V> {
    fn check_queries(&mut self) {
        let area: Aabb<V> = self.scene.aabb();
        let target = self.scene.rng.choice(&self.items).map_or(area, |item| item.aabb);
        let (corner, ray) = (self.scene.corner(target), self.scene.ray(target));
        let ball = Ball::new(area.min(), target.distance(area.min())).unwrap();
        let half_space = self.scene.half_space(target);
        let sides = (0..self.scene.rng.usize(..=6)).map(|_| self.scene.half_space(target));
        let frustum = Frustum::from_half_spaces(sides.collect::<Vec<_>>()).unwrap();
        let sweep = Sweep::new(area, corner - area.max()).or(Sweep::new(area, V::ZERO)).unwrap();

        for region in [area, target, area.union(target), Aabb::from_point(corner).unwrap()] {
            self.check_region(region, |aabb| region.overlaps(aabb));
        }
        self.check_region(ball, |aabb| ball.overlaps(aabb));
        self.check_region(half_space, |aabb| half_space.overlaps(aabb));
        self.check_region(frustum, |aabb| frustum.overlaps(aabb));
        self.check_region(sweep, |aabb| sweep.cast(aabb).is_some());
        self.check_region(ray, |aabb| ray.cast(aabb, f64::INFINITY).is_some());

        for limit in [f64::INFINITY, ray.cast(target, f64::INFINITY).unwrap_or(0.0)] {
            let (hits, inner) = self.brute_force(limit, |aabb| ray.cast(aabb, limit));
            assert_eq!(self.view.cast_ray(ray, limit, &inner), hits.first().copied());
            assert_eq!(self.view.cast_ray_all(ray, limit, &inner), hits);
            let any = self.view.cast_ray_any(ray, limit, &inner);
            assert!(any.map_or(hits.is_empty(), |hit| hits.contains(&hit)));
        }
        let (hits, inner) = self.brute_force(1.0, |aabb| sweep.cast(aabb));
        assert_eq!(self.view.cast_box(sweep, inner), hits.first().copied());

        for (limit, k) in [(f64::INFINITY, 7), (ball.radius(), 100), (0.0, 1), (1.0, 0)] {
            let point = ball.center();
            let (hits, inner) = self.brute_force(limit, |aabb| Some(aabb.distance(point)));
            assert_eq!(self.view.nearest(point, limit, &inner), Ok(hits.first().copied()));
            assert_eq!(
                self.view.k_nearest(point, k, limit, &inner).unwrap(),
                hits[..k.min(hits.len())]
            );
        }
    }

    fn check_region(&mut self, region: impl Region<V> + Copy, touches: impl Fn(Aabb<V>) -> bool) {
        let mut found: Vec<_> = self.view.overlaps(region).map(|(id, &data)| (id, data)).collect();
        let first = self.view.for_each_overlap(region, |id, _| ControlFlow::Break(id));
        assert_eq!(first.break_value(), found.first().map(|found| found.0));
        self.trace.extend(found.iter().map(|found| found.0));
        found.sort();
        let expected = self.items.iter().filter(|item| touches(item.aabb));
        assert_eq!(found, expected.map(|item| (item.id, item.data)).collect::<Vec<_>>());
    }

    /// All hits in order, and the closure that makes a query find them.
    fn brute_force<F: Fn(Aabb<V>) -> Option<f64>>(
        &self,
        limit: f64,
        to_box: F,
    ) -> (Vec<Hit>, impl Fn(ProxyId, &u32) -> Option<f64>) {
        let hit = |item: &Item<V>| {
            let to_box = to_box(item.aabb)?;
            let distance = inner_distance(item.data, to_box)?.max(to_box);
            (distance <= limit).then_some(Hit { id: item.id, distance })
        };
        let mut hits: Vec<_> = self.items.iter().filter_map(hit).collect();
        hits.sort_by(|a, b| a.distance.partial_cmp(&b.distance).unwrap());
        let inner = move |id, &data: &u32| {
            let item = self.items[self.items.binary_search_by_key(&id, |item| item.id).unwrap()];
            inner_distance(data, to_box(item.aabb).expect("only boxes that are met are offered"))
        };
        (hits, inner)
    }

    fn check_pairs(&mut self) {
        let mut expected = Vec::new();
        for (position, a) in self.items.iter().enumerate() {
            let touching = self.items[position + 1..].iter().filter(|b| a.aabb.overlaps(b.aabb));
            expected.extend(touching.map(|b| (a.id, b.id)));
        }
        assert_eq!(self.view.pairs(), expected);
        let mut found = Vec::new();
        self.view.for_each_pair(|a, b| found.push((a, b)));
        self.trace.extend(found.iter().map(|pair| pair.1));
        let mut calls = 0;
        let first = self.view.for_each_pair(|a, b| {
            calls += 1;
            ControlFlow::Break((a, b))
        });
        assert_eq!((first.break_value(), calls), (found.first().copied(), found.len().min(1)));
        found.sort();
        assert_eq!(found, expected);

        let count = [0, 5, 100, 400][self.scene.rng.usize(..4)];
        let other: Tree<V, ()> = (0..count).map(|_| (self.scene.aabb(), ())).collect();
        let mut expected = Vec::new();
        for a in &self.items {
            let touching = other.iter().filter(|b| a.aabb.overlaps(b.1));
            expected.extend(touching.map(|b| (a.id, b.0)));
        }
        let (mut forward, mut backward) = (Vec::new(), Vec::new());
        self.view.for_each_pair_with(&other, |a, b| forward.push((a, b)));
        other.for_each_pair_with(self.view, |b, a| backward.push((a, b)));
        for mut found in [forward, backward] {
            found.sort();
            assert_eq!(found, expected);
        }
    }
}
