//! Why a file cannot be read or written.

use rusqlite::ErrorCode;
use strata_voxel::ColumnPos;

use crate::FORMAT_VERSION;

/// Each completes a sentence that starts with the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StoreError {
    #[error("cannot grow, because the disk is full")]
    Full,
    #[error("is read-only")]
    ReadOnly,
    #[error("is locked by another terrain or program")]
    Locked,
    #[error("has format version {0}, and this version of Strata knows only {FORMAT_VERSION}")]
    Newer(i64),
    #[error("is not a Strata save")]
    Foreign,
    #[error("is not a Strata save, but one of Voxel Tools, which VoxelToolsImporter converts")]
    VoxelTools,
    #[error("is damaged ({0})")]
    Damaged(String),
    #[error("has damaged data for column ({}, {})", .0.x, .0.z)]
    DamagedColumn(ColumnPos),
    #[error("cannot be opened ({0})")]
    CannotOpen(String),
    #[error("cannot be read or written ({0})")]
    Io(String),
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => Self::Full,
            Some(ErrorCode::ReadOnly) => Self::ReadOnly,
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Self::Locked,
            Some(ErrorCode::NotADatabase) => Self::Foreign,
            Some(ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => Self::CannotOpen(error.to_string()),
            // A statement fails by itself only if the tables are not as they were made.
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::Unknown) | None => Self::Damaged(error.to_string()),
            Some(_) => Self::Io(error.to_string()),
        }
    }
}
