//! Which objects' boxes overlap each other, or reach into a half-space.

mod listing;
mod region;

use std::ops::ControlFlow;

use planetree::glam::DVec2;
use planetree::{Aabb, Tree, Vector};

pub use self::listing::Listing;
use self::listing::{Collector, Finding};
pub use self::region::Region;
use crate::limits::MAX_PAIRS;
use crate::{Boxes, Scene};

/// Why a check could not be made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CheckError {
    /// A coefficient of a half-space does not parse.
    #[error("{0} is not a number")]
    NotANumber(String),
    /// A half-space has neither three nor four coefficients.
    #[error("a half-space takes four numbers A,B,C,D, or in 2D three A,B,D, but this has {0}")]
    CoefficientCount(usize),
    /// A half-space is 2D and the scene 3D, or the other way round.
    #[error("the scene is {scene}D, so a half-space takes {} numbers, not {given}", scene + 1)]
    WrongDimensions {
        /// 2 or 3.
        scene: usize,
        /// The number of coefficients.
        given: usize,
    },
    /// More than [`MAX_PAIRS`] pairs overlap.
    #[error("the scene passes the limit of {MAX_PAIRS} overlapping pairs")]
    TooManyPairs,
    /// The coefficients do not make a half-space.
    #[error(transparent)]
    Geometry(#[from] planetree::Error),
}

/// Two objects whose boxes share a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Overlap {
    /// The lower index into [`Scene::objects`].
    pub a: usize,
    /// The higher one.
    pub b: usize,
    /// The shortest move after which they only touch: see [`Aabb::depth`].
    pub depth: f64,
}

/// An object whose box reaches a half-space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reach {
    /// An index into [`Scene::objects`].
    pub object: usize,
    /// An index into the half-spaces given.
    pub half_space: usize,
    /// How far its deepest corner is inside; zero if it only touches.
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

/// What [`check_boxes`] found.
#[derive(Clone, Debug, PartialEq)]
pub struct BoxCheck {
    /// The least and the greatest corner of the scene, with two or three coordinates each.
    pub bounds: Option<[Vec<f64>; 2]>,
    /// The levels of nodes in the tree that was built.
    pub tree_height: usize,
    /// Pairs with a depth above zero.
    pub pairs: Listing<Overlap>,
    /// Pairs with a depth of zero.
    pub touching: Listing<Overlap>,
    /// Objects that penetrate or touch a half-space.
    pub in_half_space: Listing<Reach>,
    /// How many of `in_half_space`, listed or not, have a depth above zero.
    pub half_space_penetrations: u64,
}

impl BoxCheck {
    /// Whether anything does more than touch.
    pub fn penetrates(&self) -> bool {
        self.pairs.total > 0 || self.half_space_penetrations > 0
    }
}

/// Tests the objects' boxes against each other and the half-spaces.
///
/// Everything is counted, but each list keeps at most `limit` entries.
pub fn check_boxes(
    scene: &Scene,
    regions: &[Region],
    limit: usize,
) -> Result<BoxCheck, CheckError> {
    let flat_regions = regions.first().is_some_and(|region| region.coefficients().len() == 3);
    match scene.boxes() {
        Boxes::D2(boxes) => check(boxes, regions, limit),
        // With no objects there is nothing to say that the scene is not 2D.
        Boxes::D3(boxes) if boxes.is_empty() && flat_regions => check::<DVec2>(&[], regions, limit),
        Boxes::D3(boxes) => check(boxes, regions, limit),
    }
}

fn check<V: Vector>(
    boxes: &[Aabb<V>],
    regions: &[Region],
    limit: usize,
) -> Result<BoxCheck, CheckError> {
    let half_spaces = regions.iter().map(Region::in_space).collect::<Result<Vec<_>, _>>()?;
    // A new tree numbers its ids in order, so an id's index is the object's.
    let tree: Tree<V, ()> = boxes.iter().map(|&aabb| (aabb, ())).collect();
    let bounds = boxes.iter().copied().reduce(Aabb::union);

    let (mut in_half_space, mut half_space_penetrations) = (Collector::new(limit), 0);
    for (index, half_space) in half_spaces.iter().enumerate() {
        let Some(bounds) = bounds else { break };
        tree.for_each_overlap(half_space.enclosing(bounds)?, |id, _| {
            let depth = half_space.depth(boxes[id.index()]);
            if depth >= 0.0 {
                in_half_space.push(Reach { object: id.index(), half_space: index, depth });
                half_space_penetrations += u64::from(depth > 0.0);
            }
        });
    }
    let [pairs, touching] = find_pairs(&tree, boxes, limit)?;
    let coordinates = |corner: V| (0..V::DIM).map(|axis| corner[axis]).collect();
    Ok(BoxCheck {
        bounds: bounds.map(|bounds| [bounds.min(), bounds.max()].map(coordinates)),
        tree_height: tree.height(),
        pairs,
        touching,
        in_half_space: in_half_space.finish(),
        half_space_penetrations,
    })
}

/// The pairs that penetrate, and those that touch.
fn find_pairs<V: Vector>(
    tree: &Tree<V, ()>,
    boxes: &[Aabb<V>],
    limit: usize,
) -> Result<[Listing<Overlap>; 2], CheckError> {
    // Boxes that share a point all overlap, so a few probes refuse the worst scenes at once.
    for aabb in boxes.iter().step_by(boxes.len() / 16 + 1) {
        let crowd = tree.overlaps(Aabb::from_point(aabb.center())?).count() as u64;
        if crowd * crowd.saturating_sub(1) / 2 > MAX_PAIRS {
            return Err(CheckError::TooManyPairs);
        }
    }
    let (mut pairs, mut touching, mut count) = (Collector::new(limit), Collector::new(limit), 0);
    let walk = tree.for_each_pair(|a, b| {
        let (a, b) = (a.index().min(b.index()), a.index().max(b.index()));
        let depth = boxes[a].depth(boxes[b]);
        if depth > 0.0 {
            pairs.push(Overlap { a, b, depth });
        } else {
            touching.push(Overlap { a, b, depth: 0.0 });
        }
        count += 1;
        if count > MAX_PAIRS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    if walk.is_break() {
        return Err(CheckError::TooManyPairs);
    }
    Ok([pairs.finish(), touching.finish()])
}
