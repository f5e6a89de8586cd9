use crate::{MAX_COORDINATE, ProxyId};

/// Why a value was refused. A call that returns an error has changed nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A number is NaN or infinite.
    #[error("{what} must be a finite number, but is {value}")]
    NotFinite {
        /// What the number stands for.
        what: &'static str,
        /// The number.
        value: f64,
    },
    /// A coordinate is past [`MAX_COORDINATE`].
    #[error("{what} is {value:e}, past the limit of ±{MAX_COORDINATE:e}")]
    OutOfRange {
        /// What the number stands for.
        what: &'static str,
        /// The number.
        value: f64,
    },
    /// A length is negative or NaN.
    #[error("{what} must be zero or more, but is {value}")]
    Negative {
        /// What the number stands for.
        what: &'static str,
        /// The number.
        value: f64,
    },
    /// A box's minimum is above its maximum.
    #[error("box min {axis} ({min}) is above max {axis} ({max})")]
    Inverted {
        /// `x`, `y` or `z`.
        axis: char,
        /// The minimum on that axis.
        min: f64,
        /// The maximum on that axis.
        max: f64,
    },
    /// A normal, direction or quaternion has no length.
    #[error("{what} has zero length")]
    ZeroLength {
        /// What the vector stands for.
        what: &'static str,
    },
    /// The points given for a plane coincide or lie on one line.
    #[error("the points do not span a plane: they coincide or lie on one line")]
    DegeneratePoints,
    /// The points given for a convex hull enclose nothing.
    #[error(
        "the points of a convex hull enclose no {measure}: there are too few, or they lie flat"
    )]
    FlatHull {
        /// `area` or `volume`.
        measure: &'static str,
    },
    /// A frustum was given more half-spaces than it can hold.
    #[error("a frustum holds at most {limit} half-spaces")]
    TooManyHalfSpaces {
        /// How many it can hold.
        limit: usize,
    },
    /// A matrix cannot be inverted.
    #[error("{what} cannot be inverted")]
    Singular {
        /// What the matrix stands for.
        what: &'static str,
    },
    /// An id names something that was removed, or that this tree never held.
    #[error("id {id} is stale: it was removed, or belongs elsewhere")]
    StaleId {
        /// The id.
        id: ProxyId,
    },
    /// An id names a box where a half-space is needed, or the reverse.
    #[error("id {id} does not name a {expected}")]
    WrongKind {
        /// The id.
        id: ProxyId,
        /// `box` or `half-space`.
        expected: &'static str,
    },
    /// `validate` found a fault in this library.
    #[error("broken invariant: {invariant}")]
    BrokenInvariant {
        /// What should hold and does not.
        invariant: &'static str,
    },
}
