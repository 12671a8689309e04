//! What the two kinds of save have in common: a list of chunks, and a way to read each.

use std::path::Path;

use glam::{I64Vec3, IVec3};
use strata_voxel::WORLD_LIMIT;

use crate::ImportError;
use crate::regions::Regions;
use crate::sqlite::Database;

const MAX_CHUNKS: usize = 1 << 24;
/// A loaded column takes memory for every section between its lowest and its highest.
const MAX_HEIGHT: i32 = 16_384;

pub(crate) trait Source {
    /// The chunk's bytes, still compressed.
    fn read(&mut self, entry: &Entry) -> Result<Vec<u8>, ImportError>;
}

pub(crate) struct Entry {
    /// Its lowest voxel.
    pub corner: IVec3,
    /// Which of the source's files holds it.
    pub file: u32,
    /// Its row or its offset there.
    pub address: i64,
}

impl Entry {
    pub fn error(&self, flaw: String) -> ImportError {
        ImportError::BadChunk { corner: self.corner, flaw }
    }
}

/// The chunks of full detail. Coarser ones are made from these.
#[derive(Default)]
pub(crate) struct Index {
    /// The voxels along a chunk's side.
    pub edge: i32,
    pub entries: Vec<Entry>,
}

impl Index {
    pub fn set_edge(&mut self, exponent: i64) -> Result<(), ImportError> {
        if !(1..=6).contains(&exponent) {
            return Err(ImportError::Unsupported(format!("data blocks of 2^{exponent} voxels a side")));
        }
        self.edge = 1 << exponent;
        Ok(())
    }

    /// `position` is counted in chunks.
    pub fn add(&mut self, position: I64Vec3, file: u32, address: i64) -> Result<(), ImportError> {
        let corner = position * i64::from(self.edge);
        let limit = IVec3::new(WORLD_LIMIT, MAX_HEIGHT, WORLD_LIMIT).as_i64vec3();
        if corner.cmplt(-limit).any() || corner.cmpge(limit).any() {
            return Err(ImportError::Unsupported(format!("voxels at {corner}, past the limits of ±{limit}")));
        } else if self.entries.len() == MAX_CHUNKS {
            return Err(ImportError::Unsupported(format!("over {MAX_CHUNKS} data blocks")));
        }
        self.entries.push(Entry { corner: corner.as_ivec3(), file, address });
        Ok(())
    }
}

/// The entries come column by column.
pub(crate) fn open(path: &Path) -> Result<(Box<dyn Source>, Index), ImportError> {
    let mut index = Index::default();
    let source: Box<dyn Source> = match path.metadata().map_err(unreadable(path))? {
        found if found.is_dir() => Box::new(Regions::open(path, &mut index)?),
        found if found.is_file() => Box::new(Database::open(path, &mut index)?),
        _ => return Err(ImportError::Foreign),
    };
    index
        .entries
        .sort_unstable_by_key(|&Entry { corner, .. }| (corner.x >> 4, corner.z >> 4, corner.to_array()));
    if let Some([entry, _]) = index.entries.array_windows().find(|[a, b]| a.corner == b.corner) {
        return Err(entry.error("is saved twice".into()));
    }
    Ok((source, index))
}

pub(crate) fn unreadable(path: &Path) -> impl Fn(std::io::Error) -> ImportError {
    move |error| match error.kind() {
        std::io::ErrorKind::UnexpectedEof => ImportError::Damaged(format!("{} is cut short", path.display())),
        _ => ImportError::Unreadable(format!("{}: {error}", path.display())),
    }
}

/// Exactly `N` whole numbers with a separator between them.
pub(crate) fn numbers_in<const N: usize>(text: &str, separator: char) -> Option<[i32; N]> {
    text.split(separator).map(|part| part.parse().ok()).collect::<Option<Vec<_>>>()?.try_into().ok()
}
