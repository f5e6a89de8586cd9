//! obvhs: `Bvh2` as its physics example uses it, and its two static trees.

use std::time::Duration;

use glam::{UVec2, Vec3A};
use harness::contender::Index;
use harness::geometry::{Bounds, Segment};
use obvhs::aabb::Aabb;
use obvhs::bvh2::Bvh2;
use obvhs::bvh2::builder::build_bvh2;
use obvhs::cwbvh::CwBvh;
use obvhs::cwbvh::builder::build_cwbvh;
use obvhs::ploc::rebuild::compute_rebuild_path_flags;
use obvhs::ploc::{PlocBuilder, PlocSearchDistance, SortPrecision};
use obvhs::ray::{Ray, RayHit};
use obvhs::{Boundable, BvhBuildParams, fast_stack, traverse};

#[derive(Clone, Copy)]
pub struct Native<T>(T);

impl From<Bounds<3>> for Native<Aabb> {
    #[inline]
    fn from(bounds: Bounds<3>) -> Self {
        Self(Aabb::new(bounds.min.into(), bounds.max.into()))
    }
}

impl From<Native<Aabb>> for Bounds<3> {
    #[inline]
    fn from(Native(aabb): Native<Aabb>) -> Self {
        Self { min: aabb.min.into(), max: aabb.max.into() }
    }
}

impl Boundable for Native<Aabb> {
    #[inline]
    fn aabb(&self) -> Aabb {
        self.0
    }
}

impl From<Segment<3>> for Native<Ray> {
    fn from(ray: Segment<3>) -> Self {
        Self(Ray::new(ray.origin.into(), ray.direction.into(), 0.0, ray.length))
    }
}

#[inline]
fn entry(aabb: &Aabb, ray: &Ray) -> f32 {
    aabb.intersect_ray(ray).max(0.0)
}

#[inline]
fn distance(hit: RayHit) -> f32 {
    if hit.primitive_id == RayHit::none().primitive_id { f32::INFINITY } else { hit.t }
}

/// A query for each box, in the tree's order, which is kinder to caches than that of the ids.
fn pairs_in_order<I: Index<3>>(
    index: &mut I,
    leaves: impl Fn(&I, usize) -> Option<(u32, I::Aabb)>,
    count: usize,
    mut visit: impl FnMut(u32, u32),
) {
    for position in 0..count {
        if let Some((a, aabb)) = leaves(index, position) {
            index.overlaps(&aabb, |b| {
                if a < b {
                    visit(a, b);
                }
            });
        }
    }
}

/// One box in each leaf, built by the fastest preset.
pub struct Dynamic {
    bvh: Bvh2,
    builder: PlocBuilder,
    /// Whether moves wait for a partial rebuild in upkeep. If not, each is a reinsertion.
    defers: bool,
    moved_leaves: Vec<u32>,
    flags: Vec<bool>,
}

impl Dynamic {
    pub fn new() -> Self {
        let (bvh, builder) = (Bvh2::default(), PlocBuilder::new());
        Self { bvh, builder, defers: false, moved_leaves: Vec::new(), flags: Vec::new() }
    }

    pub fn partly_rebuilding() -> Self {
        Self { defers: true, ..Self::new() }
    }
}

impl Index<3> for Dynamic {
    type Aabb = Native<Aabb>;
    type Ray = Native<Ray>;
    type Point = [f32; 3];

    fn build(&mut self, boxes: &[Self::Aabb]) {
        let (search, ids) = (PlocSearchDistance::Minimum, (0..boxes.len() as u32).collect());
        self.builder.build_with_bvh(&mut self.bvh, search, boxes, ids, SortPrecision::U64, 0);
    }

    #[inline]
    fn insert(&mut self, id: u32, aabb: Self::Aabb) {
        self.bvh.insert_primitive(aabb.0, id);
    }

    #[inline]
    fn remove(&mut self, id: u32) {
        self.bvh.remove_primitive(id);
    }

    #[inline(always)]
    fn update(&mut self, id: u32, aabb: Self::Aabb) {
        if self.defers {
            self.bvh.init_primitives_to_nodes_if_uninit();
            let leaf = self.bvh.primitives_to_nodes[id as usize];
            self.bvh.nodes[leaf as usize].set_aabb(aabb.0);
            self.moved_leaves.push(leaf);
        } else {
            self.bvh.move_primitive(aabb.0, id);
        }
    }

    fn upkeep(&mut self) {
        if !self.moved_leaves.is_empty() {
            self.bvh.init_parents_if_uninit();
            compute_rebuild_path_flags(&self.bvh, self.moved_leaves.drain(..), &mut self.flags);
            let (search, flagged) = (PlocSearchDistance::Minimum, |node: usize| self.flags[node]);
            self.builder.partial_rebuild(&mut self.bvh, flagged, search, SortPrecision::U64, 0);
        }
    }

