//! One walk, recorded once and then timed in planetree and in rapier.
//!
//! Two controllers would soon take different paths. So rapier, which keeps no state, starts each
//! move from where planetree's mover did, and both do the same work.

use std::hint::black_box;

use harness::stats::{median, seconds};
use planetree::{Mover, Shape, Vector, World};

use crate::level::person;
use crate::site::{LEG, Site};
use crate::support::{Dimension, v};

pub const HEADER: &str = "\
| Level | Shape | planetree, moves/s | rapier | ratio | rapier without steps | ratio | within 2 cm |
| --- | --- | ---: | ---: | ---: | ---: | ---: | ---: |";

/// If fewer moves than this end in the same place, the two are not doing the same job.
const LEAST_AGREEMENT: f64 = 0.7;

pub trait Rival<V: Vector> {
    fn new(world: &World<V>, shape: &Shape<V>) -> Self;
    /// Passes on how far each move goes.
    fn replay(&self, moves: &[Move<V>], climbs_steps: bool, moved: impl FnMut(V));
}

pub struct Move<V> {
    pub start: V,
    pub wanted: V,
    moved: V,
}

pub fn run<V: Dimension, R: Rival<V>>(
    site: &Site<V>,
    steps: usize,
    rounds: usize,
) -> anyhow::Result<()> {
    for (name, shape) in [("capsule", person()), ("box", V::cuboid(v(0.3, 0.9, 0.3)))] {
        let (movers, moves) = record(site, &shape, steps)?;
        let rival = R::new(&site.world, &shape);

        let mut theirs = Vec::new();
        rival.replay(&moves, true, |moved| theirs.push(moved));
        let alike =
            moves.iter().zip(theirs).filter(|(ours, it)| (ours.moved - *it).length() <= 0.02);
        let agreement = alike.count() as f64 / moves.len() as f64;
        anyhow::ensure!(
            agreement >= LEAST_AGREEMENT,
            "{}, {name}: only {agreement} agree",
            site.name
        );

        let ours = || {
            for (mut mover, leg) in movers.iter().cloned().zip(moves.chunks(LEG)) {
                leg.iter().for_each(|it| {
                    _ = black_box(mover.move_and_slide(site.world.scene(), it.wanted))
                });
            }
        };
        let theirs =
            |climbs_steps| seconds(|| rival.replay(&moves, climbs_steps, |it| _ = black_box(it)));
        let times: Vec<_> =
            (0..rounds).map(|_| [seconds(ours), theirs(true), theirs(false)]).collect();
        let [ours, full, plain] = [0, 1, 2].map(|nth| {
            moves.len() as f64
                / median(times.iter().map(|it| it[nth]).collect()).unwrap_or(f64::NAN)
        });
        println!(
            "| {} | {name} | {:.0}k | {:.0}k | {:.1} | {:.0}k | {:.1} | {:.0}% |",
            site.name,
            ours / 1e3,
            full / 1e3,
            ours / full,
            plain / 1e3,
            ours / plain,
            100.0 * agreement
        );
    }
    Ok(())
}

/// The mover at the start of each leg, and all moves.
type Walk<V> = (Vec<Mover<V>>, Vec<Move<V>>);

fn record<V: Dimension>(site: &Site<V>, shape: &Shape<V>, steps: usize) -> anyhow::Result<Walk<V>> {
    let (mut movers, mut moves) = (Vec::new(), Vec::new());
    for leg in 0..steps.div_ceil(LEG) {
        let (mut mover, mut player) = site.start_leg(shape, leg);
        movers.push(mover.clone());
        for _ in 0..LEG {
            let (start, wanted) = (mover.position(), player.next(&mover));
            moves.push(Move {
                start,
                wanted,
                moved: mover.move_and_slide(site.world.scene(), wanted)?,
            });
        }
    }
    Ok((movers, moves))
}
