//! The nodes that can be walked agree with the statistics and with the boxes.

use fastrand::Rng;
use planetree::{NodeRef, Tree3, Vector};

use crate::brute_force::{contents, ids};
use crate::scenes::{built, inserted, scattered};

fn all_nodes<V: Vector>(root: NodeRef<'_, V, u32>) -> Vec<NodeRef<'_, V, u32>> {
    std::iter::once(root).chain(root.children().flat_map(all_nodes)).collect()
}

fn nodes_enclose_their_contents_and_add_up_to_the_stats<V: Vector>() {
    let boxes = scattered::<V>(&mut Rng::with_seed(1), 5000);
    let mut thinned = inserted(&boxes);
    ids(&thinned).into_iter().skip(500).for_each(|id| _ = thinned.remove(id).unwrap());
    for tree in [built(&boxes), inserted(&boxes), thinned] {
        let (root, stats) = (tree.root().unwrap(), tree.stats());
        let nodes = all_nodes(root);
        let (mut entries, mut lanes) = (Vec::new(), 0);
        for node in &nodes {
            let width = node.children().count() + node.entries().count();
            assert!((if node.level() == root.level() { 2 } else { 4 }..=16).contains(&width));
            lanes += width;
            for child in node.children() {
                assert!(child.level() + 1 == node.level() && node.aabb().contains(child.aabb()));
            }
            for (id, aabb, &number) in node.entries() {
                assert!(node.level() == 0 && node.aabb().contains(aabb));
                assert_eq!(aabb, boxes[number as usize]);
                entries.push((id, aabb));
            }
        }
        entries.sort_unstable_by_key(|&(id, _)| id);
        assert_eq!(entries, contents(&tree));

        assert_eq!(
            [stats.len, stats.height, stats.nodes],
            [entries.len(), root.level() + 1, nodes.len()]
        );
        assert_eq!(stats.fill, lanes as f64 / (16 * nodes.len()) as f64);
        let area: f64 = nodes.iter().map(|node| node.aabb().surface_area()).sum();
        // A node's box is shown rounded outward.
        assert!((area / root.aabb().surface_area() / stats.area_cost - 1.0).abs() < 1e-4);
    }
}

in_2d_and_3d!(nodes_enclose_their_contents_and_add_up_to_the_stats);

#[test]
fn a_new_tree_has_no_nodes_and_no_memory() {
    let tree = Tree3::<u32>::new();
    let stats = tree.stats();
    assert!(tree.root().is_none());
    assert_eq!([stats.len, stats.height, stats.nodes, stats.memory_bytes], [0; 4]);
    assert_eq!([stats.fill, stats.area_cost], [0.0; 2]);
}
