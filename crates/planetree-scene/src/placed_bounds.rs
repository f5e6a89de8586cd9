//! The tight world box of a mesh under many transforms, without reading all of it each time.
//!
//! Rounding never reverses an order, so the image of a box's corner bounds the images of the points
//! in the box exactly as computed. Every shortcut here therefore equals a plain scan to the bit.

use planetree::glam::{DAffine3, DVec3};
use planetree::{Aabb3, Error, NodeRef, Tree3};

/// Clustering the vertices costs about as much as this many scans.
const SCANS_BEFORE_CLUSTERING: u32 = 100;
/// With fewer vertices a scan is as fast as a search.
const LEAST_VERTICES_TO_CLUSTER: usize = 2500;
/// Coordinates times matrix entries up to this size cannot overflow, and so cannot give NaN.
const SAFE_ENTRY: f64 = 1e100;

pub(crate) struct PlacedBounds<'a> {
    vertices: &'a [DVec3],
    local: Aabb3,
    scans: u32,
    clusters: Option<Cluster>,
}

impl<'a> PlacedBounds<'a> {
    /// `None` if there are no vertices. They must be valid coordinates.
    pub fn new(vertices: &'a [DVec3]) -> Option<Self> {
        let local = Aabb3::from_points(vertices.iter().copied()).ok()??;
        Some(Self { vertices, local, scans: 0, clusters: None })
    }

    pub fn under(&mut self, transform: &DAffine3) -> Result<Aabb3, Error> {
        let is_unsafe = |entry: &f64| entry.is_nan() || entry.abs() > SAFE_ENTRY;
        if let Some(value) = transform.to_cols_array().into_iter().find(is_unsafe) {
            return Err(Error::OutOfRange { what: "an entry of its world transform", value });
        }
        let rows = [0, 1, 2].map(|axis| transform.matrix3.row(axis));
        // A world coordinate that depends on one local one has its extremes on the local box.
        let aligned = |row: DVec3| row.cmpne(DVec3::ZERO).bitmask().count_ones() <= 1;
        if self.clusters.is_none() && !rows.into_iter().all(aligned) {
            return self.scan(transform);
        }
        let reach = |direction: DVec3| match &self.clusters {
            Some(clusters) if !aligned(direction) => clusters.reach(direction, f64::NEG_INFINITY),
            _ => direction.dot(self.local.support(direction)),
        };
        let (min, max) = (rows.map(|row| -reach(-row)), rows.map(reach));
        Aabb3::new(
            DVec3::from(min) + transform.translation,
            DVec3::from(max) + transform.translation,
        )
    }

    fn scan(&mut self, transform: &DAffine3) -> Result<Aabb3, Error> {
        self.scans += 1;
        if self.scans == SCANS_BEFORE_CLUSTERING && self.vertices.len() >= LEAST_VERTICES_TO_CLUSTER
        {
            let points = self.vertices.iter().map(|&vertex| Ok((Aabb3::from_point(vertex)?, ())));
            self.clusters = points.collect::<Result<Tree3<()>, Error>>()?.root().map(Cluster::new);
        }
        let points = self.vertices.iter().map(|&vertex| transform.transform_point3(vertex));
        let empty = (DVec3::INFINITY, DVec3::NEG_INFINITY);
        let (min, max) = points.fold(empty, |(min, max), point| (min.min(point), max.max(point)));
        Aabb3::new(min, max)
    }
}

/// Vertices grouped as in a [`Tree3`]. The boxes here are tight, so that ties are not searched,
/// and the points of a group lie together in memory.
struct Cluster {
    aabb: Aabb3,
    parts: Vec<Cluster>,
    points: Vec<DVec3>,
}

impl Cluster {
    fn new(node: NodeRef<DVec3, ()>) -> Self {
        let parts: Vec<_> = node.children().map(Self::new).collect();
        let entries = || node.entries().map(|(_, point, _)| point);
        let tight = parts.iter().map(|part| part.aabb).chain(entries()).reduce(Aabb3::union);
        Self {
            aabb: tight.unwrap_or(node.aabb()),
            parts,
            points: entries().map(Aabb3::min).collect(),
        }
    }

    /// The greatest `direction · point` in the cluster, or `best` if that is greater.
    fn reach<'a>(&'a self, direction: DVec3, best: f64) -> f64 {
        let heights = self.points.iter().map(|&point| direction.dot(point));
        let best = heights.fold(best, |best, height| if height > best { height } else { best });
        let bounded = |part: &'a Self| (direction.dot(part.aabb.support(direction)), part);
        let mut hopeful: Vec<_> = self.parts.iter().map(bounded).filter(|p| p.0 > best).collect();
        hopeful.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        hopeful.into_iter().fold(best, |best, (bound, part)| {
            if bound > best { part.reach(direction, best) } else { best }
        })
    }
}
