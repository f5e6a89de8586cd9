use super::Posed;
use super::pair::Pair;
use super::route::Route;
use crate::Vector;

/// How far apart two shapes are, or how deep one is in the other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Separation<V> {
    /// The gap between the shapes. If they penetrate, minus the shortest move that parts them.
    pub distance: f64,
    /// The unit vector from the first shape toward the second. Moving the second by
    /// `normal * -distance` leaves them touching.
    pub normal: V,
    /// The closest or deepest point of each shape. The second is `normal * distance` from the first.
    pub points: [V; 2],
}

impl<V> Separation<V> {
    /// Whether these are two half-spaces that no move can part. The distance is then -∞, the
    /// normal is the first one's, and each point is on its own boundary.
    #[inline]
    pub fn is_unbounded(&self) -> bool {
        self.distance == f64::NEG_INFINITY
    }
}

impl<V: Vector> Posed<'_, V> {
    /// Whether the shapes share a point. Touching counts.
    #[inline]
    pub fn overlaps(self, other: Posed<'_, V>) -> bool {
        match Route::new(&self, &other).0 {
            Route::Walls(a, b) => a.distance_to_wall(&b) <= 0.0,
            Route::Wall(wall, body) => wall.distance_to(body).0 <= 0.0,
            Route::Ball(ball, body) => {
                let radius = ball.solid.radius;
                body.gap_to(ball.position(), radius).is_some_and(|gap| gap.distance <= radius)
            }
            Route::Bodies(a, b) => Pair::new(a, b).overlaps(),
        }
    }

    /// The signed distance to `other`, with its direction and its end points.
    #[inline]
    pub fn separation(self, other: Posed<'_, V>) -> Separation<V> {
        separation(&self, &other)
    }
}

#[inline]
pub(super) fn separation<V: Vector>(a: &Posed<'_, V>, b: &Posed<'_, V>) -> Separation<V> {
    let (route, is_swapped) = Route::new(a, b);
    let (distance, normal, first) = match route {
        Route::Walls(a, b) => {
            let (distance, normal) = (a.distance_to_wall(&b), a.normal);
            if distance == f64::NEG_INFINITY {
                return Separation { distance, normal, points: [a.point(), b.point()] };
            }
            (distance, normal, a.point())
        }
        Route::Wall(wall, body) => {
            let (distance, deepest) = wall.distance_to(body);
            (distance, wall.normal, deepest - wall.normal * distance)
        }
        Route::Ball(ball, body) => {
            let (center, radius) = (ball.position(), ball.solid.radius);
            let gap = body.gap_to(center, f64::INFINITY).expect("there is no limit");
            (gap.distance - radius, -gap.normal, center - gap.normal * radius)
        }
        Route::Bodies(a, b) => {
            let pair = Pair::new(a, b);
            let closest = pair.closest(f64::INFINITY).expect("there is no limit");
            let normal = a.pose.transform_vector(closest.gap.normal);
            let first = a.pose.transform_point(closest.on_a) + normal * a.solid.radius;
            (closest.gap.distance - pair.radius(), normal, first)
        }
    };
    let second = first + normal * distance;
    match is_swapped {
        true => Separation { distance, normal: -normal, points: [second, first] },
        false => Separation { distance, normal, points: [first, second] },
    }
}
