use super::pair::Pair;
use super::route::Route;
use super::{Posed, concave};
use crate::Vector;
use crate::geometry::greater;

/// How far apart two shapes are, or how deep one is in the other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Separation<V> {
    /// The gap between the shapes. If they penetrate, minus their depth: for convex shapes, the
    /// shortest move that parts them; for others, how far one cuts into the other.
    pub distance: f64,
    /// The unit vector from the first shape toward the second. If both are convex, moving the
    /// second by `normal * -distance` leaves them touching.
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

impl<V: Vector> Separation<V> {
    #[inline(always)]
    pub(super) fn starting_at(first: V, normal: V, distance: f64) -> Self {
        Self { distance, normal, points: [first, first + normal * distance] }
    }

    #[inline(always)]
    pub(super) fn swapped_if(self, is_swapped: bool) -> Self {
        let [first, second] = self.points;
        if is_swapped {
            Self { normal: -self.normal, points: [second, first], ..self }
        } else {
            self
        }
    }
}

impl<V: Vector> Posed<'_, V> {
    /// Whether the shapes share a point. Touching counts.
    #[inline]
    pub fn overlaps(self, other: Posed<'_, V>) -> bool {
        let Some((route, _)) = Route::new(&self, &other) else {
            return concave::overlaps(&self, &other);
        };
        match route {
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

    /// The [`separation`](Self::separation), if its distance is `max_distance` or less. For shapes
    /// that are farther apart, and above all for meshes, this is much quicker.
    #[inline]
    pub fn separation_within(
        self,
        other: Posed<'_, V>,
        max_distance: f64,
    ) -> Option<Separation<V>> {
        within(&self, &other, max_distance)
    }
}

#[inline]
pub(super) fn separation<V: Vector>(a: &Posed<'_, V>, b: &Posed<'_, V>) -> Separation<V> {
    measure(a, b, f64::INFINITY).expect("there is no limit")
}

#[inline]
pub(super) fn within<V: Vector>(
    a: &Posed<'_, V>,
    b: &Posed<'_, V>,
    limit: f64,
) -> Option<Separation<V>> {
    measure(a, b, limit).filter(|it| it.distance <= limit)
}

/// May be `None` if the distance is more than `limit`.
#[inline(always)]
fn measure<V: Vector>(a: &Posed<'_, V>, b: &Posed<'_, V>, limit: f64) -> Option<Separation<V>> {
    let Some((route, is_swapped)) = Route::new(a, b) else {
        return concave::separation(a, b, limit);
    };
    let (distance, normal, first) = match route {
        Route::Walls(a, b) => {
            let (distance, normal) = (a.distance_to_wall(&b), a.normal);
            if distance == f64::NEG_INFINITY {
                return Some(Separation { distance, normal, points: [a.point(), b.point()] });
            }
            (distance, normal, a.point())
        }
        Route::Wall(wall, body) => {
            let (distance, deepest) = wall.distance_to(body);
            (distance, wall.normal, deepest - wall.normal * distance)
        }
        Route::Ball(ball, body) => {
            let (center, radius) = (ball.position(), ball.solid.radius);
            let gap = body.gap_to(center, greater(limit, 0.0) + radius)?;
            (gap.distance - radius, -gap.normal, center - gap.normal * radius)
        }
        Route::Bodies(a, b) => {
            let pair = Pair::new(a, b);
            let closest = pair.closest(greater(limit, 0.0))?;
            let normal = a.pose.transform_vector(closest.gap.normal);
            let first = a.pose.transform_point(closest.on_a) + normal * a.solid.radius;
            (closest.gap.distance - pair.radius(), normal, first)
        }
    };
    Some(Separation::starting_at(first, normal, distance).swapped_if(is_swapped))
}
