//! Results, for people and for programs.

pub mod json;
pub mod summary;
mod words;

use planetree_scene::{Bodies, Check, Kind, Listing, Reach, Repair};

/// The positions of the objects of one kind.
fn of_kind(bodies: &Bodies, kind: Kind, limit: usize) -> Listing<usize> {
    let all = (0..bodies.scene().objects().len()).filter(|&at| bodies.kind(at) == kind);
    Listing { listed: all.clone().take(limit).collect(), total: all.count() as u64 }
}

/// Each object that moved, with its offset in two or three coordinates. The longest are first.
fn moves(repair: &Repair, limit: usize) -> Listing<(usize, Vec<f64>)> {
    let length = |at: usize| repair.offsets[at].length();
    let mut moved: Vec<_> = (0..repair.offsets.len()).filter(|&at| length(at) > 0.0).collect();
    moved.sort_by(|&a, &b| length(b).total_cmp(&length(a)));
    let dimensions = repair.after.boxes().dimensions();
    let with_offset = |&at: &usize| (at, repair.offsets[at].to_array()[..dimensions].to_vec());
    Listing {
        listed: moved.iter().take(limit).map(with_offset).collect(),
        total: moved.len() as u64,
    }
}

/// What is stuck in a half-space, without what only touches one.
fn sunken(found: &Check) -> Listing<Reach> {
    let listed = found.in_half_space.listed.iter().filter(|it| it.depth > 0.0);
    Listing { listed: listed.copied().collect(), total: found.half_space_penetrations }
}
