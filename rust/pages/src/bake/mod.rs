//! Turns surfaces into a `.smesh` file.

mod bounds;
mod geometry;
mod hierarchy;
mod paging;
mod patch;
mod shading;
mod simplify;
mod strip;
mod surface;
mod vanished;
mod vertex_clustering;
mod writer;

use std::io::{self, Write};

use geometry::Geometry;
pub use surface::Surface;
use writer::Writer;

use crate::MAX_SURFACES;

#[derive(Debug, thiserror::Error)]
pub enum BakeError {
    #[error("the mesh has no triangles")]
    NoTriangles,
    #[error("the mesh has {0} surfaces, and at most {MAX_SURFACES} are allowed")]
    TooManySurfaces(usize),
    #[error("surface {surface} has {found} {attribute} for {expected} positions")]
    WrongLength { surface: usize, attribute: &'static str, found: usize, expected: usize },
    #[error(
        "surface {surface} has NaN, infinity or a value beyond 1e9 in its {attribute}, at vertex {vertex}"
    )]
    BadNumber { surface: usize, attribute: &'static str, vertex: usize },
    #[error("surface {surface} has the index {index}, but only {vertex_count} vertices")]
    BadIndex { surface: usize, index: u32, vertex_count: usize },
    #[error("surface {surface} has {corner_count} triangle corners, which is not a multiple of three")]
    IncompleteTriangle { surface: usize, corner_count: usize },
    #[error("the {0} is too large for a streamed mesh file")]
    TooLarge(&'static str),
    #[error("the file cannot be written: {0}")]
    Io(#[from] io::Error),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BakeReport {
    /// At full detail.
    pub triangles: u64,
    /// Left out because two of their corners coincide.
    pub degenerate_triangles: u64,
    pub full_detail_pages: u64,
    /// Of all levels together, as is `pages`.
    pub stored_triangles: u64,
    pub pages: u64,
    pub root_pages: usize,
    pub levels: usize,
    pub file_bytes: u64,
}

/// Works on rayon's pool, and gives the same bytes for any number of threads. Nothing is written before all
/// is baked. `attachment` is stored as it is.
pub fn bake(surfaces: Vec<Surface>, attachment: &[u8], out: impl Write) -> Result<BakeReport, BakeError> {
    if surfaces.len() > MAX_SURFACES {
        return Err(BakeError::TooManySurfaces(surfaces.len()));
    }
    if u32::try_from(attachment.len()).is_err() {
        return Err(BakeError::TooLarge("attachment"));
    }
    let mut input_triangles = 0;
    for (index, surface) in surfaces.iter().enumerate() {
        surface.validate(index)?;
        input_triangles += surface.corner_count() as u64 / 3;
    }
    if input_triangles > u64::from(u32::MAX / 3) {
        return Err(BakeError::TooLarge("mesh"));
    }

    let (geometry, triangles) = Geometry::weld(surfaces);
    let leaves = hierarchy::full_detail_pages(&geometry, triangles);
    if leaves.is_empty() {
        return Err(BakeError::NoTriangles);
    }
    let mut writer = Writer::new(&geometry, &leaves);
    let roots = hierarchy::simplify_to_roots(&geometry, leaves, &mut writer);
    let report = writer.finish(&roots, attachment, out)?;
    Ok(BakeReport { degenerate_triangles: input_triangles - report.triangles, ..report })
}
