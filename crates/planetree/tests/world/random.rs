//! Seeded shapes, poses and colliders.

use std::ops::Range;

use fastrand::Rng;
use planetree::glam::{DQuat, DVec2, DVec3};
use planetree::{Collider, HalfSpace, Layers, Pose, Pose2, Pose3, Shape, Shape2, Shape3, Vector};
use planetree::{Compound, HeightField, Mesh, Polyline};

/// What the tests do differently in 2D and 3D.
pub trait Dimension: Vector {
    /// Far from the origin, as on a map.
    const ON_THE_MAP: Self;

    /// Turned by `angle` about some axis.
    fn turned_by(rng: &mut Rng, angle: f64, position: Self) -> Pose<Self>;
    fn ball(radius: f64) -> Shape<Self>;
    fn cuboid(half_extents: Self) -> Shape<Self>;
    /// One of the shapes that only this dimension has.
    fn special(rng: &mut Rng) -> Shape<Self>;
    /// A polyline, a mesh or a height field.
    fn faceted(rng: &mut Rng) -> Shape<Self>;
}

impl Dimension for DVec2 {
    const ON_THE_MAP: Self = Self::new(5e6, -4e6);

    fn turned_by(_: &mut Rng, angle: f64, position: Self) -> Pose2 {
        Pose2::new(angle, position).unwrap()
    }

    fn ball(radius: f64) -> Shape2 {
        Shape2::circle(radius).unwrap()
    }

    fn cuboid(half_extents: Self) -> Shape2 {
        Shape2::rectangle(half_extents).unwrap()
    }

    fn special(rng: &mut Rng) -> Shape2 {
        Shape2::segment(point::<Self>(rng, 3.0), point::<Self>(rng, 3.0)).unwrap()
    }

    fn faceted(rng: &mut Rng) -> Shape2 {
        let is_solid = rng.bool();
        let star = (0..6).map(|nth| Self::from_angle(nth.into()) * 1.5 * length(rng));
        if is_solid { Polyline::polygon(star) } else { Polyline::chain(star) }.unwrap().into()
    }
}

impl Dimension for DVec3 {
    const ON_THE_MAP: Self = Self::new(5e6, 100.0, -4e6);

    fn turned_by(rng: &mut Rng, angle: f64, position: Self) -> Pose3 {
        Pose3::new(DQuat::from_axis_angle(point::<Self>(rng, 1.0).normalize(), angle), position)
            .unwrap()
    }

    fn ball(radius: f64) -> Shape3 {
        Shape3::sphere(radius).unwrap()
    }

    fn cuboid(half_extents: Self) -> Shape3 {
        Shape3::cuboid(half_extents).unwrap()
    }

    fn special(rng: &mut Rng) -> Shape3 {
        let [a, b, c] = [(); 3].map(|()| point::<Self>(rng, 3.0));
        match rng.u32(..3) {
            0 => Shape3::cylinder(length(rng), length(rng)),
            1 => Shape3::cone(length(rng), length(rng)),
            _ => Shape3::triangle(a, b, c),
        }
        .unwrap()
    }

    fn faceted(rng: &mut Rng) -> Shape3 {
        let corners = [(); 4].map(|()| point::<Self>(rng, 3.0));
        let faces = [[0, 1, 2], [0, 3, 1], [1, 3, 2], [0, 2, 3]];
        match rng.u32(..5) {
            0 | 1 => Mesh::solid(corners, faces).unwrap().into(),
            2 | 3 => Mesh::surface(corners, faces.into_iter().skip(1)).unwrap().into(),
            _ => HeightField::new([(); 9].map(|()| length(rng)), [3, 3], [1.0; 2]).unwrap().into(),
        }
    }
}

/// A point in a cube of this side about the origin.
pub fn point<V: Vector>(rng: &mut Rng, side: f64) -> V {
    V::from_fn(|_| (rng.f64() - 0.5) * side)
}

/// A multiple of a quarter, so that shapes on the grid of [`Region::pose`] touch exactly.
fn length(rng: &mut Rng) -> f64 {
    quarters(rng, 1..5)
}

fn quarters(rng: &mut Rng, range: Range<i32>) -> f64 {
    f64::from(rng.i32(range)) / 4.0
}

fn bounded_shape<V: Dimension>(rng: &mut Rng) -> Shape<V> {
    let child =
        |rng: &mut Rng| (convex_shape(rng), Region { center: V::ZERO, side: 2.0 }.pose(rng));
    match rng.u32(..12) {
        0 => Compound::new([child(rng), child(rng)]).unwrap().into(),
        1 | 2 => V::faceted(rng),
        _ => convex_shape(rng),
    }
}

fn convex_shape<V: Dimension>(rng: &mut Rng) -> Shape<V> {
    match rng.u32(..6) {
        0 => V::ball(length(rng)),
        1 => Shape::capsule(length(rng), length(rng)).unwrap(),
        2 => Shape::convex_hull((0..8).map(|_| point::<V>(rng, 2.0))).unwrap(),
        3 => V::special(rng),
        _ => V::cuboid(V::from_fn(|_| length(rng))),
    }
}

pub fn layers(rng: &mut Rng) -> Layers {
    match rng.bool() {
        true => Layers::ALL,
        false => Layers { member_of: rng.u64(..4), collides_with: rng.u64(1..4) },
    }
}

/// The cube in which a test takes place.
#[derive(Clone, Copy)]
pub struct Region<V> {
    pub center: V,
    pub side: f64,
}

impl<V: Dimension> Region<V> {
    /// One in which `count` colliders each touch a few others.
    pub fn for_count(center: V, count: usize) -> Self {
        Self { center, side: 2.0 * (count as f64).powf(1.0 / V::DIM as f64) }
    }

    pub fn point(self, rng: &mut Rng) -> V {
        let offset = point::<V>(rng, self.side);
        let on_grid = V::from_fn(|axis| (offset[axis] * 4.0).round() / 4.0);
        self.center + if rng.bool() { offset } else { on_grid }
    }

    pub fn pose(self, rng: &mut Rng) -> Pose<V> {
        let (position, angle) = (self.point(rng), if rng.bool() { rng.f64() * 7.0 } else { 0.0 });
        V::turned_by(rng, angle, position)
    }

    /// One in thirty is a half-space.
    pub fn shape(self, rng: &mut Rng) -> Shape<V> {
        if rng.u32(..30) > 0 {
            return bounded_shape(rng);
        }
        let up = V::from_fn(|axis| f64::from(axis == 1));
        HalfSpace::new(up, -(self.side / 2.0).round()).unwrap().into()
    }

    pub fn collider(self, rng: &mut Rng) -> Collider<V> {
        let make = if rng.u32(..4) == 0 { Collider::fixed } else { Collider::moving };
        let collider = make(self.shape(rng)).at(self.pose(rng)).on_layers(layers(rng));
        if rng.u32(..8) == 0 { collider.sensor() } else { collider }
    }
}
