//! The sizes past which input is refused. `docs/command-line.md` lists them for users.

/// Bytes in one file, and in all the buffers of one glTF file together.
pub const MAX_FILE_BYTES: u64 = 4 << 30;

/// Objects in a scene, and lines in a box list.
pub const MAX_OBJECTS: usize = 20_000_000;

/// Bytes in a line of a box list.
pub const MAX_LINE_BYTES: usize = 1 << 20;

/// Triangle corners, line ends and points in the meshes of one glTF file. A mesh counts once,
/// however many nodes use it.
pub const MAX_GLTF_CORNERS: u64 = 300_000_000;

/// Elements in a glTF accessor that has only sparse data, and so takes no room for the rest.
pub const MAX_SPARSE_ONLY_ELEMENTS: u64 = 10_000_000;

/// Pairs of boxes that overlap. Each takes time to count, even if it is not listed.
pub const MAX_PAIRS: u64 = 1_000_000_000;

/// Pairs whose boxes overlap and whose triangles have to be tested.
pub const MAX_MESH_PAIRS: u64 = 10_000_000;

/// Triangles in the scaled, sheared or mirrored copies of meshes that are held at once.
pub const MAX_STRETCHED_TRIANGLES: u64 = 20_000_000;
