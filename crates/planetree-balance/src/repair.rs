//! How many reinsertions turn the Bullet-style tree of a row from a list back into a tree.

use planetree::Vector;
use planetree_classic::{Pick, Settings, Tree, Upkeep};
use serde::Serialize;

use crate::Error;
use crate::contender::pick_name;
use crate::scene::row;

/// The mending of one row, which was inserted with no step between the boxes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Repair {
    /// The boxes in the row.
    pub boxes: usize,
    /// How leaves were picked: `counter`, as in Bullet, or `random`.
    pub pick: &'static str,
    /// The row's height with the same insertion and AVL upkeep.
    pub avl_height: usize,
    /// The reinsertions after which the height was first at most twice that; `None` if not reached.
    pub reinsertions: Option<u64>,
    /// The most reinsertions that were allowed.
    pub cap: u64,
    /// The height at the end.
    pub height: usize,
}

impl Repair {
    pub(crate) fn measure<V: Vector>(boxes: usize, pick: Pick, cap: u64) -> Result<Self, Error> {
        let with = |upkeep| row_tree::<V>(Settings { upkeep, ..Settings::BULLET }, boxes);
        let avl_height = with(Upkeep::Avl)?.height();
        let mut tree = with(Upkeep::Reinsert { per_step: 1, pick })?;
        let is_mended = |tree: &Tree<V, ()>| tree.height() <= 2 * avl_height;
        let mut done = 0;
        while !is_mended(&tree) && done < cap {
            tree.step();
            done += 1;
        }
        let (reinsertions, height) = (is_mended(&tree).then_some(done), tree.height());
        Ok(Self { boxes, pick: pick_name(pick), avl_height, reinsertions, cap, height })
    }
}

fn row_tree<V: Vector>(settings: Settings, boxes: usize) -> Result<Tree<V, ()>, Error> {
    let mut tree = Tree::new(settings)?;
    for aabb in row(boxes)? {
        tree.insert(aabb, ());
    }
    Ok(tree)
}
