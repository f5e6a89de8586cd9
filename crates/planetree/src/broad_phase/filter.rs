//! What decides whether two things may pair, apart from where they are.

/// Whether something is part of the scenery. Fixed never pairs with fixed.
///
/// Either kind may be moved, and neither costs anything while it is still.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Motion {
    /// Pairs with anything.
    Moving,
    /// Pairs only with what is moving.
    Fixed,
}

/// 64 layers, one a bit. Two things pair only if each is a member of a layer that the other
/// collides with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Layers {
    /// The layers that it is on.
    pub member_of: u64,
    /// The layers that it pairs with.
    pub collides_with: u64,
}

impl Layers {
    /// On every layer, and colliding with every layer. The default.
    pub const ALL: Self = Self { member_of: u64::MAX, collides_with: u64::MAX };

    /// Whether things on these layers may pair.
    #[inline]
    pub fn meets(self, other: Self) -> bool {
        (self.member_of & other.collides_with != 0) & (other.member_of & self.collides_with != 0)
    }
}

impl Default for Layers {
    fn default() -> Self {
        Self::ALL
    }
}
