//! A plane that is defined in a ship's own coordinates, taken to the world and back.

use planetree::glam::{DAffine3, DQuat, DVec3};
use planetree::{Error, HalfSpace3, Pose3};

fn main() -> Result<(), Error> {
    // Solid where y <= 2, as the ship sees it.
    let deck = HalfSpace3::from_coefficients(0.0, 1.0, 0.0, 2.0)?;
    let ship = Pose3::new(DQuat::from_rotation_z(30_f64.to_radians()), [100.0, 0.0, 0.0])?;
    let in_world = deck.transformed(ship);
    println!("local:    {deck:.3}");
    println!("world:    {in_world:.3}");
    println!("and back: {:.3}", in_world.inverse_transformed(ship));

    // A point has the same depth in either frame.
    let barrel = DVec3::new(1.0, 1.5, 0.0);
    let depths = [deck.depth(barrel), in_world.depth(ship.transform_point(barrel))];
    println!("the barrel is sunk by {depths:.3?}");

    // Under a scale or a mirror the normal does not move as a direction would. Solid stays solid.
    let mirror = DAffine3::from_scale(DVec3::new(-2.0, 1.0, 1.0));
    println!("mirrored: {:.3}", in_world.transformed_affine(mirror)?);
    Ok(())
}
