//! Balls dropped into a box of half-spaces. planetree finds the contacts, and `solver` answers them.

mod solver;

use planetree::glam::DVec3;
use planetree::{Collider, Error, HalfSpace3, Pose3, Shape3, World3};

fn main() -> Result<(), Error> {
    let mut world = World3::new();
    world.set_margin(0.2)?;
    world.insert(Collider::fixed(HalfSpace3::new(DVec3::Y, 0.0)?), None)?;
    for normal in [DVec3::X, DVec3::NEG_X, DVec3::Z, DVec3::NEG_Z] {
        world.insert(Collider::fixed(HalfSpace3::new(normal, -3.0)?), None)?;
    }
    let (mut rng, mut velocities) = (fastrand::Rng::with_seed(1), vec![DVec3::ZERO; 100]);
    for number in 0..velocities.len() {
        let place = [6.0 * rng.f64() - 3.0, 2.0 + 6.0 * rng.f64(), 6.0 * rng.f64() - 3.0];
        let ball = Collider::moving(Shape3::sphere(0.4)?).at(Pose3::from_translation(place)?);
        world.insert(ball, Some(number))?;
    }
    println!("{} balls were dropped into something, and ejected", world.eject().moved.len());

    for second in 1..=6 {
        for _ in 0..60 {
            solver::advance(&mut world, &mut velocities, 1.0 / 60.0)?;
        }
        let speed = velocities.iter().map(|it| it.length()).sum::<f64>() / velocities.len() as f64;
        println!("{second} s: {} contacts, mean speed {speed:.2}", world.contacts().count());
    }
    Ok(())
}
