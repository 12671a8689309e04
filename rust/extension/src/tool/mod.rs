//! Reading and editing voxels from scripts.

mod buffer;
mod bulk;
mod callback;
mod choice;
mod filling;
mod metadata;
mod pass_call;
mod pasting;
mod queries;
mod random_ticks;
mod raycast_result;
mod replacing;
mod state;
mod target;
mod voxel_tool;

pub use buffer::VoxelBuffer;
pub use metadata::decode as decode_metadata;
pub use pass_call::PassShared;
pub use pasting::Source;
pub use voxel_tool::VoxelTool;
