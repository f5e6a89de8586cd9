//! Large frames, in which every box moves a tenth of its width.

use anyhow::ensure;
use harness::answer::Changes;
use harness::contender::Tracker;
use harness::motion::Animation;
use harness::report::markdown::{duration, ratio};
use harness::scene::Scene;
use harness::stats::{interleaved, percentile, seconds};
use planetree::Vector;
use rayon::ThreadPoolBuilder;

use super::{BOXES, Rows, cost};
use crate::ours::OurBroadPhase;

struct Simulation<V: Vector, const D: usize> {
    broad_phase: OurBroadPhase<V>,
    animation: Animation<D>,
    history: Vec<Changes>,
}

impl<V: Vector, const D: usize> Simulation<V, D> {
    fn new(size: usize) -> Self {
        let world = Scene::Scattered.world(size, 0);
        let animation = Animation::new(&world, size, 0.1, 1);
        Self { broad_phase: OurBroadPhase::new(&world.boxes), animation, history: Vec::new() }
    }

    fn time_frame(&mut self) -> f64 {
        let moves = self.animation.next_frame().into_iter();
        let moves: Vec<_> = moves.map(|(id, bounds)| (id, bounds.into())).collect();
        seconds(|| self.history.push(Tracker::<D>::frame(&mut self.broad_phase, &moves)))
    }
}

pub fn steadiness<V: Vector, const D: usize>() -> Rows {
    // The same frames three times. What is slow in each is planetree's doing, not the machine's.
    let mut times = vec![f64::INFINITY; 1000];
    for _ in 0..3 {
        let mut simulation = Simulation::<V, D>::new(BOXES);
        times.iter_mut().for_each(|time| *time = time.min(simulation.time_frame()));
    }
    let [median, tail] = [0.5, 0.99].map(|it| percentile(times.clone(), it).unwrap_or(f64::NAN));
    let name = format!("{D}d scattered 100k");
    Ok(vec![vec![name, duration(median), duration(tail), cost(tail / median)]])
}

pub fn threads<V: Vector, const D: usize>() -> Rows {
    let pool = |threads| ThreadPoolBuilder::new().num_threads(threads).build();
    let pools = [pool(1)?, pool(2)?];
    let row = |(name, size, rounds)| {
        let mut rivals = [(); 2].map(|()| Simulation::<V, D>::new(size));
        let [one, two] = interleaved(rounds, |at, _| pools[at].install(|| rivals[at].time_frame()));
        ensure!(rivals[0].history == rivals[1].history, "two threads gave other events than one");
        let name = format!("{D}d scattered {name}");
        Ok(vec![name, duration(one), duration(two), ratio(Some(one / two))])
    };
    [("100k", BOXES, 31), ("1m", 1_000_000, 7)].into_iter().map(row).collect()
}
