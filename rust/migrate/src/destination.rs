//! A new save that gets its name only once it is whole.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use strata_store::{SaveFile, StoreError, log_of};
use tempfile::{TempDir, TempPath};

use crate::ImportError;

pub(crate) struct Destination {
    pub file: SaveFile,
    path: PathBuf,
    /// After the file, which must be closed before this is removed.
    scratch: TempDir,
}

const DRAFT: &str = "draft.sqlite";

impl Destination {
    pub fn create(path: &Path) -> Result<Self, ImportError> {
        let path = std::path::absolute(path).map_err(refused)?;
        // SQLite would play a log that is left over into the new file.
        if path.exists() || log_of(&path).exists() {
            return Err(ImportError::DestinationExists);
        }
        let folder = path.parent().unwrap_or(&path);
        std::fs::create_dir_all(folder).map_err(refused)?;
        let scratch = TempDir::with_prefix_in(".import-", folder).map_err(refused)?;
        Ok(Self { file: SaveFile::open(&scratch.path().join(DRAFT), Duration::ZERO)?, path, scratch })
    }

    pub fn finish(self) -> Result<(), ImportError> {
        let draft = self.scratch.path().join(DRAFT);
        drop(self.file);
        // Closing moves the log into the file, and leaves it only if that fails.
        if log_of(&draft).exists() {
            return Err(StoreError::Io("its log could not be moved into it".into()).into());
        }
        let draft = TempPath::try_from_path(draft).map_err(refused)?;
        draft.persist_noclobber(self.path).map_err(|failure| match failure.error.kind() {
            ErrorKind::AlreadyExists => ImportError::DestinationExists,
            _ => refused(failure.error),
        })
    }
}

fn refused(error: std::io::Error) -> ImportError {
    StoreError::CannotOpen(error.to_string()).into()
}
