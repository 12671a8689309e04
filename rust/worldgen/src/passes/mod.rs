//! The native passes.

mod heightmap;
mod scatter;

pub use heightmap::{HeightNoise, Heightmap, Sea, Soil};
pub use scatter::Scatter;
