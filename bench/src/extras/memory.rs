//! What a tree with a `u32` payload holds of the heap, as the allocator counts it.

use std::hint::black_box;

use harness::heap::bytes_in_use;
use harness::motion::Animation;
use harness::scene::Scene;
use planetree::{Tree, Vector};

use super::{BOXES, Rows};
use crate::ours::aabb;

pub fn bytes<V: Vector, const D: usize>() -> Rows {
    let world = Scene::Scattered.world::<D>(BOXES, 0);
    // Edits use scratch space that belongs to the thread. It is grown here, before counting.
    let mut warm_up = Tree::<V, ()>::new();
    world.boxes.iter().for_each(|&bounds| _ = warm_up.insert(aabb(bounds), ()));
    // No `f32` is a third away from another.
    let row = |(name, shift, target): (&str, f64, usize)| {
        let place = |bounds| aabb::<V, D>(bounds).translated(V::splat(shift));
        let boxes = world.boxes.iter().map(|&it| place(it)).collect::<Result<Vec<_>, _>>()?;
        let mut animation = Animation::new(&world, BOXES, 2.0, 1).shuffled();
        let mut proxies = Vec::with_capacity(BOXES);
        let before = bytes_in_use();
        let each = || (bytes_in_use() - before) as f64 / BOXES as f64;

        let tree: Tree<V, u32> = black_box(boxes.iter().copied().zip(0..).collect());
        let built = each();
        drop(tree);
        let mut tree = Tree::<V, u32>::new();
        proxies.extend(boxes.iter().zip(0..).map(|(&aabb, id)| tree.insert(aabb, id)));
        let inserted = each();
        for (id, bounds) in (0..5).flat_map(|_| animation.next_frame()) {
            tree.update(proxies[id as usize], place(bounds)?)?;
        }
        let figures = [built, inserted, each()].map(|bytes| bytes.ceil().to_string());
        Ok([&[format!("{D}d, {name}")], &figures[..], &[target.to_string()]].concat())
    };
    [("exact in f32", 0.0, 80), ("any f64", 1.0 / 3.0, 128)].into_iter().map(row).collect()
}
