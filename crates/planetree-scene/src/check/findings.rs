//! What a check finds.

use super::listing::{Finding, Listing};

/// Two objects that penetrate, touch or are close.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Overlap {
    /// The lower position in [`Scene::objects`](crate::Scene::objects).
    pub a: usize,
    /// The higher one.
    pub b: usize,
    /// For boxes, the shortest move after which they only touch. For meshes, how far one cuts
    /// into the other. If they are apart, minus their distance.
    pub depth: f64,
}

/// An object that penetrates, touches or is close to a half-space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reach {
    /// A position in [`Scene::objects`](crate::Scene::objects).
    pub object: usize,
    /// An index into the half-spaces given.
    pub half_space: usize,
    /// How far its deepest point is inside, or minus its distance. Zero if it only touches.
    pub depth: f64,
}

impl Finding for Overlap {
    fn depth(&self) -> f64 {
        self.depth
    }

    fn tie_break(&self) -> (usize, usize) {
        (self.a, self.b)
    }
}

impl Finding for Reach {
    fn depth(&self) -> f64 {
        self.depth
    }

    fn tie_break(&self) -> (usize, usize) {
        (self.object, self.half_space)
    }
}

/// What [`check`](crate::check) found.
#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    /// The least and the greatest corner of the scene, with two or three coordinates each.
    pub bounds: Option<[Vec<f64>; 2]>,
    /// The levels of nodes in the tree of objects.
    pub tree_height: usize,
    /// The tolerance that was used.
    pub tolerance: f64,
    /// Pairs that are deeper than the tolerance.
    pub pairs: Listing<Overlap>,
    /// Pairs whose depth or distance is within the tolerance. Their `depth` is zero.
    pub touching: Listing<Overlap>,
    /// Other pairs that are closer than the clearance.
    pub close: Listing<Overlap>,
    /// Objects that penetrate or touch a half-space.
    pub in_half_space: Listing<Reach>,
    /// How many of `in_half_space`, listed or not, penetrate.
    pub half_space_penetrations: u64,
    /// Other objects that are closer to a half-space than the clearance.
    pub close_to_half_space: Listing<Reach>,
    /// For each object, whether it penetrates anything, listed or not.
    pub is_offender: Vec<bool>,
}

impl Check {
    /// Whether anything does more than touch.
    pub fn penetrates(&self) -> bool {
        self.pairs.total > 0 || self.half_space_penetrations > 0
    }
}
