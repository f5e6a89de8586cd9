//! How the shapes that the scenes use are drawn. Each scene draws its own half-spaces.

use std::f64::consts::{PI, TAU};
use std::sync::LazyLock;

use macroquad::prelude::Color;
use planetree::glam::{DVec2, DVec3};
use planetree::{Posed, ShapeKind, Vector};

use crate::painter::{Painter, shade};

pub trait Drawn: Vector {
    /// 2D lies in the plane z = 0.
    fn in_space(self) -> DVec3;
    fn draw(painter: &mut Painter, posed: Posed<'_, Self>, color: Color);
}

impl Drawn for DVec2 {
    fn in_space(self) -> DVec3 {
        self.extend(0.0)
    }

    fn draw(painter: &mut Painter, posed: Posed<'_, Self>, color: Color) {
        let half_turn = |center: DVec2, radius: f64| {
            (0..=16).map(move |it| center + DVec2::from_angle(PI * f64::from(it) / 16.0) * radius)
        };
        let capsule = |[low, high]: [DVec2; 2], radius: f64| {
            half_turn(high, radius).chain(half_turn(low, -radius)).collect()
        };
        let corners: Vec<DVec2> = match posed.shape.kind() {
            ShapeKind::Ball { radius } => capsule([DVec2::ZERO; 2], radius),
            ShapeKind::Capsule { ends, radius } => capsule(ends, radius),
            ShapeKind::Cuboid { half_extents } => SQUARE.map(|it| it * half_extents).to_vec(),
            ShapeKind::ConvexHull(hull) => hull.vertices().to_vec(),
            _ => return,
        };
        let corners: Vec<_> =
            corners.iter().map(|&it| posed.pose.transform_point(it).in_space()).collect();
        painter.fill(&corners, shade(color, 0.55));
        painter.outline(&corners, 2.0, color);
    }
}

impl Drawn for DVec3 {
    fn in_space(self) -> DVec3 {
        self
    }

    fn draw(painter: &mut Painter, posed: Posed<'_, Self>, color: Color) {
        let to_world = |point: DVec3| posed.pose.transform_point(point);
        match posed.shape.kind() {
            ShapeKind::Ball { radius } => {
                let center = posed.pose.translation();
                let is_small = radius < 0.02 * painter.camera().span;
                let globe = if is_small { &COARSE } else { &FINE };
                painter.smooth(
                    globe.normals.iter().map(|&it| (center + it * radius, it)),
                    &globe.indices,
                    color,
                );
            }
            ShapeKind::Capsule { ends, radius } => {
                let point = |(nth, &normal): (usize, &DVec3)| {
                    let end = ends[usize::from(nth < FINE.normals.len() / 2)];
                    (to_world(end + normal * radius), posed.pose.transform_vector(normal))
                };
                painter.smooth(FINE.normals.iter().enumerate().map(point), &FINE.indices, color);
            }
            ShapeKind::Cuboid { half_extents } => {
                for face in cube_faces() {
                    let corners = face.map(|it| to_world(it * half_extents));
                    painter.face(&corners, color);
                    painter.outline(&corners, 1.2, shade(color, 0.4));
                }
            }
            ShapeKind::Mesh(mesh) => {
                let vertices: Vec<_> = mesh.vertices().iter().copied().map(to_world).collect();
                for triangle in mesh.facets() {
                    painter.face(&triangle.map(|it| vertices[it as usize]), color);
                }
            }
            _ => {}
        }
    }
}

const SQUARE: [DVec2; 4] =
    [DVec2::NEG_ONE, DVec2::new(1.0, -1.0), DVec2::ONE, DVec2::new(-1.0, 1.0)];

/// Those of the cube from -1 to 1.
pub fn cube_faces() -> impl Iterator<Item = [DVec3; 4]> {
    let face = |axis: usize, side: f64| {
        SQUARE.map(|it| DVec3::from_fn(|i| [side, it.x, it.y][(i + 3 - axis) % 3]))
    };
    (0..3).flat_map(move |axis| [face(axis, -1.0), face(axis, 1.0)])
}

/// A unit sphere, from the top down. The equator is there twice, to be stretched into a capsule.
struct Globe {
    normals: Vec<DVec3>,
    indices: Vec<u16>,
}

static COARSE: LazyLock<Globe> = LazyLock::new(|| Globe::new(3));
static FINE: LazyLock<Globe> = LazyLock::new(|| Globe::new(8));

impl Globe {
    /// With `steps` to each quarter turn.
    fn new(steps: u16) -> Self {
        let around = 4 * steps;
        let angle = |nth: u16| DVec2::from_angle(TAU * f64::from(nth) / f64::from(around));
        let ring = |down: DVec2| {
            (0..around).map(angle).map(move |it| DVec3::new(it.x * down.y, down.x, it.y * down.y))
        };
        let quad = |here: u16| {
            let next = here - here % around + (here + 1) % around;
            [here, next, here + around, next, next + around, here + around]
        };
        Self {
            normals: (0..=steps).chain(steps..=2 * steps).map(angle).flat_map(ring).collect(),
            indices: (0..(2 * steps + 1) * around).flat_map(quad).collect(),
        }
    }
}
