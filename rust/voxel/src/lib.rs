//! Voxel data and the operations on it, free of any engine.
//!
//! A [`Section`] of 16 x 16 x 16 voxels is stored as bit planes, so edits, flood fills and meshing all work on
//! whole [`Mask`]s at a time.

mod blocks;
mod buffer;
mod column;
mod column_set;
mod coords;
mod flat;
mod flood;
mod layer;
mod light;
mod mask;
mod metadata;
mod neighbourhood;
mod palette;
mod paste;
mod random_ticks;
mod raycast;
mod runs;
mod section;
mod shapes;
mod snapshot;
mod stroke;
mod structure;
mod sweep;
mod turn;
mod volume;

pub use blocks::*;
pub use buffer::{Buffer, BufferError};
pub use column::{Column, SharedColumn, Surface};
pub use column_set::ColumnSet;
pub use coords::{ColumnPos, EDGE, Face, SectionPos, VoxelBox, VoxelPos, WORLD_LIMIT, floor};
pub use flat::{read_flat, write_flat};
pub use flood::flood;
pub use layer::{Layer, UNWRITTEN};
pub use light::{LIGHT_REACH, Light, LightLevel, SkyHeights};
pub use mask::{Cell, Mask, ROWS};
pub use metadata::{MAX_METADATA_BYTES, MAX_METADATA_DEPTH, Metadata, Spot, Spots};
pub use neighbourhood::{Neighbourhood, Padded};
pub use paste::Paste;
pub use random_ticks::pick_at_random;
pub use raycast::{Hit, MAX_RAY_LENGTH, Ray};
pub use runs::{fill_runs, for_each_stroke_of_runs};
pub use section::Section;
pub use shapes::Shape;
pub use snapshot::Snapshot;
pub use stroke::{RowBits, Stroke};
pub use structure::Structure;
pub use sweep::{Cuboid, MAX_SWEPT_SIZE, Slide, Sweep};
pub use turn::Turn;
pub use volume::{ReadVoxels, WriteVoxels};
