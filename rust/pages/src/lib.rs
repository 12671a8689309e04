//! The fixed pool that streamed geometry lives in, and the meshes that stream through it.
//!
//! [`bake`] turns surfaces into a hierarchy of pages, [`MeshFile`] reads it, [`Streamer`] decides which pages
//! are in the pool, and [`select`] which of those to draw.

mod bake;
mod file;
mod page;
mod pool;
mod select;
mod stream;

pub use bake::{BakeError, BakeReport, Surface, bake};
pub use file::{Aabb, FileError, MeshFile, Source};
pub use page::{MAX_SURFACES, PAGE_BYTES, PAGE_VERTICES, PageRecord, page_triangles};
pub use pool::{Page, PagePool};
pub use select::{MIN_DISTANCE, OUT_OF_VIEW_WEIGHT, View, largest_scale, magnification, select};
pub use stream::{MeshId, PoolFull, ReadFailure, Streamer};
