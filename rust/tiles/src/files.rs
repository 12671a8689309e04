//! Reading paths, which may lead into a game's pack.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use bytes::Bytes;

use crate::TileError;

/// Some bytes of a file.
#[derive(Clone)]
pub struct Part {
    pub bytes: Bytes,
    /// Differs between two reads if the file was replaced in between.
    pub version: String,
}

/// Both reading methods fail with `NotFound` for a path that does not exist.
pub trait Files: Send + Sync {
    /// Gives fewer than `length` bytes only at the end of the file.
    fn read(&self, path: &str, offset: u64, length: usize) -> io::Result<Part>;

    /// The names of a folder's files and folders.
    fn list(&self, folder: &str) -> io::Result<Vec<String>>;

    fn is_folder(&self, path: &str) -> bool;

    /// Where other libraries can open the file, if they can.
    fn system_path(&self, path: &str) -> Option<PathBuf>;
}

impl dyn Files {
    pub(crate) fn read_whole(&self, path: &str, limit: usize) -> Result<Option<Bytes>, TileError> {
        match if_found(self.read(path, 0, limit + 1))? {
            Some(part) if part.bytes.len() > limit => Err(TileError::too_large(limit)),
            part => Ok(part.map(|part| part.bytes)),
        }
    }
}

pub fn if_found<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

pub struct SystemFiles;

impl Files for SystemFiles {
    fn read(&self, path: &str, offset: u64, length: usize) -> io::Result<Part> {
        let mut file = File::open(path)?;
        let metadata = file.metadata()?;
        let length = metadata.len().saturating_sub(offset).min(length as u64);
        let mut bytes = Vec::with_capacity(length as usize);
        file.seek(SeekFrom::Start(offset.min(metadata.len())))?;
        file.take(length).read_to_end(&mut bytes)?;
        Ok(Part {
            bytes: bytes.into(),
            version: format!("{} {:?}", metadata.len(), metadata.modified().ok()),
        })
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into())).collect()
    }

    fn is_folder(&self, path: &str) -> bool {
        Path::new(path).is_dir()
    }

    fn system_path(&self, path: &str) -> Option<PathBuf> {
        Some(path.into())
    }
}

/// Names something in the cache without giving away a key that is part of it.
pub fn digest(bytes: &[u8]) -> String {
    let digest = ring::digest::digest(&ring::digest::SHA256, bytes);
    digest.as_ref()[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}
