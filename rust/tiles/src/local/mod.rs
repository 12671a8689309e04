//! Sources on this machine, which are told apart by their contents.

mod folder;
mod mbtiles;

use std::sync::Arc;

use bytes::Bytes;

use self::folder::Folder;
use self::mbtiles::MbTiles;
use crate::archive::{self, Archive, HEAD_BYTES, Ranges};
use crate::files::if_found;
use crate::payload::{MAX_TILE_BYTES, SQLITE_MAGIC, unpack_tile};
use crate::tilejson::TileSet;
use crate::{Files, Info, Location, Options, Part, TileError, TileKey};

pub enum Local {
    Folder(Folder),
    MbTiles(MbTiles),
    Archive(Archive),
}

pub enum Found {
    Local(Local),
    /// A TileJSON file whose tiles are on a server.
    Remote(TileSet),
}

impl Local {
    pub fn open(path: &str, options: &Options) -> Result<Found, TileError> {
        let (files, location) = (&options.files, Location::Path(path.into()));
        if files.is_folder(path) {
            return Ok(Found::Local(Self::Folder(Folder::open(path, files)?)));
        }
        let set = match if_found(files.read(path, 0, 16))?.map(|part| part.bytes) {
            None => TileSet::from_template(&location)?
                .ok_or_else(|| TileError::permanent("there is no such file or folder"))?,
            Some(start) if start.starts_with(archive::MAGIC) => {
                let file = ArchiveFile { files: files.clone(), path: path.into() };
                return Ok(Found::Local(Self::Archive(Archive::open(Arc::new(file))?)));
            }
            Some(start) if start.starts_with(SQLITE_MAGIC) => {
                return Ok(Found::Local(Self::MbTiles(MbTiles::open(path, options)?)));
            }
            Some(start) if start.windows(9).any(|word| word == b"OSMHeader") => {
                return Err(TileError::permanent(
                    "it is raw OpenStreetMap data; Planetiler or tilemaker can turn it into tiles",
                ));
            }
            Some(_) => {
                let bytes = files.read_whole(path, MAX_TILE_BYTES).map_err(|error| {
                    error.about("it is neither PMTiles nor MBTiles, and cannot be read as TileJSON")
                })?;
                TileSet::from_tilejson(bytes.unwrap_or_default(), &location)?
            }
        };
        if set.is_remote {
            return Ok(Found::Remote(set));
        }
        Ok(Found::Local(Self::Folder(Folder::with_template(set, files)?)))
    }

    pub fn info(&self) -> Arc<Info> {
        match self {
            Self::Folder(Folder { info, .. }) | Self::MbTiles(MbTiles { info, .. }) => info.clone(),
            Self::Archive(archive) => archive.info(),
        }
    }

    pub fn tile(&self, key: TileKey) -> Result<Option<Bytes>, TileError> {
        let packed = match self {
            Self::Folder(folder) => folder.read(key)?,
            Self::MbTiles(database) => database.read(key)?,
            Self::Archive(archive) => archive.tile(key)?,
        };
        packed.map_or(Ok(None), unpack_tile)
    }
}

struct ArchiveFile {
    files: Arc<dyn Files>,
    path: String,
}

impl Ranges for ArchiveFile {
    fn head(&self, _is_outdated: bool) -> Result<Part, TileError> {
        Ok(self.files.read(&self.path, 0, HEAD_BYTES)?)
    }

    fn read(&self, head: &Part, offset: u64, length: usize, _is_tile: bool) -> Result<Bytes, TileError> {
        let part = self.files.read(&self.path, offset, length)?;
        if part.version == head.version { Ok(part.bytes) } else { Err(TileError::changed()) }
    }
}
