//! Long walks that must never end a step inside anything, fall through, or get stuck.

use planetree::Mover;

use crate::level::{Floor, Player, SIDE, level, person};
use crate::proof::check_walk;
use crate::support::*;

in_2d_and_3d!(a_capsule_walks_generated_levels, other_shapes_walk_generated_levels);

fn walk<V: Dimension>(shape: &planetree::Shape<V>, floor: Floor, seed: u64, steps: usize) {
    let (world, middle) = (level::<V>(floor, seed), 0.5 * f64::from(SIDE));
    let mut mover = Mover::new(shape.clone(), at(middle, 6.0, middle)).unwrap();
    let is_inside =
        |it: V| it[1] > -1.2 && (0..V::DIM).all(|i| i == 1 || (it[i] - middle).abs() < middle);
    if let Err(fault) = check_walk(&world, &mut mover, &mut Player::new(seed), steps, is_inside) {
        panic!("{floor:?}, seed {seed}, {shape:?}: {fault}");
    }
}

fn a_capsule_walks_generated_levels<V: Dimension>() {
    for (seed, floor) in (0..12).zip(Floor::ALL.into_iter().cycle()) {
        walk::<V>(&person(), floor, seed, 8400);
    }
}

fn other_shapes_walk_generated_levels<V: Dimension>() {
    let mut rng = fastrand::Rng::with_seed(1);
    let [first, second] = [(); 2].map(|()| V::lathed(&mut rng));
    let shapes = [V::cuboid(v(0.3, 0.9, 0.3)), V::ball(0.4), first, second, mixed_shape(&mut rng)];
    for (seed, shape) in (100..).zip(&shapes) {
        Floor::ALL.into_iter().for_each(|floor| walk(shape, floor, seed, 3000));
    }
}
