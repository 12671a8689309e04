//! Block types and their library.

mod block_type;
mod defaults;
mod library;

pub use block_type::VoxelBlockType;
pub use library::{VoxelBlockLibrary, find_id};
