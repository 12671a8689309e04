//! Imports a blocky save of Zylann's Voxel Tools, SQLite or region files, as a Strata save.
//!
//! What Voxel Tools calls a block, a cube of voxels that is saved as one, is a *chunk* here.

mod bytes;
mod chunk;
mod container;
mod destination;
mod error;
mod import;
mod metadata;
mod regions;
mod source;
mod sqlite;
mod translation;
mod variant;

pub use error::ImportError;
pub use import::{Progress, Summary, import};
pub use translation::IdTable;
