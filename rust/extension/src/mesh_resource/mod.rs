//! The `StreamedMesh` resource: baking it from Godot's meshes, and loading it.

mod attachment;
mod baking;
mod files;
mod import;
mod loader;
mod resource;
mod source;

pub use baking::{Losses, corners, read_surfaces};
pub use loader::MeshLoader;
pub use resource::StreamedMesh;

const EXTENSION: &str = "smesh";
