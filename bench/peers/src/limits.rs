//! What no tree is needed for: a plain loop over few boxes, and a grid over boxes of one size.

use std::array::from_fn;

use harness::contender::Index;
use harness::geometry::{Bounds, Segment, lesser};

use crate::shortlist::Shortlist;

/// Tests every box.
#[derive(Default)]
pub struct BruteForce<const D: usize>(Vec<Bounds<D>>);

impl<const D: usize> Index<D> for BruteForce<D> {
    type Aabb = Bounds<D>;
    type Ray = Segment<D>;
    type Point = [f32; D];

    fn build(&mut self, boxes: &[Bounds<D>]) {
        boxes.clone_into(&mut self.0);
    }

    #[inline]
    fn overlaps(&mut self, area: &Bounds<D>, mut visit: impl FnMut(u32)) {
        self.0.iter().zip(0..).filter(|(it, _)| it.overlaps(area)).for_each(|(_, id)| visit(id));
    }

    #[inline]
    fn cast(&mut self, ray: &Segment<D>, _: &[Bounds<D>]) -> f32 {
        self.0.iter().map(|bounds| ray.entry(bounds)).fold(f32::INFINITY, lesser)
    }

    fn pairs(&mut self, _: &[Bounds<D>], mut visit: impl FnMut(u32, u32)) {
        for (a, first) in self.0.iter().enumerate() {
            for (b, _) in self.0[..a].iter().enumerate().filter(|(_, it)| it.overlaps(first)) {
                visit(a as u32, b as u32);
            }
        }
    }

    #[inline]
    fn nearest<const K: usize>(&mut self, point: &[f32; D], _: &[Bounds<D>]) -> f32 {
        let mut list = Shortlist::<K>::new();
        for (bounds, id) in self.0.iter().zip(0..) {
            list.offer(bounds.distance_squared(point), id);
        }
        list.reach()
    }
}

/// A dense grid with cells as wide as the widest box. A box is filed under its least corner.
pub struct Grid<const D: usize> {
    origin: [f32; D],
    cell_width: f32,
    shape: [usize; D],
    /// Where each cell's boxes start in `sorted`. Cells along x are neighbours.
    starts: Vec<u32>,
    sorted: Vec<(u32, Bounds<D>)>,
}

impl<const D: usize> Grid<D> {
    pub fn new() -> Self {
        let (starts, sorted) = (Vec::new(), Vec::new());
        Self { origin: [0.0; D], cell_width: 1.0, shape: [1; D], starts, sorted }
    }

    #[inline]
    fn cell(&self, point: [f32; D]) -> [usize; D] {
        let scale = self.cell_width.recip();
        from_fn(|axis| {
            (((point[axis] - self.origin[axis]) * scale) as u32 as usize).min(self.shape[axis] - 1)
        })
    }

    #[inline]
    fn position(&self, cell: [usize; D]) -> usize {
        (0..D).rev().fold(0, |position, axis| position * self.shape[axis] + cell[axis])
    }

    /// Visits the boxes from `sorted[first]` on that overlap `area`.
    #[inline]
    fn search(&self, area: &Bounds<D>, first: usize, mut visit: impl FnMut(u32)) {
        let low = self.cell(area.min.map(|part| part - self.cell_width));
        let high = self.cell(area.max);
        let layers = if D == 3 { low[D - 1]..high[D - 1] + 1 } else { 0..1 };
        for z in layers {
            for y in low[1]..high[1] + 1 {
                let row = self.position(from_fn(|axis| [0, y, z][axis]));
                let end = self.starts[row + high[0] + 1] as usize;
                let start = (self.starts[row + low[0]] as usize).max(first).min(end);
                for (id, _) in self.sorted[start..end].iter().filter(|(_, it)| it.overlaps(area)) {
                    visit(*id);
                }
            }
        }
    }
}

impl<const D: usize> Index<D> for Grid<D> {
    type Aabb = Bounds<D>;
    type Ray = Segment<D>;
    type Point = [f32; D];

    fn build(&mut self, boxes: &[Bounds<D>]) {
        let all = Bounds::enclosing(boxes);
        // A little wider, for rounding.
        self.cell_width = 1.01 * boxes.iter().flat_map(Bounds::size).fold(0.0, f32::max);
        self.origin = all.min;
        self.shape = all.size().map(|side| (side / self.cell_width) as usize + 1);
        self.starts.clear();
        self.starts.resize(self.shape.iter().product::<usize>() + 1, 0);
        let cells: Vec<_> = boxes.iter().map(|it| self.position(self.cell(it.min))).collect();
        cells.iter().for_each(|&cell| self.starts[cell] += 1);
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.sorted.resize(boxes.len(), (0, all));
        for ((&cell, &bounds), id) in cells.iter().zip(boxes).zip(0..) {
            self.starts[cell] -= 1;
            self.sorted[self.starts[cell] as usize] = (id, bounds);
        }
    }

    #[inline]
    fn overlaps(&mut self, area: &Bounds<D>, visit: impl FnMut(u32)) {
        self.search(area, 0, visit);
    }

    fn pairs(&mut self, _: &[Bounds<D>], mut visit: impl FnMut(u32, u32)) {
        for (position, (a, bounds)) in self.sorted.iter().enumerate() {
            self.search(bounds, position + 1, |b| visit(*a, b));
        }
    }
}
