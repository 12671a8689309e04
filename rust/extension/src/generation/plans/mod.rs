//! Structures that are wider than any extent.

mod draft;
mod dungeons;
mod pass;
mod settings;
mod stamp;
mod villages;

pub use dungeons::VoxelPassDungeons;
pub use settings::{read_roles, roles_dictionary};
pub use villages::VoxelPassVillages;
