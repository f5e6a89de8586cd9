//! Times the contenders on one scene in turn, round after round, and checks that they agree.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use fastrand::Rng;
use harness::stats::median;
use planetree::glam::{DVec2, DVec3};

use crate::box2d::Box2d;
use crate::box3d::Box3d;
use crate::contender::{Cast, Contender, Pair};
use crate::ours::Ours;
use crate::rapier::{in_2d, in_3d};
use crate::scene::{Dimension, Ground, HEAP, MARGIN, Scene};

/// The share of contacts, or of casts, on which a peer must agree with planetree.
const LEAST_AGREEMENT: f64 = 0.95;
pub const OURS: &str = "planetree";
const CASTS_IN_A_ROUND: usize = 4096;

/// One way of using one library.
pub struct Entrant {
    pub name: &'static str,
    /// Whether it reports old manifolds for pairs that have moved.
    pub recycles: bool,
    contender: Box<dyn Contender>,
}

/// What an entrant took for one frame or one cast.
pub struct Timing {
    pub name: &'static str,
    pub recycles: bool,
    pub seconds: f64,
    /// The share of answers that are planetree's, in the worst round.
    pub agreement: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Query {
    Ray,
    Shape,
}

/// planetree, with exact contacts, comes first.
pub fn line_up(scene: &Scene, with_peers: bool) -> Result<Vec<Entrant>> {
    let is_2d = scene.dimension == Dimension::Two;
    let mut all = Vec::new();
    for recycles in [false, true] {
        let contender: Box<dyn Contender> = match is_2d {
            true => Box::new(Ours::<DVec2>::new(scene, recycles)?),
            false => Box::new(Ours::<DVec3>::new(scene, recycles)?),
        };
        all.push(Entrant { name: OURS, recycles, contender });
    }
    if !with_peers {
        return Ok(all);
    }
    for recycles in [false, true] {
        let (name, contender): (_, Box<dyn Contender>) = match is_2d {
            true => ("Box2D", Box::new(Box2d::new(scene, recycles))),
            false => ("Box3D", Box::new(Box3d::new(scene, recycles))),
        };
        all.push(Entrant { name, recycles, contender });
    }
    let is_flat = scene.ground == Ground::Flat;
    // Among 100,000 shapes, a half-space makes rapier's first step take about a minute.
    let as_given = (!is_flat || scene.bodies.len() == HEAP).then_some(("rapier", false));
    for (name, on_slab) in as_given.into_iter().chain(is_flat.then_some(("rapier on a box", true)))
    {
        let contender: Box<dyn Contender> = match is_2d {
            true => Box::new(in_2d::Rapier::new(scene, on_slab)),
            false => Box::new(in_3d::Rapier::new(scene, on_slab)),
        };
        all.push(Entrant { name, recycles: false, contender });
    }
    Ok(all)
}

/// Plays the scene in rounds of `frames_in_a_round`, after `warm_up` frames.
pub fn frames(
    scene: &Scene,
    entrants: &mut [Entrant],
    warm_up: usize,
    frames_in_a_round: usize,
) -> Result<Vec<Timing>> {
    let (first, timed) = scene.frames.split_at(warm_up);
    for entrant in entrants.iter_mut() {
        first.iter().for_each(|poses| _ = entrant.contender.frame(poses));
    }
    let mut rounds = Vec::new();
    for frames in timed.chunks(frames_in_a_round) {
        let play = |entrant: &mut Entrant| {
            let total: f64 = frames.iter().map(|poses| entrant.contender.frame(poses)).sum();
            total / frames.len() as f64
        };
        rounds.push(entrants.iter_mut().map(play).collect());
    }
    let contacts: Vec<_> = entrants.iter().map(|it| deepest(it.contender.contacts())).collect();
    summary(entrants, &rounds, contacts.iter().map(|it| contact_agreement(&contacts[0], it)))
}

/// Casts from above into the scene as its last frame left it. Each round has new casts.
pub fn casts(
    scene: &Scene,
    entrants: &[Entrant],
    query: Query,
    rounds: usize,
) -> Result<Vec<Timing>> {
    let (mut rng, mut times) = (Rng::with_seed(2), Vec::new());
    let mut agreements = vec![1.0_f64; entrants.len()];
    for _ in 0..=rounds {
        let casts = random_casts(scene, &mut rng);
        let mut fractions = vec![Vec::new(); entrants.len()];
        let run = |(entrant, fractions): (&Entrant, &mut Vec<f32>)| match query {
            Query::Ray => entrant.contender.cast_rays(&casts, fractions),
            Query::Shape => entrant.contender.cast_shapes(&casts, fractions),
        };
        let totals = entrants.iter().zip(&mut fractions).map(run);
        times.push(totals.map(|total| total / casts.len() as f64).collect());
        for (agreement, theirs) in agreements.iter_mut().zip(&fractions) {
            // Box2D and Box3D stop a shape 0.005 short, which is more along a slanting move.
            let is_same = |&nth: &usize| {
                (theirs[nth] - fractions[0][nth]).abs() * casts[nth].displacement.length() < 0.05
            };
            let same = (0..casts.len()).filter(is_same).count();
            *agreement = agreement.min(same as f64 / casts.len() as f64);
        }
    }
    summary(entrants, &times[1..], agreements.into_iter())
}

/// Each starts clear of everything, and goes to a random place just under the ground.
fn random_casts(scene: &Scene, rng: &mut Rng) -> Vec<Cast> {
    let poses = scene.frames.last().expect("a scene has frames");
    let top = poses.iter().map(|pose| pose.1.y).fold(0.0, f32::max);
    let reach = scene.half_width as f32;
    let cast = |_| {
        let target = (scene.dimension.random_vector(rng) * reach).with_y(-1.0);
        let start = target + scene.dimension.random_vector(rng) * 20.0;
        let start = start.map(|it| it.clamp(-reach, reach)).with_y(top + 2.0);
        let start = (scene.dimension.random_rotation(rng), start);
        Cast { start, displacement: target - start.1, model: rng.usize(..scene.models.len()) }
    };
    (0..CASTS_IN_A_ROUND).map(cast).collect()
}

fn deepest(contacts: Vec<(Pair, f32)>) -> HashMap<Pair, f32> {
    let mut deepest = HashMap::new();
    for ((a, b), distance) in contacts {
        let least = deepest.entry((a.min(b), a.max(b))).or_insert(distance);
        *least = distance.min(*least);
    }
    deepest
}

/// Of the pairs that either puts well within the margin, the share whose distances match.
fn contact_agreement(ours: &HashMap<Pair, f32>, theirs: &HashMap<Pair, f32>) -> f64 {
    let (mut close, mut same) = (0, 0);
    for (one, other) in [(ours, theirs), (theirs, ours)] {
        for (pair, distance) in one.iter().filter(|&(_, &distance)| distance < MARGIN / 2.0) {
            close += 1;
            same += u32::from(other.get(pair).is_some_and(|it| (it - distance).abs() < 0.005));
        }
    }
    f64::from(same) / f64::from(close)
}

/// `rounds` has the seconds of each entrant in each round.
fn summary(
    entrants: &[Entrant],
    rounds: &[Vec<f64>],
    agreements: impl Iterator<Item = f64>,
) -> Result<Vec<Timing>> {
    let timing = |((nth, entrant), agreement): ((usize, &Entrant), f64)| {
        let Entrant { name, recycles, .. } = *entrant;
        ensure!(
            agreement >= LEAST_AGREEMENT,
            "{name} agrees with planetree on only {:.1}% of the answers",
            100.0 * agreement
        );
        let seconds = median(rounds.iter().map(|round| round[nth]).collect()).unwrap_or(f64::NAN);
        Ok(Timing { name, recycles, seconds, agreement })
    };
    entrants.iter().enumerate().zip(agreements).map(timing).collect()
}
