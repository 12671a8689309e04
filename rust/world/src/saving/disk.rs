//! The file, or the reason why it cannot be opened.

use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use strata_store::{SaveFile, StoreError};
use strata_voxel::{BlockTable, ColumnPos, SharedColumn};

use crate::edits::{Saved, Source, restore};

/// Long enough for a terrain that is being freed to let go of the file.
const PATIENCE: Duration = Duration::from_secs(2);

/// Its lock is taken before the world's, and is held for as long as edits are on their way to the file.
pub(crate) struct Disk {
    path: PathBuf,
    /// Opened by whichever thread needs it first.
    file: Option<Result<SaveFile, StoreError>>,
}

pub(crate) struct Read {
    pub saved: Saved,
    pub terrain: Option<SharedColumn>,
    pub error: Option<StoreError>,
}

impl Disk {
    pub fn new(path: PathBuf) -> Self {
        Self { path, file: None }
    }

    pub fn file(&mut self) -> Result<&mut SaveFile, StoreError> {
        self.file
            .get_or_insert_with(|| SaveFile::open(&self.path, PATIENCE))
            .as_mut()
            .map_err(|error| error.clone())
    }

    /// Tries again to open a file that could not be opened, or only for reading. Returns whether that has made
    /// it readable.
    pub fn retry(&mut self) -> bool {
        match self.file().map(|file| file.check_writable()) {
            Err(_) => {
                self.file = Some(SaveFile::open(&self.path, Duration::ZERO));
                return self.file().is_ok();
            }
            Ok(Err(StoreError::ReadOnly)) => {
                self.file = SaveFile::open(&self.path, Duration::ZERO).ok().map(Ok).or(self.file.take());
            }
            Ok(_) => {}
        }
        false
    }

    pub fn close(&mut self) {
        self.file = Some(Err(StoreError::Io("it was closed".into())));
    }

    /// `heights` are the generator's.
    pub fn read(&mut self, pos: ColumnPos, heights: Range<i32>, blocks: &BlockTable) -> Read {
        match self.file().and_then(|file| file.read(pos)) {
            Ok(mut column) => {
                let unknown_terrain = column.record.unknown_terrain(blocks);
                let terrain = column.record.terrain.take().map(|terrain| restore(&terrain, heights, blocks));
                let saved = Saved {
                    source: if column.is_damaged { Source::UnreadableFile } else { Source::File },
                    record: column.record,
                    has_terrain: terrain.is_some(),
                    unknown_terrain,
                    was_visited: column.was_visited,
                };
                Read { saved, terrain, error: column.is_damaged.then_some(StoreError::DamagedColumn(pos)) }
            }
            Err(error) => {
                // A locked file will take these edits later, and must not get a game's first-time gifts twice.
                let was_visited = error == StoreError::Locked;
                let saved = Saved { source: Source::UnreadableFile, was_visited, ..Saved::default() };
                Read { saved, terrain: None, error: Some(error) }
            }
        }
    }
}
