//! PMTiles, from wherever ranges of bytes can be had.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use bytes::Bytes;
use parking_lot::{Mutex, RwLock};
use pmtiles::{
    AsyncBackend, AsyncPmTilesReader, BackendResponse, Compression, DirEntry, Directory, DirectoryCache,
    PmtError, PmtResult, TileCoord, TileId, TileType,
};
use pollster::block_on;
use quick_cache::Weighter;
use quick_cache::sync::Cache;

use crate::error::Cause;
use crate::payload::{MAX_TILE_BYTES, decompress};
use crate::{Info, Part, TileError, TileKey};

/// Also starts the old versions, which get an error of their own.
pub const MAGIC: &[u8] = b"PM";
/// The header and the root directory lie within these.
pub const HEAD_BYTES: usize = 16_384;
const DIRECTORY_CACHE_BYTES: u64 = 16 << 20;

pub trait Ranges: Send + Sync {
    /// At least the first [`HEAD_BYTES`], and perhaps the whole archive.
    fn head(&self, is_outdated: bool) -> Result<Part, TileError>;

    /// Fails with [`TileError::changed`] if the archive is no longer the one that `head` came from.
    fn read(&self, head: &Part, offset: u64, length: usize, is_tile: bool) -> Result<Bytes, TileError>;
}

pub struct Archive {
    ranges: Arc<dyn Ranges>,
    current: RwLock<Arc<Edition>>,
    reopening: Mutex<()>,
}

impl Archive {
    pub fn open(ranges: Arc<dyn Ranges>) -> Result<Self, TileError> {
        let edition = match Edition::open(&ranges, false) {
            Err(error) if error.cause == Cause::Changed => Edition::open(&ranges, true)?,
            other => other?,
        };
        Ok(Self { ranges, current: RwLock::new(edition), reopening: Mutex::new(()) })
    }

    pub fn info(&self) -> Arc<Info> {
        self.current.read().info.clone()
    }

    /// Differs between the versions of an archive.
    pub fn version(&self) -> String {
        self.current.read().version.clone()
    }

    /// As it is stored.
    pub fn tile(&self, key: TileKey) -> Result<Option<Bytes>, TileError> {
        let edition = self.current.read().clone();
        match edition.tile(key) {
            Err(error) if error.cause == Cause::Changed => self.replace(&edition)?.tile(key),
            other => other,
        }
    }

    fn replace(&self, outdated: &Arc<Edition>) -> Result<Arc<Edition>, TileError> {
        let _alone = self.reopening.lock();
        if Arc::ptr_eq(&self.current.read(), outdated) {
            let edition = Edition::open(&self.ranges, true)?;
            *self.current.write() = edition;
        }
        Ok(self.current.read().clone())
    }
}

/// One version of the archive.
struct Edition {
    reader: AsyncPmTilesReader<Backend, Directories>,
    info: Arc<Info>,
    version: String,
}

impl Edition {
    fn open(ranges: &Arc<dyn Ranges>, is_outdated: bool) -> Result<Arc<Self>, TileError> {
        let backend = Backend { ranges: ranges.clone(), head: ranges.head(is_outdated)? };
        let version = backend.head.version.clone();
        let directories = Directories(Cache::with_weighter(64, DIRECTORY_CACHE_BYTES, DirectoryBytes));
        let reader = block_on(AsyncPmTilesReader::try_from_cached_source(backend, directories))?;
        let header = reader.get_header();
        if let compression @ (Compression::Brotli | Compression::Zstd) = header.tile_compression {
            return Err(PmtError::UnsupportedCompression(compression).into());
        }
        if let kind @ (TileType::Jpeg | TileType::Avif | TileType::Mlt) = header.tile_type {
            let kind = kind.content_type();
            return Err(TileError::permanent(format_args!("its tiles are {kind}, not MVT, PNG or WebP")));
        }
        let metadata = match block_on(reader.get_metadata()) {
            Err(PmtError::InvalidMetadata | PmtError::InvalidMetadataUtf8Encoding(_)) => String::new(),
            other => other?,
        };
        let info = Info::from_metadata(&serde_json::from_str(&metadata).unwrap_or_default());
        let info = info.with_zooms([header.min_zoom, header.max_zoom]).unwrap_or_default();
        Ok(Arc::new(Self { reader, info: Arc::new(info), version }))
    }

    fn tile(&self, key: TileKey) -> Result<Option<Bytes>, TileError> {
        Ok(block_on(self.reader.get_tile(TileCoord::new(key.z, key.x, key.y)?))?)
    }
}

struct Backend {
    ranges: Arc<dyn Ranges>,
    head: Part,
}

impl Backend {
    /// The library keeps these fields of the header to itself.
    fn tile_section(&self) -> Option<Range<u64>> {
        let field = |at: usize| Some(u64::from_le_bytes(*self.head.bytes.get(at..)?.first_chunk()?));
        Some(field(56)?..field(56)?.checked_add(field(64)?)?)
    }

    fn read_checked(&self, offset: u64, length: usize) -> Result<Bytes, TileError> {
        if offset == 0 {
            return Ok(self.head.bytes.slice(..length.min(self.head.bytes.len())));
        }
        if length > MAX_TILE_BYTES {
            return Err(TileError::too_large(MAX_TILE_BYTES));
        }
        let is_tile = self.tile_section().is_some_and(|section| section.contains(&offset));
        let bytes = match slice(&self.head.bytes, offset, length) {
            Some(bytes) => bytes,
            None => self.ranges.read(&self.head, offset, length, is_tile)?,
        };
        if !is_tile {
            // The library would decompress a directory without a limit.
            decompress(bytes.clone())?;
        }
        Ok(bytes)
    }
}

pub fn slice(whole: &Bytes, offset: u64, length: usize) -> Option<Bytes> {
    Some(whole.slice_ref(whole.get(usize::try_from(offset).ok()?..)?.get(..length)?))
}

impl AsyncBackend for Backend {
    async fn read(&self, offset: u64, length: usize) -> PmtResult<BackendResponse> {
        Ok(BackendResponse::new(self.read_checked(offset, length).map_err(io::Error::other)?))
    }
}

#[derive(Clone)]
struct DirectoryBytes;

impl Weighter<u64, Arc<Directory>> for DirectoryBytes {
    fn weight(&self, _offset: &u64, directory: &Arc<Directory>) -> u64 {
        directory.get_approx_byte_size() as u64 + 64
    }
}

struct Directories(Cache<u64, Arc<Directory>, DirectoryBytes>);

impl DirectoryCache for Directories {
    async fn get_dir_entry_or_insert(
        &self,
        offset: u64,
        tile_id: TileId,
        fetcher: impl Future<Output = PmtResult<Directory>> + Send,
    ) -> PmtResult<Option<DirEntry>> {
        let directory = self.0.get_or_insert_async(&offset, async { fetcher.await.map(Arc::new) }).await?;
        Ok(directory.find_tile_id(tile_id).copied())
    }
}

impl From<PmtError> for TileError {
    fn from(error: PmtError) -> Self {
        match error {
            PmtError::Reading(error) => error.into(),
            PmtError::UnexpectedNumberOfBytesReturned(..) => Self::temporary("the archive is cut short"),
            PmtError::UnsupportedPmTilesVersion => {
                Self::permanent("it is older than PMTiles 3; `pmtiles convert` updates it")
            }
            PmtError::UnsupportedCompression(kind) => {
                Self::permanent(format_args!("its compression is {kind:?}, and only gzip is supported"))
            }
            other => Self::permanent(format_args!("it is not a valid PMTiles archive ({other})")),
        }
    }
}
