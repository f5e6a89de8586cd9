//! The dynamic trees of Box2D and Box3D, whose C interfaces differ in little but their names.

use std::ffi::{c_int, c_void};

use boxdd_sys::ffi as b2;
use boxddd_sys::ffi as b3;
use harness::geometry::{Bounds, Segment};

use crate::shortlist::Shortlist;

const EVERY_CATEGORY: u64 = u64::MAX;

/// How a box is moved.
#[derive(Clone, Copy)]
pub enum Moves {
    /// Out of the tree and in again, as the engine teleports a body.
    Reinsert,
    /// In place, and upkeep rebuilds the branches that grew, as in the engine's step.
    Enlarge,
}

fn context<T>(state: &mut T) -> *mut c_void {
    std::ptr::from_mut(state).cast()
}

unsafe extern "C" fn on_overlap<F: FnMut(u32)>(_: c_int, id: u64, visit: *mut c_void) -> bool {
    // SAFETY: `overlaps` passes its closure as the context.
    unsafe { (*visit.cast::<F>())(id as u32) };
    true
}

fn callback_for<F: FnMut(u32)>(_: &F) -> unsafe extern "C" fn(c_int, u64, *mut c_void) -> bool {
    on_overlap::<F>
}

struct Cast<'a, const D: usize> {
    ray: &'a Segment<D>,
    boxes: &'a [Bounds<D>],
    distance: f32,
}

/// Returns the fraction to clip the ray to, or -1 to leave it.
unsafe extern "C" fn on_ray<Input, const D: usize>(
    _: *const Input,
    _: c_int,
    id: u64,
    cast: *mut c_void,
) -> f32 {
    // SAFETY: `cast` passes a `Cast` as the context.
    let cast = unsafe { &mut *cast.cast::<Cast<D>>() };
    let distance = cast.ray.entry(&cast.boxes[id as usize]);
    if distance >= cast.distance {
        return -1.0;
    }
    cast.distance = distance;
    distance / cast.ray.length
}

/// `$all_bits` is Box3D's extra argument; `$extra` holds the methods that only one has.
macro_rules! box_tree {
    (
        $name:ident, $dim:literal, $ffi:ident, $vector:ident,
        [$tree:ident, $aabb:ident, $ray:ident],
        [$create:ident, $destroy:ident, $rebuild:ident],
        [$query:ident, $cast:ident],
        [$insert:ident, $remove:ident],
        [$reinsert:ident, $enlarge:ident],
        [$($all_bits:literal)?], { $($extra:tt)* }
    ) => {
        pub struct $name {
            tree: $ffi::$tree,
            proxies: Vec<c_int>,
            moves: Moves,
        }

        impl $name {
            pub fn new(moves: Moves) -> Self {
                // SAFETY: any capacity is allowed.
                Self { tree: unsafe { $ffi::$create(0) }, proxies: Vec::new(), moves }
            }

            /// The two have the same layout, so this costs nothing.
            #[inline]
            fn native(bounds: &Bounds<$dim>) -> $ffi::$aabb {
                $ffi::$aabb { lowerBound: $vector(bounds.min), upperBound: $vector(bounds.max) }
            }
        }

        impl Drop for $name {
            fn drop(&mut self) {
                // SAFETY: the tree is not used again.
                unsafe { $ffi::$destroy(&mut self.tree) }
            }
        }

        impl harness::contender::Index<$dim> for $name {
            type Aabb = Bounds<$dim>;
            type Ray = Segment<$dim>;
            type Point = [f32; $dim];

            fn build(&mut self, boxes: &[Self::Aabb]) {
                // SAFETY: the empty tree is replaced by one with room for all.
                unsafe {
                    $ffi::$destroy(&mut self.tree);
                    self.tree = $ffi::$create(boxes.len() as c_int);
                }
                (0..).zip(boxes).for_each(|(id, &aabb)| self.insert(id, aabb));
                // SAFETY: the tree is live.
                unsafe { $ffi::$rebuild(&mut self.tree, true) };
            }

            #[inline]
            fn insert(&mut self, id: u32, aabb: Self::Aabb) {
                let aabb = Self::native(&aabb);
                // SAFETY: the tree is live.
                let proxy = unsafe { $ffi::$insert(&mut self.tree, aabb, 1, id.into()) };
                crate::set_or_push(&mut self.proxies, id, proxy);
            }

            #[inline]
            fn remove(&mut self, id: u32) {
                // SAFETY: the harness names only ids that are in the tree.
                unsafe { $ffi::$remove(&mut self.tree, self.proxies[id as usize]) }
            }

            #[inline(always)]
            fn update(&mut self, id: u32, aabb: Self::Aabb) {
                let (proxy, aabb) = (self.proxies[id as usize], Self::native(&aabb));
                // SAFETY: as for `remove`.
                unsafe {
                    match self.moves {
                        Moves::Reinsert => $ffi::$reinsert(&mut self.tree, proxy, aabb),
                        Moves::Enlarge => $ffi::$enlarge(&mut self.tree, proxy, aabb),
                    }
                }
            }

            fn upkeep(&mut self) {
                if matches!(self.moves, Moves::Enlarge) {
                    // SAFETY: the tree is live.
                    unsafe { $ffi::$rebuild(&mut self.tree, false) };
                }
            }

            #[inline]
            fn overlaps(&mut self, area: &Self::Aabb, mut visit: impl FnMut(u32)) {
                let (area, callback) = (Self::native(area), Some(callback_for(&visit)));
                let visit = context(&mut visit);
                // SAFETY: the callback is the one for this closure, which outlives the call.
                unsafe {
                    $ffi::$query(&self.tree, area, $(EVERY_CATEGORY, $all_bits,)? callback, visit);
                }
            }

            #[inline]
            fn cast(&mut self, ray: &Self::Ray, boxes: &[Self::Aabb]) -> f32 {
                let translation = $vector(ray.direction.map(|part| part * ray.length));
                let origin = $vector(ray.origin);
                let input = $ffi::$ray { origin, translation, maxFraction: 1.0 };
                let mut cast = Cast { ray, boxes, distance: f32::INFINITY };
                let (callback, state) = (on_ray::<_, $dim>, context(&mut cast));
                // SAFETY: the callback is the one for a `Cast`, which outlives the call.
                unsafe {
                    $ffi::$cast(
                        &self.tree, &input, EVERY_CATEGORY, $($all_bits,)? Some(callback), state,
                    );
                }
                cast.distance
            }

            $($extra)*
        }
    };
}

