//! Turns vector tiles of the Earth into voxels.
//!
//! Tiles are decoded into shapes that mean the same in every schema. Shapes are drawn into patches, which say what
//! stands on each x and z, and a column is filled from its patch. Every voxel depends only on its position, so there
//! are no seams, and `libm` keeps it the same on every machine.

mod atlas;
mod column;
mod far;
mod features;
mod fit;
pub mod grid;
mod pass;
mod patch;
mod query;
mod raster;
mod style;

pub use atlas::{Answer, Atlas};
pub use features::{MAX_FEATURES, MAX_VERTICES};
pub use fit::Fit;
pub use pass::MapPass;
pub use query::Feature;
pub use style::StyleSettings;
