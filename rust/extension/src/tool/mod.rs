//! Reading and editing voxels from scripts.

mod buffer;
mod callback;
mod metadata;
mod pass_call;
mod random_ticks;
mod raycast_result;
mod state;
mod target;
mod voxel_tool;

pub use buffer::VoxelBuffer;
pub use pass_call::PassShared;
pub use voxel_tool::VoxelTool;
