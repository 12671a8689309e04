//! The native passes.

mod heightmap;
mod scatter;
mod structure_scatter;

pub use heightmap::{HeightNoise, Heightmap, Sea, Soil};
pub use scatter::Scatter;
pub use structure_scatter::{Stance, StructureScatter};
