//! The passes. Each has a far sampler.

mod biomes;
mod caves;
mod continents;
mod flat;
mod islands;
mod ores;
mod vegetation;

pub use biomes::Biomes;
pub use caves::{CaveSettings, Caves};
pub use continents::Continents;
pub use flat::Flat;
pub use islands::{IslandSettings, Islands};
pub use ores::{Ore, Ores, default_ores};
pub use vegetation::Vegetation;
