//! A character walks up three steps, jumps at the top, and stops at a wall.

use planetree::glam::DVec3;
use planetree::{Collider, Error, HalfSpace3, Mover3, Pose3, Shape3, Surface, World3};

const FRAME: f64 = 1.0 / 60.0;

fn main() -> Result<(), Error> {
    let mut world = World3::new();
    world.insert(Collider::fixed(HalfSpace3::new([0.0, 1.0, 0.0], 0.0)?), "floor")?;
    world.insert(Collider::fixed(HalfSpace3::new([-1.0, 0.0, 0.0], -7.0)?), "wall")?;
    for (step, name) in [(1.0, "first step"), (2.0, "second step"), (3.0, "landing")] {
        let pose = Pose3::from_translation([6.0 + 0.6 * step, 0.0, 0.0])?;
        world.insert(Collider::fixed(Shape3::cuboid([5.0, 0.2 * step, 2.0])?).at(pose), name)?;
    }

    let start = Pose3::from_translation([0.0, 0.9, 0.0])?;
    let mut mover = Mover3::new(Shape3::capsule(0.3, 0.6)?, start)?;
    let mut velocity = DVec3::ZERO;
    for frame in 0..240 {
        velocity.x = 2.0;
        velocity.y -= 9.8 * FRAME;
        if frame == 120 && mover.is_grounded() {
            velocity.y = 4.0;
        }
        mover.move_and_slide(world.scene(), velocity * FRAME)?;
        velocity = mover.clip_velocity(velocity);

        if frame % 20 == 19 {
            let ground = mover.ground().map_or(Ok(&"nothing"), |it| world.get(it.collider))?;
            let is_blocked = mover.hits().iter().any(|hit| hit.surface == Surface::Wall);
            let note = if is_blocked { ", against the wall" } else { "" };
            println!("{:.2}, standing on: {ground}{note}", mover.position());
        }
    }
    Ok(())
}
