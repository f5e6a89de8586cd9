//! The shapes that a tree can be searched with.

use crate::tree::hierarchy::Bounds;
use crate::tree::index::{Fit, Index};
use crate::tree::walk::{BallProbe, BoxProbe, FrustumProbe, HalfSpaceProbe, Probe, SweepProbe};
use crate::{Aabb, Ball, Frustum, HalfSpace, Ray, Sweep, Vector};

/// An [`Aabb`], [`Ball`], [`HalfSpace`], [`Frustum`], [`Ray`] or [`Sweep`], or a reference to one.
///
/// For a point, use [`Aabb::from_point`].
pub trait Region<V: Vector>: Searchable<V> {}

impl<V: Vector, R: Searchable<V>> Region<V> for R {}

/// The private half of [`Region`].
pub trait Searchable<V: Vector> {
    type Probe: Probe<V>;

    fn probe(&self, index: &Index<V>) -> Self::Probe;
    /// Whether nothing was rounded, so that even the probe's unsure hits are hits.
    #[inline(always)]
    fn is_never_unsure(&self, _: &Index<V>) -> bool {
        false
    }
    /// The exact test.
    fn touches(&self, aabb: Aabb<V>) -> bool;
}

impl<V: Vector, R: Searchable<V>> Searchable<V> for &R {
    type Probe = R::Probe;

    #[inline(always)]
    fn probe(&self, index: &Index<V>) -> Self::Probe {
        R::probe(self, index)
    }

    #[inline(always)]
    fn is_never_unsure(&self, index: &Index<V>) -> bool {
        R::is_never_unsure(self, index)
    }

    #[inline(always)]
    fn touches(&self, aabb: Aabb<V>) -> bool {
        R::touches(self, aabb)
    }
}

impl<V: Vector> Searchable<V> for Aabb<V> {
    type Probe = BoxProbe<V>;

    #[inline(always)]
    fn probe(&self, index: &Index<V>) -> Self::Probe {
        BoxProbe::new(*self, index.origin)
    }

    #[inline(always)]
    fn is_never_unsure(&self, index: &Index<V>) -> bool {
        index.fit == Fit::Exact && Bounds::rounded(*self, V::ZERO).equals(*self)
    }

    #[inline(always)]
    fn touches(&self, aabb: Aabb<V>) -> bool {
        self.overlaps(aabb)
    }
}

impl<V: Vector> Searchable<V> for Ball<V> {
    type Probe = BallProbe;

    #[inline(always)]
    fn probe(&self, index: &Index<V>) -> Self::Probe {
        BallProbe::new(*self, index.origin)
    }

    #[inline(always)]
    fn touches(&self, aabb: Aabb<V>) -> bool {
        self.overlaps(aabb)
    }
}

impl<V: Vector> Searchable<V> for HalfSpace<V> {
    type Probe = HalfSpaceProbe<V>;

    #[inline(always)]
    fn probe(&self, index: &Index<V>) -> Self::Probe {
        HalfSpaceProbe::new(*self, index.origin)
    }

    #[inline(always)]
    fn touches(&self, aabb: Aabb<V>) -> bool {
        self.overlaps(aabb)
    }
}

impl<V: Vector> Searchable<V> for Frustum<V> {
    type Probe = FrustumProbe<V>;

    #[inline(always)]
    fn probe(&self, index: &Index<V>) -> Self::Probe {
        FrustumProbe::new(self, index.origin)
    }

    #[inline(always)]
    fn touches(&self, aabb: Aabb<V>) -> bool {
        self.overlaps(aabb)
    }
}

impl<V: Vector> Searchable<V> for Sweep<V> {
    type Probe = SweepProbe<V>;

    #[inline(always)]
    fn probe(&self, index: &Index<V>) -> Self::Probe {
        SweepProbe::new(*self, 1.0, index.origin)
    }

    #[inline(always)]
    fn touches(&self, aabb: Aabb<V>) -> bool {
        self.cast(aabb).is_some()
    }
}

impl<V: Vector> Searchable<V> for Ray<V> {
    type Probe = SweepProbe<V>;

    #[inline(always)]
    fn probe(&self, index: &Index<V>) -> Self::Probe {
        SweepProbe::new(self.as_sweep(), f64::INFINITY, index.origin)
    }

    #[inline(always)]
    fn touches(&self, aabb: Aabb<V>) -> bool {
        self.cast(aabb, f64::INFINITY).is_some()
    }
}
