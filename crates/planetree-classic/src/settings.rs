//! The two choices, and the presets that name them.

use planetree::MAX_COORDINATE;

use crate::Error;

/// How a new leaf chooses its sibling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Insertion {
    /// Go where the least surface area (perimeter in 2D) is added.
    SurfaceArea,
    /// Go to the child whose centre is nearer by Manhattan distance, down to a leaf.
    Manhattan,
}

/// What keeps the tree in shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Upkeep {
    /// Nothing. Boxes that arrive in order make a linked list.
    None,
    /// After each edit, rotate until the heights of siblings differ by at most one.
    ///
    /// A tree of `n` boxes then has at most `1 + 1.45 log2(n)` levels.
    Avl,
    /// Like [`Avl`](Self::Avl), but at most one rotation for each ancestor of the edit.
    ///
    /// That is too few when a leaf lands beside a tall subtree: see
    /// [`Tree::worst_imbalance`](crate::Tree::worst_imbalance).
    AvlOnce,
    /// After each edit, make at each ancestor the rotation that saves the most surface area.
    Area,
    /// In each [`Tree::step`](crate::Tree::step), take leaves out and insert them again.
    Reinsert {
        /// How many leaves; at least 1.
        per_step: u32,
        /// Which leaves.
        pick: Pick,
    },
}

/// Which leaf [`Upkeep::Reinsert`] takes next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pick {
    /// Any leaf, with equal chance.
    Random {
        /// The same seed gives the same leaves.
        seed: u64,
    },
    /// The leaf reached by reading a counter's bits, lowest first, as turns from the root.
    Counter,
}

/// The choices that shape a [`Tree`](crate::Tree).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// Where new leaves go.
    pub insertion: Insertion,
    /// What keeps the tree in shape.
    pub upkeep: Upkeep,
    /// How far a leaf's box is fattened on each side, in world units.
    ///
    /// Too small, and every move reinserts a leaf. Too large, and queries visit needless nodes.
    pub margin: f64,
}

impl Settings {
    /// In the style of Box2D 2.x's `b2DynamicTree`, without its stretching of boxes along velocity.
    pub const BOX2D: Self =
        Self { insertion: Insertion::SurfaceArea, upkeep: Upkeep::AvlOnce, margin: 0.1 };

    /// In the style of Bullet's `btDbvt`, where a step is `optimizeIncremental(1)`.
    pub const BULLET: Self = Self {
        insertion: Insertion::Manhattan,
        upkeep: Upkeep::Reinsert { per_step: 1, pick: Pick::Counter },
        margin: 0.05,
    };

    pub(crate) fn checked(self) -> Result<Self, Error> {
        if !(0.0..=MAX_COORDINATE).contains(&self.margin) {
            return Err(Error::BadMargin(self.margin));
        }
        match self.upkeep {
            Upkeep::Reinsert { per_step: 0, .. } => Err(Error::NoReinsertions),
            _ => Ok(self),
        }
    }
}
