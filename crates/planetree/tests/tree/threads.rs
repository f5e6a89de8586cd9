//! Sharing between threads, small stacks, and results that do not depend on the thread count.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::thread;

use fastrand::Rng;
use planetree::glam::DVec3;
use planetree::{Aabb3, BroadPhase3, HalfSpace3, Hit, Motion, ProxyId, Ray3, Tree3, box_distance};

use crate::brute_force::{broad_pairs, contents, ids, pairs};
use crate::scenes::{built, cube, inserted, point, scattered};

/// A digest of each result, under the name of what gave it.
#[derive(Debug, Default, PartialEq)]
struct Log(Vec<(&'static str, u64)>);

impl Log {
    fn note(&mut self, what: &'static str, result: impl Hash) {
        let mut hasher = DefaultHasher::new();
        result.hash(&mut hasher);
        self.0.push((what, hasher.finish()));
    }

    fn note_hits(&mut self, what: &'static str, hits: Vec<Option<Hit>>) {
        let bits = hits.into_iter().map(|hit| hit.map(|hit| (hit.id, hit.distance.to_bits())));
        self.note(what, Vec::from_iter(bits));
    }

    fn note_queries(&mut self, tree: &Tree3<u32>, regions: &[Aabb3]) {
        let everything = tree.overlaps(tree.bounds().unwrap());
        self.note("order of overlaps", Vec::from_iter(everything));
        let mut visited = Vec::new();
        tree.for_each_pair(|a, b| visited.push((a, b)));
        self.note("order of pairs", visited);
        self.note("pairs", tree.pairs());

        let points: Vec<_> = regions.iter().map(|region| region.center()).collect();
        let rays: Vec<_> = points.iter().map(|&start| Ray3::new(start, -start).unwrap()).collect();
        self.note("overlaps", tree.overlaps_many(regions));
        self.note_hits("rays", tree.cast_rays(&rays, 10.0, |_, _, _| Some(0.0)));
        self.note_hits("nearest", tree.nearest_many(&points, 10.0, |_, _, _| Some(0.0)).unwrap());
        let nearest = tree.k_nearest(DVec3::ZERO, 100, f64::INFINITY, box_distance).unwrap();
        self.note_hits("k nearest", nearest.into_iter().map(Some).collect());
    }
}

fn use_a_tree(make: fn(&[Aabb3]) -> Tree3<u32>, count: usize) -> Log {
    let (mut rng, mut log) = (Rng::with_seed(1), Log::default());
    let boxes = scattered(&mut rng, count);
    let mut tree = make(&boxes);
    let regions = scattered(&mut rng, count / 20);
    log.note_queries(&tree, &regions);
    // The first batch is met by a refit, with a few relocations, and the second by a rebuild.
    let nudged = tree.iter().map(|(id, aabb, number)| {
        let reach = if number % 1000 == 0 { 50.0 } else { 0.2 };
        (id, aabb.translated(point::<DVec3>(&mut rng, reach)).unwrap())
    });
    tree.update_many(Vec::from_iter(nudged)).unwrap();
    tree.validate().unwrap();
    log.note_queries(&tree, &regions);
    tree.update_many(ids(&tree).into_iter().zip(scattered(&mut rng, count))).unwrap();
    ids(&tree).into_iter().step_by(2).for_each(|id| _ = tree.remove(id).unwrap());
    log.note_queries(&tree, &regions);
    log
}

fn use_a_broad_phase(count: usize) -> Log {
    let (mut rng, mut log, mut scene) = (Rng::with_seed(1), Log::default(), BroadPhase3::new());
    let crowd =
        scattered::<DVec3>(&mut rng, count).into_iter().map(|aabb| cube(aabb.center(), 1.8));
    let ids = scene.insert_many(Motion::Moving, crowd.zip(0_u32..));
    for normal in [DVec3::X, DVec3::Y, DVec3::ONE] {
        scene.insert_half_space(HalfSpace3::new(normal, -10.0).unwrap(), Motion::Fixed, 1);
    }
    // One box in `every` moves: all, some and few take different paths through a step.
    for (every, reach) in
        [(1, 0.02), (1, 0.02), (1, 0.02), (1, 4.0), (10, 4.0), (500, 0.1), (3, 0.1)]
    {
        let moved = |&id: &ProxyId| {
            (id, scene.aabb(id).unwrap().translated(point::<DVec3>(&mut rng, reach)).unwrap())
        };
        let moves: Vec<_> = ids.iter().step_by(every).map(moved).collect();
        scene.update_many(moves).unwrap();
        let mut asked = Vec::new();
        let events = scene.step_with(|(a, &number), (b, _)| {
            asked.push((a, b));
            number % 50 > 0
        });
        log.note("events", (events.began, events.ended));
        log.note("questions", asked);
        log.note("pairs", scene.pairs());
        let everything = scene.boxes().overlaps(cube(DVec3::ZERO, 1e6));
        log.note("order of overlaps", Vec::from_iter(everything));
    }
    log
}

#[cfg(feature = "rayon")]
#[track_caller]
fn assert_same_on_any_pool(work: fn() -> Log) {
    let [one, two, five] = [1, 2, 5].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
    });
    assert_eq!(one, two);
    assert_eq!(one, five);
}

#[cfg(feature = "rayon")]
#[test]
fn a_tree_does_not_depend_on_the_thread_count() {
    assert_same_on_any_pool(|| use_a_tree(built, 100_000));
}

#[cfg(feature = "rayon")]
#[test]
fn steps_do_not_depend_on_the_thread_count() {
    assert_same_on_any_pool(|| use_a_broad_phase(40_000));
}

#[test]
fn a_small_stack_is_enough() {
    let work =
        || [use_a_tree(built, 20_000), use_a_tree(inserted, 20_000), use_a_broad_phase(3000)];
    let small = thread::Builder::new().stack_size(128 * 1024).spawn(work).unwrap();
    assert_eq!(small.join().unwrap(), work());
}

#[test]
fn trees_and_broad_phases_can_be_sent_and_shared() {
    let boxes = scattered(&mut Rng::with_seed(1), 3000);
    let make = move || {
        let mut scene = BroadPhase3::new();
        scene.insert_many(Motion::Moving, boxes.iter().copied().zip(0..));
        scene.step();
        (built(&boxes), scene)
    };
    let (tree, scene) = thread::spawn(make).join().unwrap();
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                assert_eq!(scene.pairs(), broad_pairs(&scene));
                assert_eq!(tree.pairs(), pairs(contents(&tree)));
            });
        }
    });
}
