//! Finds the corners of the overlap of two patches, seen along the normal.

use super::edges::shared_stretch;
use super::gather::Gathered;
use super::{Contact, ContactId, LARGE};
use crate::Vector;
use crate::geometry::directions::{NEGLIGIBLE, cross};
use crate::geometry::{greater, lesser};
use crate::query::pair::Pair;
use crate::shape::{Convex, Patch};

/// A contact within this share of the smaller size of a corner takes the corner's name, so that
/// shapes stacked flush keep their ids as they tremble.
const NAMING_RANGE: f64 = 2e-3;
/// A face whose normal has a smaller cosine than this with the contact's only offers an edge.
const STEEP: f64 = 0.25;

/// Gathers points of the first core, with their distances to the second.
#[inline(always)]
pub fn clip<V: Vector, const ROOM: usize>(
    pair: &Pair<'_, V>,
    normal: V,
    gathered: &mut Gathered<V, ROOM>,
) {
    if V::DIM == 2 {
        clip_patches::<V, 2, ROOM>(pair, normal, gathered);
    } else if pair.a.core.has_large_faces() || pair.b.core.has_large_faces() {
        clip_patches::<V, LARGE, ROOM>(pair, normal, gathered);
    } else {
        clip_patches::<V, 4, ROOM>(pair, normal, gathered);
    }
}

/// The two contacts of most pairs in 2D, with no gathering. `None` unless one is `deepest` or less.
#[inline(always)]
pub fn clip_sides<V: Vector>(
    pair: &Pair<'_, V>,
    normal: V,
    deepest: f64,
) -> Option<[Contact<V>; 2]> {
    let (mut a, mut b) = (Patch::<V, 2>::new(), Patch::<V, 2>::new());
    fill(pair, normal, &mut a, &mut b);
    let [(first, _), (second, _)] = shared_stretch(&a, &b, normal, naming_range(pair))?;
    (first.id != second.id && lesser(first.distance, second.distance) <= deepest)
        .then_some([first, second])
}

#[inline(always)]
fn fill<V: Vector, const N: usize>(
    pair: &Pair<'_, V>,
    normal: V,
    a: &mut Patch<V, N>,
    b: &mut Patch<V, N>,
) {
    pair.a.core.patch(normal, a);
    pair.b.core.patch(pair.rotation.transpose_times(-normal), b);
    b.transform(&pair.rotation, pair.translation);
}

#[inline(always)]
fn naming_range<V: Vector>(pair: &Pair<'_, V>) -> f64 {
    NAMING_RANGE * lesser(pair.a.size, pair.b.size)
}

#[inline(never)]
fn clip_patches<V: Vector, const N: usize, const ROOM: usize>(
    pair: &Pair<'_, V>,
    normal: V,
    gathered: &mut Gathered<V, ROOM>,
) {
    let (mut a, mut b) = (Patch::<V, N>::new(), Patch::<V, N>::new());
    fill(pair, normal, &mut a, &mut b);
    if a.corners().len() < 2 || b.corners().len() < 2 {
        return;
    }
    let is_face = |patch: &mut Patch<V, N>, direction: V| {
        if patch.corners().len() > 2 && patch.normal.dot(normal).abs() < STEEP {
            patch.keep_leading_edge(direction);
        }
        patch.corners().len() > 2
    };
    let (faces, range) = ((is_face(&mut a, normal), is_face(&mut b, -normal)), naming_range(pair));
    if V::DIM == 2 || faces == (false, false) {
        // Round edges bear on each other even if they are a little out of line.
        let roll = pair.radius() + a.radius + b.radius;
        let width = lesser(0.02 * roll, 10.0 * range) + pair.tolerance();
        for (it, aside) in shared_stretch(&a, &b, normal, range).into_iter().flatten() {
            if aside <= width {
                gathered.merge(it.point, it.distance, it.id, normal);
            }
        }
        return;
    }
    // A disc clips exactly, but is clipped as a square. So the larger disc does the clipping.
    let disc = |patch: &Patch<V, N>| patch.center.map(|_| patch.radius);
    let is_turned = faces.1 && (!faces.0 || disc(&b) > disc(&a));
    let (frame, other, normal) = if is_turned { (&b, &a, -normal) } else { (&a, &b, normal) };
    Clip { frame, other, normal, is_turned, range, gathered }.onto_face();
}

