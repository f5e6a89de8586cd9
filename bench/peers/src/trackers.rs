//! Broad phases for the peers that are only trees.
//!
//! Neither needs a hash set: a pair is new exactly when its boxes did not overlap before.

use harness::answer::Changes;
use harness::contender::{Index, Opening, Tracker};
use harness::geometry::Bounds;
use harness::motion::{MARGIN, Move};

type Pair = (u32, u32);

#[inline]
fn overlap<const D: usize>(boxes: &[impl Copy + Into<Bounds<D>>], (a, b): Pair) -> bool {
    boxes[a as usize].into().overlaps(&boxes[b as usize].into())
}

/// Brings `overlapping` up to date, and reports it if that is a change.
#[inline]
pub fn retest<const D: usize>(
    boxes: &[Bounds<D>],
    pair: Pair,
    overlapping: &mut bool,
    changes: &mut Changes,
) {
    if overlap(boxes, pair) != *overlapping {
        let list = if *overlapping { &mut changes.ended } else { &mut changes.began };
        list.add_pair(pair.0, pair.1);
        *overlapping = !*overlapping;
    }
}

/// Box2D's scheme: keeps the pairs of fat boxes, and queries only for boxes that left theirs.
pub struct QueryEscaped<const D: usize, I> {
    index: I,
    /// In box widths.
    margin: f32,
    exact: Vec<Bounds<D>>,
    fat: Vec<Bounds<D>>,
    /// As `fat`, but a frame behind for the boxes in `escaped`.
    former_fat: Vec<Bounds<D>>,
    escaped: Vec<u32>,
    has_escaped: Vec<bool>,
    /// Fat pairs with a box that can move, and whether their exact boxes overlap.
    candidates: Vec<(Pair, bool)>,
}

impl<const D: usize, I: Index<D>> QueryEscaped<D, I> {
    pub fn new(mut index: I, &Opening { boxes, will_move, speed }: &Opening<D>) -> Self {
        // A box that outruns its margin in every frame is better off without one.
        let margin = if speed > MARGIN { 0.0 } else { MARGIN };
        let fatten = |(bounds, &moves): (&Bounds<D>, &bool)| match moves {
            true => bounds.grown(margin * bounds.width()),
            false => *bounds,
        };
        let fat: Vec<_> = boxes.iter().zip(will_move).map(fatten).collect();
        let native: Vec<I::Aabb> = fat.iter().map(|&bounds| bounds.into()).collect();
        index.build(&native);
        let mut candidates = Vec::new();
        for a in (0..boxes.len() as u32).filter(|&a| will_move[a as usize]) {
            index.overlaps(&native[a as usize], |b| {
                if a < b || !will_move[b as usize] {
                    candidates.push(((a, b), overlap(boxes, (a, b))));
                }
            });
        }
        Self {
            index,
            margin,
            exact: boxes.to_vec(),
            former_fat: fat.clone(),
            fat,
            escaped: Vec::new(),
            has_escaped: vec![false; boxes.len()],
            candidates,
        }
    }

    fn find_new_candidates(&mut self) {
        for &a in &self.escaped {
            self.index.overlaps(&self.fat[a as usize].into(), |b| {
                let is_turn_of_a = a < b || !self.has_escaped[b as usize];
                if is_turn_of_a && !overlap(&self.former_fat, (a, b)) {
                    self.candidates.push(((a, b), false));
                }
            });
        }
    }
}

impl<const D: usize, I: Index<D>> Tracker<D> for QueryEscaped<D, I> {
    type Aabb = Bounds<D>;

    fn frame(&mut self, moves: &[Move<Bounds<D>>]) -> Changes {
        for &(id, bounds) in moves {
            self.exact[id as usize] = bounds;
            let fat = &mut self.fat[id as usize];
            if !fat.contains(&bounds) {
                *fat = bounds.grown(self.margin * bounds.width());
                self.index.update(id, (*fat).into());
                self.escaped.push(id);
                self.has_escaped[id as usize] = true;
            }
        }
        if !self.escaped.is_empty() {
            self.index.upkeep();
            self.find_new_candidates();
        }
        let mut changes = Changes::default();
        self.candidates.retain_mut(|(pair, overlapping)| {
            retest(&self.exact, *pair, overlapping, &mut changes);
            let escaped = self.has_escaped[pair.0 as usize] | self.has_escaped[pair.1 as usize];
            !escaped || overlap(&self.fat, *pair)
        });
        for id in self.escaped.drain(..) {
            self.former_fat[id as usize] = self.fat[id as usize];
            self.has_escaped[id as usize] = false;
        }
        changes
    }
}

/// How [`AllPairs`] brings its index up to date.
#[derive(Clone, Copy, PartialEq)]
pub enum Refresh {
    /// By moves and upkeep.
    Update,
    /// By a bulk build.
    Rebuild,
}

/// Finds all pairs of the exact boxes in every frame, which pays when most boxes move.
pub struct AllPairs<const D: usize, I: Index<D>> {
    index: I,
    refresh: Refresh,
    boxes: Vec<I::Aabb>,
    former_boxes: Vec<I::Aabb>,
    pairs: Vec<Pair>,
}

impl<const D: usize, I: Index<D, Aabb: Into<Bounds<D>>>> AllPairs<D, I> {
    pub fn new(mut index: I, refresh: Refresh, opening: &Opening<D>) -> Self {
        let boxes: Vec<I::Aabb> = opening.boxes.iter().map(|&bounds| bounds.into()).collect();
        index.build(&boxes);
        let mut pairs = Vec::new();
        index.pairs(&boxes, |a, b| pairs.push((a, b)));
        Self { index, refresh, former_boxes: boxes.clone(), boxes, pairs }
    }
}

impl<const D: usize, I: Index<D, Aabb: Into<Bounds<D>>>> Tracker<D> for AllPairs<D, I> {
    type Aabb = I::Aabb;

    fn frame(&mut self, moves: &[Move<I::Aabb>]) -> Changes {
        for &(id, aabb) in moves {
            self.boxes[id as usize] = aabb;
            if self.refresh == Refresh::Update {
                self.index.update(id, aabb);
            }
        }
        match self.refresh {
            Refresh::Update => self.index.upkeep(),
            Refresh::Rebuild => self.index.build(&self.boxes),
        }
        let mut changes = Changes::default();
        for (a, b) in self.pairs.drain(..).filter(|&pair| !overlap(&self.boxes, pair)) {
            changes.ended.add_pair(a, b);
        }
        self.index.pairs(&self.boxes, |a, b| self.pairs.push((a, b)));
        for &(a, b) in self.pairs.iter().filter(|&&pair| !overlap(&self.former_boxes, pair)) {
            changes.began.add_pair(a, b);
        }
        moves.iter().for_each(|&(id, aabb)| self.former_boxes[id as usize] = aabb);
        changes
    }
}
