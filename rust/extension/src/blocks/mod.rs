//! Block types and their library.

mod block_type;
mod compile;
mod defaults;
mod geometry;
mod library;
mod looks;
mod plain_mesh;
mod variants;

pub use block_type::VoxelBlockType;
pub use library::{VoxelBlockLibrary, find_id};
pub use plain_mesh::plain_mesh;
