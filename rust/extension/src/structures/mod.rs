//! Structures, and how `.vox` files become them.

mod importer;
mod library_argument;
mod nearest_block;
mod structure;
mod vox;

pub use structure::VoxelStructure;
