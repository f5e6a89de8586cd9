//! parry's `Bvh`. Its 2D and 3D crates have one API, so a macro serves both.

/// How a box is moved.
#[derive(Clone, Copy, PartialEq)]
pub enum Moves {
    /// Out of the tree and in again, as rapier does when few boxes move.
    Reinsert,
    /// In place, growing its ancestors. Upkeep refits and optimises only after many such edits.
    Grow,
    /// In place, leaving the tree wrong until upkeep refits and optimises.
    Refit,
}

macro_rules! parry {
    ($module:ident, $parry:ident, $dim:literal) => {
        pub mod $module {
            use std::cell::RefCell;

            use harness::contender::Index;
            use harness::geometry::{Bounds, Segment};
            use $parry::bounding_volume::Aabb;
            use $parry::partitioning::{Bvh, BvhBuildStrategy, BvhNode, BvhWorkspace};
            use $parry::query::Ray;

            use super::Moves;
            use crate::shortlist::Shortlist;

            /// The two have the same layout, so this costs nothing.
            #[inline]
            pub fn native(bounds: &Bounds<$dim>) -> Aabb {
                Aabb::new(bounds.min.into(), bounds.max.into())
            }

            #[inline]
            fn bounds_of(node: &BvhNode) -> Bounds<$dim> {
                Bounds { min: node.mins().into(), max: node.maxs().into() }
            }

            pub struct Parry {
                bvh: Bvh,
                workspace: BvhWorkspace,
                strategy: BvhBuildStrategy,
                moves: Moves,
                edits_since_upkeep: u32,
            }

            impl Parry {
                pub fn new(moves: Moves) -> Self {
                    let strategy = BvhBuildStrategy::Binned;
                    let (bvh, workspace) = (Bvh::new(), BvhWorkspace::default());
                    Self { bvh, workspace, strategy, moves, edits_since_upkeep: 0 }
                }

                pub fn ploc() -> Self {
                    Self { strategy: BvhBuildStrategy::Ploc, ..Self::new(Moves::Reinsert) }
                }
            }

            impl Index<$dim> for Parry {
                type Aabb = Bounds<$dim>;
                type Ray = Segment<$dim>;
                type Point = [f32; $dim];

                fn build(&mut self, boxes: &[Self::Aabb]) {
                    self.bvh = Bvh::from_iter(self.strategy, boxes.iter().map(native).enumerate());
                }

                #[inline]
                fn insert(&mut self, id: u32, aabb: Self::Aabb) {
                    self.bvh.insert(native(&aabb), id);
                    self.edits_since_upkeep = self.edits_since_upkeep.saturating_add(1);
                }

                #[inline]
                fn remove(&mut self, id: u32) {
                    self.bvh.remove(id);
                }

                #[inline(always)]
                fn update(&mut self, id: u32, aabb: Self::Aabb) {
                    if self.moves == Moves::Reinsert {
                        self.remove(id);
                    }
                    match self.moves {
                        Moves::Refit => {
                            _ = self.bvh.insert_or_update_partially(native(&aabb), id, 0.0)
                        }
                        _ => self.insert(id, aabb),
                    }
                }

                fn upkeep(&mut self) {
                    let is_due = match self.moves {
                        Moves::Reinsert => false,
                        Moves::Grow => self.edits_since_upkeep >= self.bvh.leaf_count() / 2,
                        Moves::Refit => true,
                    };
                    if is_due {
                        self.edits_since_upkeep = 0;
                        // rapier's order: the refit also lays the optimised nodes out afresh.
                        self.bvh.optimize_incremental(&mut self.workspace);
                        self.bvh.refit(&mut self.workspace);
                    }
                }

                #[inline]
                fn overlaps(&mut self, area: &Self::Aabb, visit: impl FnMut(u32)) {
                    self.bvh.intersect_aabb(&native(area)).for_each(visit);
                }

                #[inline]
                fn cast(&mut self, ray: &Self::Ray, boxes: &[Self::Aabb]) -> f32 {
                    let leaf = |id: u32, _| Some(ray.entry(&boxes[id as usize]));
                    let hit = if $dim == 3 {
                        let native = Ray::new(ray.origin.into(), ray.direction.into());
                        self.bvh.cast_ray(&native, ray.length, leaf)
                    } else {
                        // In 2D `cast_ray` divides at every node, which is slower than this.
                        self.bvh.find_best(ray.length, |node, _| ray.entry(&bounds_of(node)), leaf)
                    };
                    hit.map_or(f32::INFINITY, |(_, distance)| distance)
                }

                fn pairs(&mut self, _: &[Self::Aabb], mut visit: impl FnMut(u32, u32)) {
                    self.bvh.traverse_bvtt_single_tree::<false>(&mut self.workspace, &mut visit);
                }

                #[inline]
                fn nearest<const K: usize>(
                    &mut self,
                    point: &Self::Point,
                    boxes: &[Self::Aabb],
                ) -> f32 {
                    let list = RefCell::new(Shortlist::<K>::new());
                    self.bvh.find_best(
                        f32::MAX,
                        |node, _| bounds_of(node).distance_squared(point),
                        |id, _| {
                            Some(
                                list.borrow_mut()
                                    .offer(boxes[id as usize].distance_squared(point), id),
                            )
                        },
                    );
                    list.into_inner().reach()
                }
            }
        }
    };
}

parry!(plane, parry2d, 2);
parry!(space, parry3d, 3);
