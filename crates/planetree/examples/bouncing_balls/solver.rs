//! A small impulse solver for balls of equal mass, with no spin and no friction.

use planetree::glam::DVec3;
use planetree::{Error, World3};

const GRAVITY: DVec3 = DVec3::new(0.0, -9.8, 0.0);
/// The share of its speed that a ball keeps in a bounce.
const BOUNCE: f64 = 0.6;
/// Slower impacts do not bounce, so that a pile comes to rest.
const SLOWEST_BOUNCE: f64 = 1.0;
/// The share of a penetration that is undone in one frame.
const RECOVERY: f64 = 0.25;
const DRAG: f64 = 0.2;
const SWEEPS: usize = 8;

/// A ball's payload is its position in the list of velocities. A wall has none.
pub type Balls = World3<Option<usize>>;

/// Two things that must part at `least_speed` or more, along `normal`.
struct Constraint {
    balls: [Option<usize>; 2],
    normal: DVec3,
    least_speed: f64,
    impulse: f64,
}

impl Constraint {
    fn parting_speed(&self, velocities: &[DVec3]) -> f64 {
        let [a, b] = self.balls.map(|ball| ball.map_or(DVec3::ZERO, |it| velocities[it]));
        self.normal.dot(b - a)
    }

    fn enforce(&mut self, velocities: &mut [DVec3]) {
        let movable = self.balls.iter().flatten().count() as f64;
        let needed = (self.least_speed - self.parting_speed(velocities)) / movable;
        // It may take back what it gave in an earlier sweep, but it never pulls.
        let change = needed.max(-self.impulse);
        self.impulse += change;
        for (ball, sign) in self.balls.into_iter().zip([-1.0, 1.0]) {
            if let Some(ball) = ball {
                velocities[ball] += self.normal * (sign * change);
            }
        }
    }
}

/// Moves the balls on by `seconds`.
pub fn advance(world: &mut Balls, velocities: &mut [DVec3], seconds: f64) -> Result<(), Error> {
    velocities.iter_mut().for_each(|it| *it += (GRAVITY - *it * DRAG) * seconds);
    world.step();

    let mut constraints = Vec::new();
    for pair in world.contacts() {
        let (balls, normal) =
            ([*world.get(pair.a)?, *world.get(pair.b)?], pair.manifolds[0].normal());
        let mut it = Constraint { balls, normal, least_speed: 0.0, impulse: 0.0 };
        let (gap, speed) = (pair.distance(), it.parting_speed(velocities));
        // Within the world's margin there may still be a gap, which is free to close.
        it.least_speed = -gap / seconds * if gap < 0.0 { RECOVERY } else { 1.0 };
        if speed < -SLOWEST_BOUNCE && gap + speed * seconds < 0.0 {
            it.least_speed = it.least_speed.max(-BOUNCE * speed);
        }
        constraints.push(it);
    }
    for _ in 0..SWEEPS {
        constraints.iter_mut().for_each(|it| it.enforce(velocities));
    }

    let mut poses = Vec::new();
    for (id, collider, &ball) in world.iter() {
        if let Some(ball) = ball {
            poses.push((id, collider.pose.translated(velocities[ball] * seconds)?));
        }
    }
    world.set_poses(poses)
}
