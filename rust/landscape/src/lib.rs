//! The passes of the default world, and the [`Land`] that they share.
//!
//! A seed gives the same voxels on every machine: floats see only operations that IEEE 754 rounds exactly.

pub mod audit;
pub mod biomes;
mod building;
mod burrows;
mod continent;
mod dungeon;
mod ground;
mod height_image;
mod land;
mod math;
pub mod passes;
mod settings;
mod sketch;
mod trees;
mod village;

pub use building::{Palette, Roles};
pub use dungeon::DungeonSettings;
pub use ground::Ground;
pub use height_image::{HeightImage, Pixels};
pub use land::{Land, LandSettings, Spot};
pub use settings::{Block, SettingError, within};
pub use trees::Tree;
pub use village::VillageSettings;

/// The default generator's `version`. Saves depend on the voxels, so raise it with any change to the golden hashes.
pub const VERSION: i64 = 4;
/// The default generator's sections.
pub const DEFAULT_HEIGHTS: std::ops::Range<i32> = -4..24;
