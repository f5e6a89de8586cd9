use std::hint::select_unpredictable;

use glam::DVec2;

use super::{Convex, Crease, Entry, Gap, Patch, ShapeKind, Span};
use crate::Vector;
use crate::geometry::directions::{NEGLIGIBLE, axis, clamp, greatest, split, unit};

/// A cap that tilts by less than this has no leading point to speak of.
const LEVEL: f64 = 1e-10;

/// A cylinder or a cone: a straight flank turned about the y axis, between two caps.
///
/// Its profile is drawn in 2D, with x as the distance from the axis.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lathe {
    /// Of the bottom cap and the top cap. The top is never the wider.
    radii: [f64; 2],
    half_height: f64,
    /// The flank's unit normal in the profile.
    flank: DVec2,
}

impl Lathe {
    pub fn cylinder(radius: f64, half_height: f64) -> Self {
        Self { radii: [radius; 2], half_height, flank: DVec2::X }
    }

    pub fn cone(radius: f64, half_height: f64) -> Self {
        if radius.min(half_height).powi(2) <= NEGLIGIBLE {
            return Self::cylinder(radius, half_height);
        }
        Self {
            radii: [radius, 0.0],
            half_height,
            flank: unit(DVec2::new(2.0 * half_height, radius)),
        }
    }

    pub fn kind<V: Vector>(&self) -> ShapeKind<'static, V> {
        let Self { radii: [radius, top], half_height, .. } = *self;
        match top == radius {
            true => ShapeKind::Cylinder { radius, half_height },
            false => ShapeKind::Cone { radius, half_height },
        }
    }

    /// The profile's corner at the bottom (0) or the top (1).
    #[inline(always)]
    fn rim(&self, end: usize) -> DVec2 {
        DVec2::new(self.radii[end], [-self.half_height, self.half_height][end])
    }

    #[inline(always)]
    fn flank_offset(&self) -> f64 {
        self.flank.dot(self.rim(1))
    }
}

/// The unit direction away from the axis, and the vector in the profile.
#[inline(always)]
fn to_profile<V: Vector>(vector: V) -> (DVec2, DVec2) {
    let (outward, distance) = split(level(vector)).unwrap_or((DVec2::X, 0.0));
    (outward, DVec2::new(distance, vector[1]))
}

#[inline(always)]
fn from_profile<V: Vector>(outward: DVec2, profile: DVec2) -> V {
    V::from_fn(|i| [outward.x * profile.x, profile.y, outward.y * profile.x][i])
}

#[inline(always)]
fn level<V: Vector>(vector: V) -> DVec2 {
    DVec2::new(vector[0], vector[2])
}

impl<V: Vector> Convex<V> for Lathe {
    #[inline(always)]
    fn support(&self, direction: V) -> V {
        // Searches wait on this, so the root and the division run side by side.
        let squared = level(direction).length_squared() + NEGLIGIBLE * NEGLIGIBLE;
        let (length, inverse) = (squared.sqrt(), 1.0 / squared);
        let is_top = self.flank.x * direction[1] > self.flank.y * length;
        let radius = select_unpredictable(is_top, self.radii[1], self.radii[0]);
        let height = select_unpredictable(is_top, self.half_height, -self.half_height);
        from_profile(level(direction) * inverse * length, DVec2::new(radius, height))
    }

    #[inline]
    fn gap(&self, point: V) -> Option<Gap<V>> {
        let (outward, point) = to_profile(point);
        let end = usize::from(point.y > 0.0);
        let over_cap = point.y.abs() - self.half_height;
        let over_flank = self.flank.dot(point) - self.flank_offset();
        let cap = Gap { distance: over_cap, normal: DVec2::new(0.0, 1_f64.copysign(point.y)) };
        let flank = Gap { distance: over_flank, normal: self.flank };
        let along = |end| self.flank.perp_dot(point - self.rim(end));
        let gap = if (over_cap <= 0.0) & (over_flank <= 0.0) {
            if (over_cap > over_flank) & (self.radii[end] > 0.0) { cap } else { flank }
        } else if (over_cap > 0.0) & (point.x <= self.radii[end]) {
            cap
        } else {
            let beyond = along(0) - clamp(along(0), 0.0, along(0) - along(1));
            Gap::spanning(self.flank * over_flank + self.flank.perp() * beyond, || self.flank)
        };
        Some(Gap { distance: gap.distance, normal: from_profile(outward, gap.normal) })
    }

    #[inline]
    fn entry(&self, origin: V, direction: V) -> Option<Entry<V>> {
        let mut span = Span::ALL;
        span.clip_slab(-self.half_height - origin[1], self.half_height - origin[1], direction[1]);
        if span.is_missed() {
            return Some(Entry::Miss);
        }
        // From where the ray is first between the caps, solve |aside + t drift| = room + t growth.
        let start = span.enter.max(0.0);
        let origin = origin + direction * start;
        let (aside, drift) = (level(origin) * self.flank.x, level(direction) * self.flank.x);
        let room = self.flank_offset() - self.flank.y * origin[1];
        let growth = -self.flank.y * direction[1];
        let excess = aside.length_squared() - room * room;
        if excess <= 0.0 {
            return Some(span.entry(|| axis::<V>(1) * -1_f64.copysign(direction[1])));
        }
        // Lagrange's identity gives the discriminant without cancellation.
        let skew = aside.perp_dot(drift);
        let discriminant = (drift * room - aside * growth).length_squared() - skew * skew;
        let closing = room * growth - aside.dot(drift) + discriminant.max(0.0).sqrt();
        let further = excess / closing;
        if (discriminant < 0.0) | (closing <= NEGLIGIBLE) | (start + further > span.leave) {
            return Some(Entry::Miss);
        }
        let facing = |toward: V| from_profile::<V>(to_profile(toward).0, self.flank);
        let normal = facing(origin + direction * further);
        // At the tip of a cone, rounding may have picked the far side.
        let normal = if normal.dot(direction) > 1e-12 { facing(-direction) } else { normal };
        Some(Entry::Hit(Gap { distance: start + further, normal }))
    }

    #[inline]
    fn patch<const N: usize>(&self, direction: V, patch: &mut Patch<V, N>) {
        let (outward, profile) = to_profile(direction);
        let end = usize::from(profile.y > 0.0);
        if self.radii[end] > 0.0 && profile.y.abs() > self.flank.dot(profile).max(0.5) {
            let rim = self.rim(end);
            (patch.normal, patch.radius) = (axis(1), rim.x);
            patch.center = Some(axis::<V>(1) * rim.y);
            // A square with a corner at the leading point of the rim. Each corner is named for the
            // quarter of the rim that it is in, so the names last as the lead moves round.
            let lead = if profile.x > LEVEL { outward } else { DVec2::X };
            let turns = [lead, -lead.perp(), -lead, lead.perp()];
            let mut outward = turns[greatest(turns.iter().map(|it| it.x)).0];
            for name in 0..4 {
                patch.push(from_profile(outward, rim), 2 + 4 * end as u32 + name);
                outward = -outward.perp();
            }
        } else {
            patch.radius = self.radii[0];
            patch.push(from_profile(outward, self.rim(0)), 0);
            patch.push(from_profile(outward, self.rim(1)), 1);
        }
    }

    fn creases(&self, visit: &mut dyn FnMut(Crease<V>)) {
        visit(Crease::Face(axis(1)));
        visit(Crease::Face(-axis::<V>(1)));
        let (radial, axial) = (self.flank.x, self.flank.y);
        visit(Crease::Flank { radial, axial, offset: self.flank_offset() });
    }
}