/// Clips `other` to `frame`. The normal runs from `frame` to `other`.
struct Clip<'a, V, const N: usize, const ROOM: usize> {
    frame: &'a Patch<V, N>,
    other: &'a Patch<V, N>,
    normal: V,
    /// Whether `frame` belongs to the second shape.
    is_turned: bool,
    range: f64,
    gathered: &'a mut Gathered<V, ROOM>,
}

impl<V: Vector, const N: usize, const ROOM: usize> Clip<'_, V, N, ROOM> {
    #[inline(always)]
    fn add(&mut self, on_frame: V, distance: f64, id: ContactId) {
        let point = if self.is_turned { on_frame + self.normal * distance } else { on_frame };
        self.gathered.merge(point, distance, id.swapped_if(self.is_turned), self.normal);
    }

    /// Adds a contact under the name of a corner that is near, or else under `id`.
    #[inline(always)]
    fn add_named(&mut self, on_frame: V, distance: f64, id: ContactId) {
        if !self.gathered.wants(distance) {
            return;
        }
        let near = |patch: &Patch<V, N>, point: V| {
            let is_near = |&it: &V| (it - point).dot(it - point) <= self.range * self.range;
            patch.corners().iter().position(is_near).map(|index| patch.names[index])
        };
        let id = near(self.other, on_frame + self.normal * distance)
            .map(ContactId::corner_of_b)
            .or_else(|| near(self.frame, on_frame).map(ContactId::corner_of_a))
            .unwrap_or(id);
        self.add(on_frame, distance, id);
    }

    #[inline(always)]
    fn onto_face(&mut self) {
        let (frame, other, normal) = (self.frame, self.other, self.normal);
        let (corners, outline) = (other.corners(), Outline::new(frame, normal));
        let (mut outside, mut any) = ([0_u32; N], 0);
        for (index, &corner) in corners.iter().enumerate() {
            outside[index] = outline.outside(corner);
            any |= outside[index];
            let height = outline.height(corner);
            if (outside[index] == 0) & self.gathered.wants(height) {
                self.add(
                    corner - normal * height,
                    height,
                    ContactId::corner_of_b(other.names[index]),
                );
            }
        }
        if any == 0 {
            return;
        }
        for from in 0..if corners.len() == 2 { 1 } else { corners.len() } {
            let to = other.next(from);
            let (start, end) = (corners[from], corners[to]);
            if outside[from] | outside[to] == 0
                || !self.gathered.wants(lesser(outline.height(start), outline.height(end)))
            {
                continue;
            }
            for (t, side) in
                outline.crossings([start, end], [outside[from], outside[to]]).into_iter().flatten()
            {
                let point = start + (end - start) * t;
                let height = outline.height(point);
                self.add_named(
                    point - normal * height,
                    height,
                    ContactId::new(side, edge_name(other, from)),
                );
            }
        }
        if corners.len() > 2 {
            let outline = Outline::new(other, normal);
            for (&corner, &name) in frame.corners().iter().zip(&frame.names) {
                let height = -outline.height(corner);
                if self.gathered.wants(height) && outline.outside(corner) == 0 {
                    self.add_named(corner, height, ContactId::corner_of_a(name));
                }
            }
        }
    }
}

fn edge_name<V: Vector, const N: usize>(patch: &Patch<V, N>, from: usize) -> u32 {
    let (a, b) = (patch.names[from], patch.names[patch.next(from)]);
    ((a.min(b) << 15) ^ a.max(b)) % (1 << 30) + (1 << 30)
}

