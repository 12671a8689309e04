//! The passes of the default world, and the [`Land`] that they share.
//!
//! A seed gives the same voxels on every machine: floats see only operations that IEEE 754 rounds exactly.

pub mod audit;
mod cache;
mod continent;
mod land;
mod math;
pub mod passes;
mod settings;

pub use land::{Land, LandSettings, Spot};
pub use settings::{Block, SettingError};
