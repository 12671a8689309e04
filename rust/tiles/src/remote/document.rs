//! A URL that is no template: TileJSON or PMTiles, whatever its name says.

use std::sync::Arc;

use bytes::Bytes;

use super::client::{Outcome, Reply, Request};
use super::disk::Entry;
use super::server::{Server, entry_of, version_of};
use crate::archive::{self, Archive, HEAD_BYTES, Ranges, slice};
use crate::error::Cause;
use crate::payload::{MAX_TILE_BYTES, SQLITE_MAGIC, decompress, unpack_tile};
use crate::tilejson::TileSet;
use crate::{Location, Part, TileError, TileKey};

/// An archive is held in memory if its server ignores `Range`.
const MAX_WHOLE_ARCHIVE_BYTES: usize = 64 << 20;

/// How a server hands out its tiles.
pub enum Supply {
    Files(TileSet),
    Archive(Archive, Arc<Document>),
}

impl Supply {
    pub fn load(server: Arc<Server>, url: &str) -> Result<Self, TileError> {
        let fetch = |validator: &str| fetch_start(&server, url, validator);
        let read = |entry: &Entry| {
            if entry.body.starts_with(archive::MAGIC) {
                return Ok(Err(entry.clone()));
            }
            TileSet::from_tilejson(entry.body.clone(), &Location::Url(entry.url.clone())).map(Ok)
        };
        match server.load(url, fetch, read)? {
            Ok(set) => Ok(Self::Files(set)),
            Err(start) => {
                let document = Arc::new(Document { server, url: url.into(), start });
                let archive = Archive::open(document.clone()).inspect_err(|error| {
                    if !error.is_temporary() {
                        // The next run must ask again, since the archive may have been mended.
                        document.server.store(url, &Entry::default());
                    }
                })?;
                Ok(Self::Archive(archive, document))
            }
        }
    }

    /// Under which the disk keeps a tile.
    fn name_of(&self, key: TileKey) -> String {
        match self {
            Self::Files(set) => set.template.fill(key),
            Self::Archive(archive, document) => document.name_of(&archive.version(), key),
        }
    }

    /// The tile, if it can be had without a request.
    pub fn stored_tile(&self, server: &Server, key: TileKey) -> Option<Option<Bytes>> {
        unpack_tile(server.stored(&self.name_of(key)).filter(Entry::is_fresh)?.body).ok()
    }

    pub fn forget_tile(&self, server: &Server, key: TileKey) {
        server.store(&self.name_of(key), &Entry::default());
    }

    pub fn fetch_tile(&self, server: &Server, key: TileKey) -> Result<Option<Bytes>, TileError> {
        match self {
            Self::Files(set) => server
                .load_file(&set.template.fill(key), MAX_TILE_BYTES, |entry| unpack_tile(entry.body.clone())),
            Self::Archive(archive, document) => {
                let version = archive.version();
                let Some(packed) = archive.tile(key)? else { return Ok(None) };
                unpack_tile(packed.clone())
                    .inspect(|_| document.store(&document.name_of(&version, key), packed))
            }
        }
    }
}

/// The head of an archive, or the whole of anything else.
fn fetch_start(server: &Server, url: &str, validator: &str) -> Result<Reply, TileError> {
    let request = Request { url, range: Some(0..HEAD_BYTES as u64), limit: MAX_WHOLE_ARCHIVE_BYTES };
    let reply = server.client.get(&request, validator).map_err(|error| match error.cause {
        Cause::TooLarge => error.about("the server ignores Range and sends the whole file"),
        _ => error,
    })?;
    match reply.outcome {
        Outcome::Missing => Err(TileError::temporary("the server has no such file; check the URL")),
        _ if reply.body.starts_with(SQLITE_MAGIC) => {
            Err(TileError::permanent("MBTiles cannot be read from a server; download it, or use PMTiles"))
        }
        Outcome::Part if reply.body.len() >= HEAD_BYTES && !reply.body.starts_with(archive::MAGIC) => {
            server.client.get(&Request { url, range: None, limit: MAX_TILE_BYTES }, "")
        }
        _ => Ok(reply),
    }
}

pub struct Document {
    server: Arc<Server>,
    url: String,
    start: Entry,
}

impl Document {
    fn name_of(&self, version: &str, part: impl std::fmt::Display) -> String {
        format!("{} {version} {part}", self.url)
    }

    /// A part never expires, since its name holds the archive's version.
    fn store(&self, name: &str, body: Bytes) {
        self.server.store(
            name,
            &Entry { expires: self.start.expires.and(Some(u64::MAX)), body, ..Entry::default() },
        );
    }
}

impl Ranges for Document {
    fn head(&self, is_outdated: bool) -> Result<Part, TileError> {
        let mut start = self.start.clone();
        if is_outdated {
            start = entry_of(fetch_start(&self.server, &self.url, "")?);
            if !start.body.starts_with(archive::MAGIC) {
                return Err(TileError::temporary("it is no longer a PMTiles archive"));
            }
            self.server.store(&self.url, &start);
        }
        Ok(Part { bytes: start.body, version: start.version })
    }

    fn read(&self, head: &Part, offset: u64, length: usize, is_tile: bool) -> Result<Bytes, TileError> {
        let name = self.name_of(&head.version, format_args!("{offset}+{length}"));
        if !is_tile && let Some(entry) = self.server.stored(&name) {
            return Ok(entry.body);
        }
        let range = Some(offset..offset.saturating_add(length as u64));
        let reply =
            self.server.client.get(&Request { url: &self.url, range, limit: MAX_WHOLE_ARCHIVE_BYTES }, "")?;
        if version_of(&reply) != head.version {
            return Err(TileError::changed());
        }
        let start = reply.headers.content_range().map_or(0, |(start, _)| start);
        let bytes = offset.checked_sub(start).and_then(|offset| slice(&reply.body, offset, length));
        let bytes =
            bytes.ok_or_else(|| TileError::temporary("the server sent another range than was asked for"))?;
        if !is_tile {
            decompress(bytes.clone())?;
            self.store(&name, bytes.clone());
        }
        Ok(bytes)
    }
}
