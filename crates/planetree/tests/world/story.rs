//! Seeded runs of every kind of edit.

use fastrand::Rng;
use planetree::{ColliderId, Error, Motion, Pose, World};

use crate::model::{keeps, reported_touches};
use crate::random::{Dimension, Region, layers, point};

pub fn ids<V: Dimension>(world: &World<V, u32>) -> Vec<ColliderId> {
    world.iter().map(|(id, ..)| id).collect()
}

/// A world of `count` colliders, with the pair filter that the model expects.
pub fn filled<V: Dimension>(region: Region<V>, count: usize, seed: u64) -> World<V, u32> {
    let (mut rng, mut world) = (Rng::with_seed(seed), World::new());
    world.set_pair_filter(keeps);
    world.insert_many((0..count as u32).map(|data| (region.collider(&mut rng), data))).unwrap();
    world
}

pub fn nudged<V: Dimension>(pose: Pose<V>, reach: f64, rng: &mut Rng) -> Pose<V> {
    Pose::from_translation(point::<V>(rng, reach)).unwrap().compose(pose).unwrap()
}

/// Makes one edit, which depends only on `seed` and on what the world holds.
pub fn edit<V: Dimension>(world: &mut World<V, u32>, region: Region<V>, seed: u64) {
    let (rng, ids) = (&mut Rng::with_seed(seed), ids(world));
    let result = match (rng.u32(..40), rng.choice(&ids).copied()) {
        (0..6, Some(id)) => world.remove(id).map(drop),
        (6..10, Some(id)) => world.set_pose(id, region.pose(rng)),
        (10..20, Some(id)) => world.set_pose(id, nudged(world.pose(id).unwrap(), 0.3, rng)),
        (20..22, Some(id)) => world.set_layers(id, layers(rng)),
        (22..24, Some(id)) => {
            world.set_motion(id, rng.choice([Motion::Fixed, Motion::Moving]).unwrap())
        }
        (24..26, Some(id)) => world.set_sensor(id, rng.bool()),
        (26..28, Some(id)) => world.get_mut(id).map(|data| *data += 1),
        (28..30, Some(id)) => match world.set_shape(id, region.shape(rng)) {
            Err(Error::WrongKind { .. }) => Ok(()),
            other => other,
        },
        (30, _) => world.set_margin(rng.choice([0.0, 0.01, 0.25]).unwrap()),
        (31..34, _) => {
            let (every, reach) = (rng.usize(1..5), rng.choice([0.0, 0.02, 0.5]).unwrap());
            let moved = |&id| (id, nudged(world.pose(id).unwrap(), reach, rng));
            world.set_poses(Vec::from_iter(ids.iter().step_by(every).map(moved)))
        }
        (34, _) => world.insert_many([1, 2].map(|data| (region.collider(rng), data))).map(drop),
        _ => world.insert(region.collider(rng), rng.u32(..100)).map(drop),
    };
    result.unwrap();
}

/// A small world after some edits, with a step after every third.
pub fn world_after<V: Dimension>(edits: u64) -> World<V, u32> {
    let region = Region::for_count(V::ZERO, 10);
    let mut world = filled(region, 20, edits);
    for seed in 1..=edits {
        edit(&mut world, region, seed);
        if seed % 3 == 0 {
            world.step();
        }
    }
    world
}

#[track_caller]
pub fn assert_go_on_alike<V: Dimension>(mut worlds: [World<V, u32>; 2]) {
    for seed in 1000..1030 {
        let [first, second] = worlds.each_mut().map(|world| {
            let poses = world.iter().map(|(id, collider, &data)| (id, collider.pose, data));
            let events = [world.events().began, world.events().ended].map(<[_]>::to_vec);
            let state = (Vec::from_iter(poses), events, reported_touches(world));
            match seed % 2 {
                0 => _ = world.step(),
                _ => edit(world, Region::for_count(V::ZERO, 10), seed),
            }
            state
        });
        assert_eq!(first, second);
    }
}
