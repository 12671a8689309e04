//! The generator, its native passes, and scripts as passes.

mod biome;
mod biomes;
mod caves;
mod continents;
mod engine_noise;
mod far_samples;
mod first_call;
mod flat;
mod generator;
mod height_pixels;
mod heightmap;
mod islands;
mod land;
mod native;
mod noise;
mod ores;
mod plans;
mod plant;
mod scatter;
mod script_errors;
mod script_pass;
mod vegetation;

pub use far_samples::VoxelFarSamples;
pub use generator::VoxelGeneratorMultipass;
pub use land::VoxelLand;
pub use native::{Context, NativePass, optional_block, read_blocks};
pub use noise::VoxelNoise;
pub use plans::{read_roles, roles_dictionary};
pub use script_errors::ScriptErrorWatch;
