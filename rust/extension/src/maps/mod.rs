//! The Earth from map tiles.

mod export;
mod fitting;
mod pass;
mod places;
mod residence;
mod sources;
mod style;

pub use pass::VoxelPassMap;
