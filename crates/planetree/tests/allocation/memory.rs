//! Bytes a box, with a `u32` payload.

use allocation_counter::measure;
use fastrand::Rng;
use planetree::glam::DVec3;
use planetree::{Aabb3, Tree3};

use crate::scenes::{built, cube, in_row, inserted, scattered};

const SMALLEST: usize = 1000;
const LARGEST: usize = 100_000;

fn scenes(count: usize) -> [(&'static str, Vec<Aabb3>); 3] {
    let shifted = |number| in_row::<DVec3>(number as f64 + 0.1);
    [
        ("scattered", scattered(&mut Rng::with_seed(1), count)),
        ("row", (0..count).map(shifted).collect()),
        ("identical", vec![cube(DVec3::ZERO, 0.1); count]),
    ]
}

fn in_f32(aabb: Aabb3) -> Aabb3 {
    Aabb3::new(aabb.min().as_vec3(), aabb.max().as_vec3()).unwrap()
}

/// Runs `check` on each scene, in both precisions, with the bytes that a box may take.
fn for_each_scene(count: usize, check: impl Fn(&str, &[Aabb3], usize)) {
    for (name, boxes) in scenes(count) {
        check(name, &Vec::from_iter(boxes.iter().copied().map(in_f32)), 80);
        check(name, &boxes, 128);
    }
}

/// What dropping the tree gives back to the allocator, which must be what its stats say.
fn bytes_held(tree: Tree3<u32>) -> usize {
    let claimed = tree.stats().memory_bytes;
    assert_eq!(measure(|| drop(tree)).bytes_current, -(claimed as i64));
    claimed
}

#[test]
fn a_bulk_build_keeps_to_its_budget() {
    let sizes = std::iter::successors(Some(SMALLEST), |size| Some(size + size / 5));
    for count in sizes.take_while(|&count| count <= LARGEST) {
        for_each_scene(count, |name, boxes, budget| {
            let bytes = bytes_held(built(boxes));
            assert!(bytes <= budget * count, "{count} {name} boxes take {bytes} bytes");
        });
    }
}

#[test]
fn a_growing_tree_keeps_to_its_budget() {
    for_each_scene(LARGEST, |name, boxes, budget| {
        let mut tree = inserted(&boxes[..SMALLEST]);
        for &aabb in &boxes[SMALLEST..] {
            // Memory a box peaks just after the tree has allocated.
            if measure(|| _ = tree.insert(aabb, 0)).count_total > 0 {
                let (bytes, count) = (tree.stats().memory_bytes, tree.len());
                assert!(bytes <= budget * count, "{count} {name} boxes take {bytes} bytes");
            }
        }
        assert!(bytes_held(tree) <= budget * LARGEST);
    });
}
