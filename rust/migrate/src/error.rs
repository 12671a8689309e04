//! Why a save cannot be imported.

use std::collections::BTreeSet;

use glam::IVec3;
use strata_store::StoreError;

/// More missing ids than this are not listed.
pub(crate) const MAX_LISTED_IDS: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ImportError {
    #[error("the source cannot be read ({0})")]
    Unreadable(String),
    #[error("the source is neither a SQLite save of Voxel Tools nor a folder with a meta.vxrm")]
    Foreign,
    #[error("the source has {0}, which cannot be imported")]
    Unsupported(String),
    #[error("the source is damaged ({0})")]
    Damaged(String),
    #[error("the source's data block at voxel ({}, {}, {}) {flaw}", corner.x, corner.y, corner.z)]
    BadChunk { corner: IVec3, flaw: String },
    #[error("the source is not blocky: its voxels lie in other channels than TYPE")]
    NotBlocky,
    #[error("the table of block ids lacks {}", listed(.0))]
    MissingIds(BTreeSet<u64>),
    #[error("the destination exists already, or its -wal file does")]
    DestinationExists,
    #[error("the destination {0}")]
    Destination(#[from] StoreError),
    #[error("the import was cancelled")]
    Cancelled,
}

fn listed(ids: &BTreeSet<u64>) -> String {
    let shown: Vec<_> = ids.iter().take(MAX_LISTED_IDS).map(u64::to_string).collect();
    shown.join(", ") + if ids.len() > MAX_LISTED_IDS { " and more" } else { "" }
}

impl From<rusqlite::Error> for ImportError {
    fn from(error: rusqlite::Error) -> Self {
        match StoreError::from(error) {
            StoreError::Foreign => Self::Foreign,
            StoreError::Damaged(cause) => Self::Damaged(cause),
            StoreError::ReadOnly => {
                Self::Unreadable("a write to it was interrupted; open it once in Voxel Tools".into())
            }
            other => Self::Unreadable(format!("it {other}")),
        }
    }
}
