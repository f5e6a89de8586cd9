//! Collision detection with a self-balancing tree of boxes and true half-spaces, in 2D and 3D.

mod broad_phase;
mod error;
mod geometry;
mod query;
mod shape;
mod sort;
mod threads;
mod tree;

pub use broad_phase::{BroadPhase, BroadPhase2, BroadPhase3, Events, Layers, Motion};
pub use error::Error;
pub use geometry::*;
pub use glam;
pub use query::{Contact, ContactId, Manifold, Posed, Projection, Separation, ShapeHit};
pub use shape::{
    ConvexHull, ConvexHull2, ConvexHull3, CustomConvex, Shape, Shape2, Shape3, ShapeKind,
};
pub use tree::{
    Flow, Hit, MAX_LEN, NodeRef, Overlaps, ProxyId, QueryCost, Region, Stats, Tree, Tree2, Tree3,
    View, box_distance, max_height,
};
