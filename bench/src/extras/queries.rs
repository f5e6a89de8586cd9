//! Queries on one tree against the same queries answered another way.

use anyhow::{Result, ensure};
use fastrand::Rng;
use harness::answer::Digest;
use harness::motion::Animation;
use harness::report::markdown::{duration, ratio};
use harness::scene::{Scene, World};
use harness::stats::{interleaved, seconds};
use planetree::{Aabb, Frustum, HalfSpace, Tree, Vector};

use super::{BOXES, Rows, cost};
use crate::ours::{aabb, widened};

const ROUNDS: u64 = 7;

fn bulk_built<V: Vector, const D: usize>(world: &World<D>) -> Tree<V, u32> {
    world.boxes.iter().map(|&bounds| aabb(bounds)).zip(0..).collect()
}

/// The seconds for one query by each of two rivals, and the mean number of boxes found.
fn duel<Input>(
    per_round: usize,
    input: impl Fn(&mut Rng) -> Input,
    ask: impl Fn(usize, &Input, &mut Digest),
) -> Result<([f64; 2], f64)> {
    let mut found = [Digest::default(); 2];
    let times = interleaved(ROUNDS, |rival, round| {
        let rng = &mut Rng::with_seed(round + 1);
        let inputs: Vec<_> = (0..per_round).map(|_| input(rng)).collect();
        let mut digest = found[rival];
        let total = seconds(|| inputs.iter().for_each(|input| ask(rival, input, &mut digest)));
        found[rival] = digest;
        total / per_round as f64
    });
    ensure!(found[0] == found[1], "planetree found other boxes than it should");
    Ok((times, found[0].count() as f64 / (per_round as f64 * (ROUNDS + 1) as f64)))
}

/// Inserts the boxes one by one, then moves each two widths in every pass.
fn cost_after_churn<V: Vector, const D: usize>(scene: &Scene, in_batches: bool) -> Result<String> {
    let mut world = scene.world::<D>(BOXES, 0);
    let mut tree = Tree::<V, u32>::new();
    let mut proxies: Vec<_> =
        (0..).zip(&world.boxes).map(|(id, &it)| tree.insert(aabb(it), id)).collect();
    let mut animation = Animation::new(&world, BOXES, 2.0, 1).shuffled().streaming();
    for pass in 0..if in_batches { 50 } else { 12 } {
        let moves = animation.next_frame();
        moves.iter().for_each(|&(id, bounds)| world.boxes[id as usize] = bounds);
        if in_batches {
            tree.update_many(moves.iter().map(|&(id, it)| (proxies[id as usize], aabb(it))))?;
            continue;
        }
        for (id, bounds) in moves {
            let proxy = &mut proxies[id as usize];
            if (id + pass) % 4 == 0 {
                tree.remove(*proxy)?;
                *proxy = tree.insert(aabb(bounds), id);
            } else {
                tree.update(*proxy, aabb(bounds))?;
            }
        }
    }
    let trees = [tree, bulk_built(&world)];
    let ([churned, fresh], _) = duel(
        20_000,
        |rng| aabb::<V, D>(world.probe_box(rng)),
        |rival, &area, found| trees[rival].for_each_overlap(area, |_, &id| found.add(id.into())),
    )?;
    let [visits, fresh_visits] = trees.each_ref().map(|tree| {
        let rng = &mut Rng::with_seed(1);
        let areas = (0..2000).map(|_| aabb::<V, D>(world.probe_box(rng)));
        areas.map(|area| tree.overlap_cost(area).nodes_visited as f64).sum::<f64>()
    });
    Ok(format!("{} ({})", cost(churned / fresh), cost(visits / fresh_visits)))
}

pub fn churn<V: Vector, const D: usize>() -> Rows {
    let row = |scene: &Scene| {
        let [single, mass] = [false, true].map(|batches| cost_after_churn::<V, D>(scene, batches));
        Ok(vec![format!("{D}d {}", scene.name()), single?, mass?])
    };
    Scene::GENERATED.iter().map(row).collect()
}

/// A view along x from `eye`, about 60 degrees wide.
fn frustum<V: Vector>(eye: V, depth: f64) -> Result<Frustum<V>, planetree::Error> {
    let along = |axis, length| V::from_fn(|it| if it == axis { length } else { 0.0 });
    let face = |normal: V, beyond_eye| HalfSpace::new(normal, normal.dot(eye) + beyond_eye);
    let mut faces = vec![face(along(0, 1.0), depth)?, face(along(0, -1.0), -0.1)?];
    for (axis, sign) in (1..V::DIM).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        faces.push(face(along(axis, sign * 0.75_f64.sqrt()) + along(0, -0.5), 0.0)?);
    }
    Frustum::from_half_spaces(faces)
}

pub fn culling<V: Vector, const D: usize>() -> Rows {
    let world = Scene::Scattered.world::<D>(BOXES, 0);
    let tree = bulk_built::<V, D>(&world);
    let boxes: Vec<Aabb<V>> = world.boxes.iter().map(|&bounds| aabb(bounds)).collect();
    let side = f64::from(world.diagonal()) / (D as f64).sqrt();
    let row = |name: &str, ([ours, plain], found): ([f64; 2], f64)| {
        let name = format!("{D}d {name}");
        vec![
            name,
            format!("{found:.0}"),
            duration(ours),
            duration(plain),
            ratio(Some(plain / ours)),
        ]
    };
    let mut rows = Vec::new();
    for (name, offset) in [("half-space at the edge", -0.46 * side), ("half-space, middle", 0.0)] {
        let tilted = |rng: &mut Rng| {
            let normal = V::from_fn(|axis| if axis == 1 { 1.0 } else { (rng.f64() - 0.5) / 10.0 });
            HalfSpace::new(normal, offset).expect("the normal is not zero")
        };
        let times = duel(32, tilted, |rival, &solid, found| match rival {
            0 => tree.for_each_overlap(solid, |_, &id| found.add(id.into())),
            _ => plain_loop(&boxes, |aabb| solid.overlaps(aabb), found),
        });
        rows.push(row(name, times?));
    }
    for (name, depth) in [("short frustum", side / 5.0), ("long frustum", side)] {
        let view = |rng: &mut Rng| {
            frustum(widened::<V, D>(world.probe_point(rng)), depth).expect("the faces are valid")
        };
        let times = duel(32, view, |rival, view, found| match rival {
            0 => tree.for_each_overlap(view, |_, &id| found.add(id.into())),
            _ => plain_loop(&boxes, |aabb| view.overlaps(aabb), found),
        });
        rows.push(row(name, times?));
    }
    Ok(rows)
}

fn plain_loop<V: Vector>(boxes: &[Aabb<V>], test: impl Fn(Aabb<V>) -> bool, found: &mut Digest) {
    boxes.iter().zip(0..).filter(|&(&aabb, _)| test(aabb)).for_each(|(_, id)| found.add(id));
}
