//! Reads MagicaVoxel files, and matches their colours to blocks.

mod chunks;
mod colors;
mod model;
mod scene;

pub use colors::{Rgb, Swatch};
pub use model::{MAX_FILE_BYTES, Model};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum VoxError {
    #[error("it is not a MagicaVoxel file")]
    Foreign,
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
    #[error("it has more than {limit} {what}")]
    TooMany { what: &'static str, limit: usize },
    #[error("its scene spans {0}, but a structure has sides of up to 4,096 and at most 2^28 voxels")]
    TooLarge(glam::I64Vec3),
    #[error("it has no visible voxels")]
    Empty,
}

fn at_most(limit: usize, what: &'static str, count: usize) -> Result<(), VoxError> {
    if count <= limit { Ok(()) } else { Err(VoxError::TooMany { what, limit }) }
}