#[inline]
fn vector2([x, y]: [f32; 2]) -> b2::b2Vec2 {
    b2::b2Vec2 { x, y }
}

#[inline]
fn vector3([x, y, z]: [f32; 3]) -> b3::b3Vec3 {
    b3::b3Vec3 { x, y, z }
}

struct Search<'a, const K: usize> {
    point: &'a [f32; 3],
    boxes: &'a [Bounds<3>],
    list: Shortlist<K>,
}

unsafe extern "C" fn on_near<const K: usize>(
    _: f32,
    _: c_int,
    id: u64,
    search: *mut c_void,
) -> f32 {
    // SAFETY: `nearest` passes a `Search` as the context.
    let search = unsafe { &mut *search.cast::<Search<K>>() };
    search.list.offer(search.boxes[id as usize].distance_squared(search.point), id as u32)
}

box_tree! {
    Box2d, 2, b2, vector2,
    [b2DynamicTree, b2AABB, b2RayCastInput],
    [b2DynamicTree_Create, b2DynamicTree_Destroy, b2DynamicTree_Rebuild],
    [b2DynamicTree_QueryAll, b2DynamicTree_RayCast],
    [b2DynamicTree_CreateProxy, b2DynamicTree_DestroyProxy],
    [b2DynamicTree_MoveProxy, b2DynamicTree_EnlargeProxy],
    [], {}
}

box_tree! {
    Box3d, 3, b3, vector3,
    [b3DynamicTree, b3AABB, b3RayCastInput],
    [b3DynamicTree_Create, b3DynamicTree_Destroy, b3DynamicTree_Rebuild],
    [b3DynamicTree_Query, b3DynamicTree_RayCast],
    [b3DynamicTree_CreateProxy, b3DynamicTree_DestroyProxy],
    [b3DynamicTree_MoveProxy, b3DynamicTree_EnlargeProxy],
    [false], {
        #[inline]
        fn nearest<const K: usize>(&mut self, point: &[f32; 3], boxes: &[Bounds<3>]) -> f32 {
            let mut search = Search { point, boxes, list: Shortlist::<K>::new() };
            let (point, mut reach) = (vector3(*point), f32::MAX);
            // SAFETY: the callback is the one for a `Search`, which outlives the call.
            unsafe {
                b3::b3DynamicTree_QueryClosest(
                    &self.tree, point, EVERY_CATEGORY, false, Some(on_near::<K>),
                    context(&mut search), &mut reach,
                );
            }
            search.list.reach()
        }
    }
}
