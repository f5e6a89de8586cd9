//! Other libraries behind the harness's traits. Not rebuilt when planetree changes.

mod box_tree;
mod bullet;
mod fat;
mod limits;
mod lineup;
mod obvhs;
mod parry;
mod rapier;
mod rstar;
mod shortlist;
mod trackers;

pub use bullet::Dbvt;
pub use lineup::{in_2d, in_3d};

/// Stores what belongs to `id`, which is either in the list or the next one.
#[inline]
pub fn set_or_push<T>(by_id: &mut Vec<T>, id: u32, value: T) {
    match by_id.get_mut(id as usize) {
        Some(slot) => *slot = value,
        None => by_id.push(value),
    }
}
