//! Finds a hull's farthest vertex without looking at them all.
//!
//! Directions are sorted into cells on the faces of a cube, and each cell lists the vertices that
//! can win in it. Unlike climbing along edges, this cannot stall where the hull is nearly flat.

use super::faces::Lists;
use crate::Vector;
use crate::geometry::directions::{greatest, greatest_axis};

#[derive(Debug)]
pub struct SupportMap {
    /// Cells along each side of a face of the cube.
    resolution: usize,
    candidates: Lists,
}

impl SupportMap {
    pub fn new<V: Vector>(vertices: &[V]) -> Self {
        let resolution = (vertices.len().isqrt() + 2).min(16);
        let cells = 2 * V::DIM * resolution.pow(V::DIM as u32 - 1);
        let lists = (0..cells).map(|cell| candidates(vertices, &corners(cell, resolution)));
        Self { resolution, candidates: Lists::new(lists) }
    }

    /// The index of a vertex that lies farthest along `direction`.
    #[inline(never)]
    pub fn farthest<V: Vector>(&self, vertices: &[V], direction: V) -> usize {
        let major = greatest_axis(V::from_fn(|i| direction[i].abs()));
        let half = 0.5 * self.resolution as f64;
        let scale = half / direction[major].abs();
        let mut cell = 2 * major + usize::from(direction[major] < 0.0);
        for step in 1..V::DIM {
            let place = (direction[(major + step) % V::DIM] * scale + half) as u32;
            cell = cell * self.resolution + (place as usize).min(self.resolution - 1);
        }
        let list = self.candidates.get(cell);
        list[greatest(list.iter().map(|&it| vertices[it as usize].dot(direction))).0] as usize
    }
}

/// The directions at the corners of a cell.
fn corners<V: Vector>(cell: usize, resolution: usize) -> Vec<V> {
    let corner = |bits: usize| {
        let face = cell / resolution.pow(V::DIM as u32 - 1);
        let (mut direction, mut rest) = (V::ZERO, cell);
        direction[face / 2] = if face.is_multiple_of(2) { 1.0 } else { -1.0 };
        for step in (1..V::DIM).rev() {
            let place = rest % resolution + (bits >> (step - 1) & 1);
            direction[(face / 2 + step) % V::DIM] = 2.0 * place as f64 / resolution as f64 - 1.0;
            rest /= resolution;
        }
        direction
    };
    (0..1 << (V::DIM - 1)).map(corner).collect()
}

/// A vertex that one rival beats at every corner of a cell is beaten all over it.
fn candidates<V: Vector>(vertices: &[V], corners: &[V]) -> Vec<u32> {
    let winner = |&corner: &V| greatest(vertices.iter().map(|vertex| vertex.dot(corner))).0;
    let rivals: Vec<usize> = corners.iter().map(winner).collect();
    let beats = |rival: usize, vertex: usize| {
        corners.iter().all(|&corner| (vertices[rival] - vertices[vertex]).dot(corner) > 0.0)
    };
    let can_win = |&it: &usize| rivals.contains(&it) || !rivals.iter().any(|&by| beats(by, it));
    (0..vertices.len()).filter(can_win).map(|vertex| vertex as u32).collect()
}
