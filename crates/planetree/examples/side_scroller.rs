//! Tiles arrive on the right and leave on the left: the order that turns a plain tree into a list.

use std::collections::VecDeque;

use planetree::{Aabb2, Error, Tree2};

fn main() -> Result<(), Error> {
    let (mut tree, mut tiles) = (Tree2::new(), VecDeque::new());
    for column in 1..=100_000_u32 {
        let (x, height) = (f64::from(column), f64::from(1 + column % 3));
        tiles.push_back(tree.insert(Aabb2::new([x, 0.0], [x + 1.0, height])?, column));
        if tiles.len() > 5000
            && let Some(oldest) = tiles.pop_front()
        {
            tree.remove(oldest)?;
        }
        if column % 20_000 == 0 {
            let player = Aabb2::from_center([x - 10.0, 1.5], [0.4, 0.9])?;
            let mut touched: Vec<_> = tree.overlaps(player).map(|(_, &column)| column).collect();
            touched.sort_unstable();
            println!(
                "{} tiles, {} levels; the player is on {touched:?}",
                tree.len(),
                tree.height()
            );
        }
    }
    Ok(())
}
