//! The classes that move things through a terrain.

mod a_star;
mod box_mover;

pub use box_mover::VoxelBoxMover;
