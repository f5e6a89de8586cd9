//! Fat boxes, the usual way to make small moves cheap: the tree hears only of those that escape.

use harness::contender::Index;
use harness::geometry::{Bounds, Segment};
use harness::motion::MARGIN;

use crate::set_or_push;

/// Any index, with a margin around each box. Queries test the exact boxes again.
pub struct Fat<const D: usize, I> {
    index: I,
    /// Exact and fat, by id.
    boxes: Vec<[Bounds<D>; 2]>,
}

impl<const D: usize, I> Fat<D, I> {
    pub fn new(index: I) -> Self {
        Self { index, boxes: Vec::new() }
    }
}

#[inline]
fn fattened<const D: usize>(bounds: &Bounds<D>) -> Bounds<D> {
    bounds.grown(MARGIN * bounds.width())
}

impl<const D: usize, I: Index<D>> Index<D> for Fat<D, I> {
    type Aabb = Bounds<D>;
    type Ray = Segment<D>;
    type Point = [f32; D];

    fn build(&mut self, boxes: &[Bounds<D>]) {
        (0..).zip(boxes).for_each(|(id, &bounds)| self.insert(id, bounds));
    }

    fn insert(&mut self, id: u32, bounds: Bounds<D>) {
        set_or_push(&mut self.boxes, id, [bounds, fattened(&bounds)]);
        self.index.insert(id, fattened(&bounds).into());
    }

    fn remove(&mut self, id: u32) {
        self.index.remove(id);
    }

    #[inline(always)]
    fn update(&mut self, id: u32, bounds: Bounds<D>) {
        let [exact, fat] = &mut self.boxes[id as usize];
        *exact = bounds;
        if !fat.contains(&bounds) {
            *fat = fattened(&bounds);
            self.index.update(id, (*fat).into());
        }
    }

    fn upkeep(&mut self) {
        self.index.upkeep();
    }

    fn overlaps(&mut self, area: &Bounds<D>, mut visit: impl FnMut(u32)) {
        self.index.overlaps(&(*area).into(), |id| {
            if self.boxes[id as usize][0].overlaps(area) {
                visit(id);
            }
        });
    }
}
