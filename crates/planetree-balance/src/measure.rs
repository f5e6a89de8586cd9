//! One round: one tree plays one scene.

use std::time::{Duration, Instant};

use planetree::Vector;
use planetree_classic::Settings;

use crate::probes::{PROBES, Probes};
use crate::subject::Subject;
use crate::{Contender, Edit, Error, Scene, Shape, Work};

/// What a round measured. Times are in nanoseconds for one operation.
pub(crate) struct Round {
    pub insert: f64,
    pub moved: f64,
    pub query: f64,
    pub ray: f64,
    pub shape: Shape,
    pub work: Work,
}

/// Plays `scene` on a new tree, and checks every answer.
pub(crate) fn round<V: Vector>(
    tree: Contender,
    scene: &Scene<V>,
    probes: &Probes<V>,
) -> Result<Round, Error> {
    let round = match tree {
        Contender::Planetree => play(planetree::Tree::new(), scene, probes),
        Contender::Classic(insertion, upkeep) => {
            let settings = Settings { insertion, upkeep, margin: scene.margin() };
            play(planetree_classic::Tree::new(settings)?, scene, probes)
        }
    };
    round?.ok_or_else(|| Error::WrongAnswers { scene: scene.summary.name.clone(), tree })
}

/// Returns `None` if an answer is wrong.
fn play<V: Vector, S: Subject<V>>(
    mut tree: S,
    scene: &Scene<V>,
    probes: &Probes<V>,
) -> Result<Option<Round>, Error> {
    let (ids, insert) = timed(scene.arrivals.len(), || arrive(&mut tree, scene));
    let ids = ids?;
    let moved_first = match scene.summary.edit {
        Edit::Move => Some(move_about(&mut tree, scene, &ids)?),
        Edit::Insert => None,
    };

    let (found, query) = timed(PROBES, || {
        probes.regions.iter().map(|&region| tree.query(region)).collect::<Vec<_>>()
    });
    let (distances, ray) = timed(PROBES, || {
        probes.rays.iter().map(|&ray| tree.cast(ray)).collect::<Result<Vec<_>, _>>()
    });
    if found != probes.found || distances? != probes.distances {
        return Ok(None);
    }
    let (shape, work) = (tree.shape(), count_work(&tree, probes)?);

    let moved = moved_first.map_or_else(|| move_about(&mut tree, scene, &ids), Ok)?;
    Ok(Some(Round { insert, moved, query, ray, shape, work }))
}

/// A box arrives in each step. Returns the id in each slot.
pub(crate) fn arrive<V: Vector, S: Subject<V>>(
    tree: &mut S,
    scene: &Scene<V>,
) -> Result<Vec<S::Id>, Error> {
    let slots = scene.summary.boxes;
    let mut ids = Vec::with_capacity(slots);
    for (&aabb, slot) in scene.arrivals.iter().zip((0..slots).cycle()) {
        let id = tree.insert(aabb, slot as u32);
        match ids.get_mut(slot) {
            Some(old) => tree.remove(std::mem::replace(old, id))?,
            None => ids.push(id),
        }
        tree.step();
    }
    Ok(ids)
}

/// Every moving box moves in each step. Returns the time of a move.
fn move_about<V: Vector, S: Subject<V>>(
    tree: &mut S,
    scene: &Scene<V>,
    ids: &[S::Id],
) -> Result<f64, Error> {
    let mut total = 0.0;
    for frame in 1..=scene.frames {
        let moves: Vec<_> = scene.moves(frame).map(|(slot, aabb)| (ids[slot], aabb)).collect();
        let (outcome, time) = timed(moves.len(), || {
            moves.iter().try_for_each(|&(id, aabb)| tree.update(id, aabb)).map(|()| tree.step())
        });
        outcome?;
        total += time;
    }
    Ok(total / f64::from(scene.frames))
}

fn count_work<V: Vector>(tree: &impl Subject<V>, probes: &Probes<V>) -> Result<Work, Error> {
    let (mut in_queries, mut in_rays, mut deepest_stack) = (0, 0, 0);
    for (&region, &ray) in probes.regions.iter().zip(&probes.rays) {
        let (query, ray) = (tree.query_cost(region), tree.ray_cost(ray)?);
        in_queries += query.visited;
        in_rays += ray.visited;
        deepest_stack = deepest_stack.max(query.deepest_stack).max(ray.deepest_stack);
    }
    let mean = |total: usize| total as f64 / PROBES as f64;
    Ok(Work { deepest_stack, nodes_per_query: mean(in_queries), nodes_per_ray: mean(in_rays) })
}

/// Runs `job`, and returns its result and the nanoseconds for each of its `operations`.
fn timed<T>(operations: usize, job: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    let result = std::hint::black_box(job());
    // A coarse clock may not tick at all, and a time of zero has no place on a log scale.
    let elapsed = start.elapsed().max(Duration::from_nanos(1));
    (result, elapsed.as_nanos() as f64 / operations as f64)
}

#[cfg(test)]
mod tests {
    use planetree::glam::DVec3;

    use super::*;

    #[test]
    fn one_wrong_answer_stops_the_study() {
        let scene = &Scene::<DVec3>::built_in(20).unwrap()[0];
        let faults: [fn(&mut Probes<DVec3>); 2] =
            [|probes| probes.found[7].add(0), |probes| probes.distances[7] = None];
        for fault in faults {
            let mut probes = Probes::new(scene).unwrap();
            assert!(round(Contender::Planetree, scene, &probes).is_ok());
            fault(&mut probes);
            let outcome = round(Contender::Planetree, scene, &probes);
            assert!(matches!(outcome, Err(Error::WrongAnswers { .. })));
        }
    }
}
