//! The generator, its native passes, and scripts as passes.

mod engine_noise;
mod far_samples;
mod generator;
mod heightmap;
mod native;
mod noise;
mod scatter;
mod script_errors;
mod script_pass;

pub use far_samples::VoxelFarSamples;
pub use generator::VoxelGeneratorMultipass;
pub use native::optional_block;
pub use noise::VoxelNoise;
pub use script_errors::ScriptErrorWatch;