/// A polygon or disc, stretched without end along the normal.
struct Outline<'a, V, const N: usize> {
    patch: &'a Patch<V, N>,
    normal: V,
    /// Its dot product with an offset from the patch is the height, along the normal, above it.
    rise: V,
    /// The outward normal and the offset of each side of a polygon, one array for each number.
    sides: [[f64; N]; 4],
}

impl<'a, V: Vector, const N: usize> Outline<'a, V, N> {
    #[inline(always)]
    fn new(patch: &'a Patch<V, N>, normal: V) -> Self {
        let cosine = patch.normal.dot(normal);
        let (rise, winding) = (patch.normal * (1.0 / cosine), normal * 1_f64.copysign(cosine));
        let mut sides = [[0.0; N]; 4];
        for (side, &from) in patch.corners().iter().enumerate() {
            let outward = cross(patch.corners()[patch.next(side)] - from, winding);
            for axis in 0..V::DIM {
                sides[axis][side] = outward[axis];
            }
            sides[3][side] = outward.dot(from);
        }
        Self { patch, normal, rise, sides }
    }

    #[inline(always)]
    fn height(&self, point: V) -> f64 {
        (point - self.patch.corners()[0]).dot(self.rise)
    }

    /// Positive outside of a polygon's side.
    #[inline(always)]
    fn past(&self, side: usize, point: V) -> f64 {
        let side = side % N;
        V::from_fn(|axis| self.sides[axis][side]).dot(point) - self.sides[3][side]
    }

    /// From a disc's centre to the point of its plane under `point`.
    #[inline(always)]
    fn spoke(&self, center: V, point: V) -> V {
        point - self.normal * self.height(point) - center
    }

    /// A bit for each side that `point` is outside of.
    #[inline(always)]
    fn outside(&self, point: V) -> u32 {
        if let Some(center) = self.patch.center {
            let spoke = self.spoke(center, point);
            return u32::from(
                spoke.dot(spoke) > self.patch.radius * self.patch.radius * (1.0 + 1e-12),
            );
        }
        // Spare sides are all zeros, and a loop of fixed length is quicker.
        let sides = 0..if N < LARGE { N } else { self.patch.corners().len() };
        sides.fold(0, |bits, side| bits | u32::from(self.past(side, point) > 0.0) << side)
    }

    /// How far along a segment it enters and leaves, each with the name of the side.
    #[inline(always)]
    fn crossings(&self, [start, end]: [V; 2], outside: [u32; 2]) -> [Option<(f64, u32)>; 2] {
        let (mut enter, mut leave) = ((0.0, 0), (1.0, 1));
        if let Some(center) = self.patch.center {
            let spoke = self.spoke(center, start);
            let step = self.spoke(center, end) - spoke;
            let squared = greater(step.dot(step), NEGLIGIBLE);
            let middle = -spoke.dot(step) / squared;
            let closest = spoke + step * middle;
            let room = self.patch.radius * self.patch.radius - closest.dot(closest);
            if room < 0.0 {
                return [None; 2];
            }
            let half = (room / squared).sqrt();
            (enter.0, leave.0) = (greater(middle - half, 0.0), lesser(middle + half, 1.0));
        } else if outside[0] & outside[1] != 0 {
            return [None; 2];
        } else {
            let mut sides = outside[0] | outside[1];
            while sides != 0 {
                let side = sides.trailing_zeros() as usize;
                let (before, after) = (self.past(side, start), self.past(side, end));
                let crossing = (before / (before - after), edge_name(self.patch, side));
                if before > 0.0 && crossing.0 >= enter.0 {
                    enter = crossing;
                } else if before <= 0.0 && crossing.0 <= leave.0 {
                    leave = crossing;
                }
                sides &= sides - 1;
            }
        }
        let is_met = enter.0 <= leave.0;
        [(is_met && outside[0] != 0).then_some(enter), (is_met && outside[1] != 0).then_some(leave)]
    }
}
