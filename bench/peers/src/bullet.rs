//! Bullet's `btDbvt`, through `bullet.cpp`.

use std::ffi::{c_int, c_void};

use harness::contender::Index;
use harness::geometry::{Bounds, Segment};

/// The layout of `btDbvtVolume`.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct Volume([[f32; 4]; 2]);

impl From<Bounds<3>> for Volume {
    #[inline]
    fn from(bounds: Bounds<3>) -> Self {
        Self([bounds.min, bounds.max].map(|[x, y, z]| [x, y, z, 0.0]))
    }
}

#[repr(C)]
struct Found {
    ids: *const u32,
    count: usize,
}

/// A tree that `dbvt_new` made, so the functions that take one are safe to call.
#[repr(transparent)]
#[derive(Clone, Copy)]
struct Handle(*mut c_void);

unsafe extern "C" {
    safe fn dbvt_new() -> Handle;
    fn dbvt_delete(tree: Handle);
    safe fn dbvt_insert(tree: Handle, id: u32, volume: &Volume);
    fn dbvt_build(tree: Handle, volumes: *const Volume, count: u32);
    fn dbvt_remove(tree: Handle, id: u32);
    fn dbvt_update(tree: Handle, id: u32, volume: &Volume);
    safe fn dbvt_optimize(tree: Handle);
    safe fn dbvt_overlaps(tree: Handle, area: &Volume) -> Found;
    safe fn dbvt_pairs(tree: Handle) -> Found;
    safe fn dbvt_cast(tree: Handle, ray: &Segment<3>) -> f32;
    safe fn dbvt_levels(tree: Handle) -> c_int;
}

/// A real `btDbvt`.
pub struct Dbvt(Handle);

impl Dbvt {
    /// An empty tree.
    #[expect(clippy::new_without_default)]
    pub fn new() -> Self {
        Self(dbvt_new())
    }

    /// The nodes on the longest path, leaf included: one box gives 1, and none gives 0.
    pub fn height(&self) -> usize {
        dbvt_levels(self.0) as usize
    }

    fn ids(&self, found: Found) -> &[u32] {
        if found.count == 0 {
            return &[];
        }
        // SAFETY: the ids are in the tree's buffer, which only a call through `&mut self` changes.
        unsafe { std::slice::from_raw_parts(found.ids, found.count) }
    }
}

impl Drop for Dbvt {
    fn drop(&mut self) {
        // SAFETY: no copy of the handle outlives `self`.
        unsafe { dbvt_delete(self.0) }
    }
}

impl Index<3> for Dbvt {
    type Aabb = Volume;
    type Ray = Segment<3>;
    type Point = [f32; 3];

    fn build(&mut self, boxes: &[Volume]) {
        // SAFETY: the pointer and the count are those of one slice.
        unsafe { dbvt_build(self.0, boxes.as_ptr(), boxes.len() as u32) }
    }

    fn insert(&mut self, id: u32, aabb: Volume) {
        dbvt_insert(self.0, id, &aabb);
    }

    fn remove(&mut self, id: u32) {
        // SAFETY: the harness names only ids that are in the tree.
        unsafe { dbvt_remove(self.0, id) }
    }

    fn update(&mut self, id: u32, aabb: Volume) {
        // SAFETY: as for `remove`.
        unsafe { dbvt_update(self.0, id, &aabb) }
    }

    fn upkeep(&mut self) {
        dbvt_optimize(self.0);
    }

    fn overlaps(&mut self, area: &Volume, visit: impl FnMut(u32)) {
        self.ids(dbvt_overlaps(self.0, area)).iter().copied().for_each(visit);
    }

    fn cast(&mut self, ray: &Segment<3>, _: &[Volume]) -> f32 {
        dbvt_cast(self.0, ray)
    }

    fn pairs(&mut self, _: &[Volume], mut visit: impl FnMut(u32, u32)) {
        self.ids(dbvt_pairs(self.0)).chunks_exact(2).for_each(|pair| visit(pair[0], pair[1]));
    }
}
