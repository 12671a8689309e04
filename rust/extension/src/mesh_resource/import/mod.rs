//! The scene importer's option that makes meshes streamed, and the export of what it bakes.

mod baked_files;
mod conversion;
mod export;
mod option;
mod plugin;
