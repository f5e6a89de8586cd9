//! The Bullet-style preset of `planetree-classic` against Bullet's own `btDbvt`.
//!
//! Coordinates are whole numbers, so Bullet's `f32` sums are exact and it meets the same ties.

use fastrand::Rng;
use harness::contender::Index;
use harness::geometry::Bounds;
use peers::Dbvt;
use planetree::Aabb3;
use planetree_classic::{LeafId, Settings, Tree3};

/// The two trees, given the same edits.
struct Twins {
    real: Dbvt,
    styled: Tree3<u32>,
    /// By the id that Bullet knows.
    ids: Vec<LeafId>,
}

impl Twins {
    fn of(boxes: impl IntoIterator<Item = Bounds<3>>) -> Self {
        // In Bullet it is the broad phase that fattens boxes, not the tree.
        let styled = Tree3::new(Settings { margin: 0.0, ..Settings::BULLET }).unwrap();
        let mut twins = Self { real: Dbvt::new(), styled, ids: Vec::new() };
        for (id, bounds) in (0..).zip(boxes) {
            twins.insert(id, bounds);
        }
        twins
    }

    fn insert(&mut self, id: u32, bounds: Bounds<3>) {
        self.real.insert(id, bounds.into());
        peers::set_or_push(&mut self.ids, id, self.styled.insert(widened(bounds), id));
    }

    fn remove(&mut self, id: u32) {
        self.real.remove(id);
        self.styled.remove(self.ids[id as usize]).unwrap();
    }

    fn update(&mut self, id: u32, bounds: Bounds<3>) {
        if self.styled.update(self.ids[id as usize], widened(bounds)).unwrap() {
            self.real.update(id, bounds.into());
        }
    }

    fn step(&mut self) {
        self.real.upkeep();
        self.styled.step();
    }

    /// Returns the height, having checked that both have it and hold their leaves in one order.
    fn common_height(&mut self) -> usize {
        let everything = Bounds { min: [-1e6; 3], max: [1e6; 3] };
        let (mut real, mut styled) = (Vec::new(), Vec::new());
        self.real.overlaps(&everything.into(), |id| real.push(id));
        self.styled.for_each_overlap(widened(everything), |_, &id| styled.push(id));
        assert_eq!((self.styled.height(), styled), (self.real.height(), real));
        self.real.height()
    }
}

fn widened(bounds: Bounds<3>) -> Aabb3 {
    Aabb3::new(bounds.min.map(f64::from), bounds.max.map(f64::from)).unwrap()
}

fn tile(index: usize) -> Bounds<3> {
    let x = 2.0 * index as f32;
    Bounds { min: [x, 0.0, 0.0], max: [x + 1.0, 1.0, 1.0] }
}

#[test]
fn a_row_of_n_boxes_or_n_identical_boxes_has_height_n() {
    for count in [0, 1, 2, 100, 1_000] {
        assert_eq!(Twins::of((0..count).map(tile)).common_height(), count);
        assert_eq!(Twins::of(vec![tile(0); count]).common_height(), count);
    }
}

#[test]
fn reinsertion_mends_a_row_in_the_same_number_of_steps() {
    // The figures in docs/balance.md: boxes, AVL height, reinsertions.
    for (count, avl_height, needed) in [(100, 8, 288), (1_000, 11, 6_016), (10_000, 15, 89_600)] {
        let mut twins = Twins::of((0..count).map(tile));
        for step in 0..needed {
            if step % (count / 100) == 0 || step == needed - 1 {
                assert!(twins.common_height() > 2 * avl_height);
            }
            twins.step();
        }
        assert!(twins.common_height() <= 2 * avl_height);
    }
}

#[test]
fn a_side_scroller_grows_the_same_tree() {
    const ALIVE: usize = 200;
    let mut twins = Twins::of((0..ALIVE).map(tile));
    for index in ALIVE..10 * ALIVE {
        let id = (index % ALIVE) as u32;
        twins.remove(id);
        twins.insert(id, tile(index));
        twins.step();
        twins.common_height();
    }
}

#[test]
fn random_edits_grow_the_same_tree() {
    const ALIVE: u32 = 300;
    let random_box = |rng: &mut Rng| {
        let min = [(); 3].map(|()| f32::from(rng.i8(-30..30)));
        Bounds { min, max: min.map(|low| low + f32::from(rng.u8(..6))) }
    };
    let rng = &mut Rng::with_seed(1);
    let mut twins = Twins::of((0..ALIVE).map(|_| random_box(rng)));
    for _ in 0..10_000 {
        let (id, bounds) = (rng.u32(..ALIVE), random_box(rng));
        match rng.u8(..3) {
            0 => twins.update(id, bounds),
            1 => {
                twins.remove(id);
                twins.insert(id, bounds);
            }
            _ => twins.step(),
        }
        twins.common_height();
    }
}
