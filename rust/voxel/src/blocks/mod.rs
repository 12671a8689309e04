//! What each id means.

mod block_type;
mod model;
mod orientation;
mod shape;
mod table;

pub use block_type::{BlockState, BlockType, Level, Liquid, Opacity};
pub use model::{Footprint, Model, ModelQuad};
pub use orientation::Orientation;
pub use shape::{BlockBox, BlockShape, Polygon, Vertex};
pub use table::{
    BlockError, BlockTable, MAX_MODEL_QUADS, OPAQUE_MATERIAL, SHARED_MATERIALS, Traits, WATER_MATERIAL,
};

/// A voxel. A block type owns one id for each combination of its states.
pub type BlockId = u16;

/// A type's name, and each state's name and value.
pub type BlockName = (String, Vec<(String, String)>);

pub const AIR: BlockId = 0;