    #[inline]
    fn overlaps(&mut self, area: &Self::Aabb, mut visit: impl FnMut(u32)) {
        self.bvh.aabb_traverse(area.0, |bvh, leaf| {
            visit(bvh.primitive_indices[bvh.nodes[leaf as usize].first_index as usize]);
            true
        });
    }

    #[inline]
    fn cast(&mut self, ray: &Self::Ray, _: &[Self::Aabb]) -> f32 {
        let mut hit = RayHit::none();
        fast_stack!(u32, (96, 192), self.bvh.max_depth, stack, {
            // This form hands over the leaf, whose box is the one to hit.
            self.bvh.ray_traverse_dynamic(&mut stack, ray.0, &mut hit, |leaf, ray, hit| {
                ray.tmax = entry(leaf.aabb(), ray);
                (hit.primitive_id, hit.t) = (leaf.first_index, ray.tmax);
                ray.tmax > 0.0
            });
        });
        distance(hit)
    }

    fn pairs(&mut self, _: &[Self::Aabb], visit: impl FnMut(u32, u32)) {
        let leaf = |Self { bvh, .. }: &Self, position: usize| {
            let node = &bvh.nodes[position];
            let id = || bvh.primitive_indices[node.first_index as usize];
            node.is_leaf().then(|| (id(), Native(*node.aabb())))
        };
        pairs_in_order(self, leaf, self.bvh.nodes.len(), visit);
    }
}

enum Layout {
    Binary(Bvh2),
    Wide(CwBvh),
}

/// Built once by the medium preset, with the boxes copied into the tree's order as advised.
pub struct Static {
    layout: Layout,
    leaves: Vec<(u32, Aabb)>,
}

impl Static {
    pub fn binary() -> Self {
        Self { layout: Layout::Binary(Bvh2::default()), leaves: Vec::new() }
    }

    pub fn wide() -> Self {
        Self { layout: Layout::Wide(CwBvh::default()), leaves: Vec::new() }
    }
}

impl Index<3> for Static {
    type Aabb = Native<Aabb>;
    type Ray = Native<Ray>;
    type Point = [f32; 3];

    fn build(&mut self, boxes: &[Self::Aabb]) {
        let (preset, time) = (BvhBuildParams::medium_build(), &mut Duration::default());
        let order = match &mut self.layout {
            Layout::Binary(bvh) => {
                *bvh = build_bvh2(boxes, preset, time);
                &bvh.primitive_indices
            }
            Layout::Wide(bvh) => {
                *bvh = build_cwbvh(boxes, preset, time);
                &bvh.primitive_indices
            }
        };
        self.leaves = order.iter().map(|&id| (id, boxes[id as usize].0)).collect();
    }

    #[inline]
    fn overlaps(&mut self, Native(area): &Self::Aabb, mut visit: impl FnMut(u32)) {
        let mut test = |position: u32| {
            let (id, aabb) = &self.leaves[position as usize];
            if aabb.intersect_aabb(area) {
                visit(*id);
            }
        };
        match &self.layout {
            Layout::Binary(bvh) => bvh.aabb_traverse(*area, |bvh, leaf| {
                let leaf = &bvh.nodes[leaf as usize];
                (leaf.first_index..leaf.first_index + leaf.prim_count).for_each(&mut test);
                true
            }),
            Layout::Wide(bvh) => {
                let mut state = bvh.new_traversal(Vec3A::ZERO);
                let mut node;
                traverse!(bvh, node, state, node.intersect_aabb(area, state.oct_inv4), {
                    test(state.primitive_id);
                });
            }
        }
    }

    #[inline]
    fn cast(&mut self, ray: &Self::Ray, _: &[Self::Aabb]) -> f32 {
        let mut hit = RayHit::none();
        let test = |ray: &Ray, position: usize| entry(&self.leaves[position].1, ray);
        match &self.layout {
            Layout::Binary(bvh) => bvh.ray_traverse(ray.0, &mut hit, test),
            Layout::Wide(bvh) => bvh.ray_traverse(ray.0, &mut hit, test),
        };
        distance(hit)
    }

    fn pairs(&mut self, _: &[Self::Aabb], visit: impl FnMut(u32, u32)) {
        let leaf = |this: &Self, position: usize| {
            let (id, aabb) = this.leaves[position];
            Some((id, Native(aabb)))
        };
        pairs_in_order(self, leaf, self.leaves.len(), visit);
    }
}
