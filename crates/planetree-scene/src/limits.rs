//! The sizes past which input is refused. `docs/command-line.md` lists them for users.

/// Bytes in one file, and in all the buffers of one glTF file together.
pub const MAX_FILE_BYTES: u64 = 4 << 30;

/// Objects in a scene, and lines in a box list.
pub const MAX_OBJECTS: usize = 20_000_000;
