use crate::Diagnostic;
use crate::limits::{MAX_MESH_PAIRS, MAX_PAIRS, MAX_STRETCHED_TRIANGLES};

/// Why a scene could not be checked, drawn or mended.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CheckError {
    /// A coefficient of a half-space does not parse.
    #[error("{0} is not a number")]
    NotANumber(String),
    /// A half-space has neither three nor four coefficients.
    #[error("a half-space takes four numbers A,B,C,D, or in 2D three A,B,D, but this has {0}")]
    CoefficientCount(usize),
    /// A half-space is 2D and the scene 3D, or the other way round.
    #[error("the scene is {scene}D, so a half-space takes {} numbers, not {given}", scene + 1)]
    WrongDimensions {
        /// 2 or 3.
        scene: usize,
        /// The number of coefficients.
        given: usize,
    },
    /// More than [`MAX_PAIRS`] pairs overlap.
    #[error("the scene passes the limit of {MAX_PAIRS} overlapping pairs")]
    TooManyPairs,
    /// More than [`MAX_MESH_PAIRS`] pairs would have their triangles tested.
    #[error(
        "the scene passes the limit of {MAX_MESH_PAIRS} pairs of meshes whose boxes overlap; \
         test the boxes alone, or ignore some objects"
    )]
    TooManyMeshPairs,
    /// The job needs more than [`MAX_STRETCHED_TRIANGLES`] at once.
    #[error(
        "the scaled copies of meshes pass the limit of {MAX_STRETCHED_TRIANGLES} triangles; \
         use the boxes alone, or ignore some objects"
    )]
    TooManyStretchedTriangles,
    /// A tolerance or a clearance is negative, too large or not a number.
    #[error("the {0} must be from 0 to 1e15, but is {1}")]
    BadLength(&'static str, f64),
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] Diagnostic),
    /// The coefficients do not make a half-space, or a coordinate is out of range.
    #[error(transparent)]
    Geometry(#[from] planetree::Error),
}
