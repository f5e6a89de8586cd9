//! What promises not to allocate.

use std::f64::consts::TAU;

use allocation_counter::measure;
use fastrand::Rng;
use planetree::{Aabb, BroadPhase, HalfSpace, Motion, Ray, Vector, box_distance};

use crate::scenes::{inserted, point, scattered};

fn queries_allocate_nothing<V: Vector>() {
    let mut rng = Rng::with_seed(1);
    let boxes = scattered::<V>(&mut rng, 20_000);
    let (tree, mut found) = (inserted(&boxes), [0; 7]);
    let usage = measure(|| {
        for &aabb in &boxes[..50] {
            let (start, direction) = (aabb.center(), point::<V>(&mut rng, 1.0));
            let ray = Ray::new(start, direction).unwrap();
            let solid = HalfSpace::from_normal_and_point(direction, start).unwrap();
            for view in [(&tree).into(), tree.on_layers(1)] {
                view.for_each_overlap(aabb, |_, _| found[0] += 1);
                found[1] += view.overlaps(Aabb::from_point(start).unwrap()).count();
                found[2] += view.overlaps(solid).count();
                found[3] += view.overlaps(ray).count();
                found[4] += view.cast_ray(ray, f64::INFINITY, box_distance).iter().count();
                found[4] += view.cast_ray_any(ray, f64::INFINITY, box_distance).iter().count();
                found[5] += view.nearest(start, 1.0, box_distance).unwrap().iter().count();
            }
        }
        tree.for_each_pair(|_, _| found[6] += 1);
    });
    assert_eq!(usage.count_total, 0);
    assert!(found.iter().all(|&count| count >= 100), "{found:?}");
}

/// Only the calling thread's allocations are counted, so all the work has to be done on it.
fn on_one_thread(work: impl FnOnce() + Send) {
    #[cfg(feature = "rayon")]
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(work);
    #[cfg(not(feature = "rayon"))]
    work();
}

/// Swings one box in `every` to and fro, and counts the allocations once that has settled.
fn steady_allocations<V: Vector>(every: usize, reach: f64, batched: bool) -> u64 {
    const PERIOD: u32 = 50;
    let (mut rng, mut scene) = (Rng::with_seed(1), BroadPhase::<V, u32>::new());
    let boxes = scattered::<V>(&mut rng, 1000);
    let ids = scene.insert_many(Motion::Moving, boxes.iter().copied().zip(0..));
    scene.insert_half_space(HalfSpace::new(V::splat(1.0), -5.0).unwrap(), Motion::Fixed, 0);
    let swings: Vec<_> = ids.iter().map(|_| (point::<V>(&mut rng, reach), rng.f64())).collect();

    let mut frame = |number: u32| {
        let moves = (0..ids.len()).step_by(every).map(|index| {
            let (swing, phase) = swings[index];
            let turn = f64::from(number % PERIOD) / f64::from(PERIOD) + phase;
            (ids[index], boxes[index].translated(swing * (turn * TAU).sin()).unwrap())
        });
        match batched {
            true => scene.update_many(moves).unwrap(),
            false => moves.for_each(|(id, aabb)| scene.update(id, aabb).unwrap()),
        }
        let began = scene.step().began.len();
        assert_eq!(scene.pairs().len(), scene.pair_count());
        began
    };
    (0..PERIOD * 10).for_each(|number| _ = frame(number));
    measure(|| assert!((0..PERIOD * 4).map(frame).sum::<usize>() > 0)).count_total
}

fn a_steady_broad_phase_allocates_nothing<V: Vector>() {
    on_one_thread(|| {
        for (every, reach) in [(1, 1.0), (1, 30.0), (20, 4.0)] {
            for batched in [false, true] {
                let count = steady_allocations::<V>(every, reach, batched);
                assert_eq!(count, 0, "one in {every} by {reach}, batched: {batched}");
            }
        }
    });
}

in_2d_and_3d!(queries_allocate_nothing, a_steady_broad_phase_allocates_nothing);
