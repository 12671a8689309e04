//! MBTiles: an SQLite database whose rows count from the south.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytes::Bytes;
use parking_lot::Mutex;
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::{Connection, OpenFlags, OptionalExtension};
use serde_json::Value;

use crate::files::digest;
use crate::key::MAX_ZOOM;
use crate::payload::MAX_TILE_BYTES;
use crate::{Files, Info, Options, SystemFiles, TileError, TileKey};

const COPY_STEP: usize = 4 << 20;

pub struct MbTiles {
    pub info: Arc<Info>,
    connection: Mutex<Connection>,
}

impl MbTiles {
    pub fn open(path: &str, options: &Options) -> Result<Self, TileError> {
        let path = options.files.system_path(path).map_or_else(|| copy_out(path, options), Ok)?;
        let not_mbtiles =
            |error| TileError::permanent(format_args!("it is not a valid MBTiles file ({error})"));
        let connection = connect(&path).map_err(not_mbtiles)?;
        // The metadata's zooms are often those of the planet that the file was cut from.
        let zooms = zooms(&connection).map_err(not_mbtiles)?;
        let info = Info::from_metadata(&metadata(&connection).unwrap_or_default());
        let info = info.with_zooms(zooms).ok_or_else(|| TileError::permanent("it holds no tiles"))?;
        Ok(Self { info: Arc::new(info), connection: Mutex::new(connection) })
    }

    pub fn read(&self, key: TileKey) -> Result<Option<Bytes>, TileError> {
        let connection = self.connection.lock();
        // A blob's length is known without reading it.
        let query =
            "SELECT CASE WHEN length(tile_data) <= ? THEN CAST(tile_data AS BLOB) END, length(tile_data)
            FROM tiles WHERE zoom_level = ? AND tile_column = ? AND tile_row = ?";
        let row = connection.prepare_cached(query).and_then(|mut query| {
            let arguments = (MAX_TILE_BYTES as u32, key.z, key.x, key.y_from_south());
            query.query_row(arguments, |row| <(Option<Vec<u8>>, Option<i64>)>::try_from(row))
        });
        match row.optional().map_err(TileError::temporary)? {
            Some((None, Some(_))) => Err(TileError::too_large(MAX_TILE_BYTES)),
            row => Ok(row.and_then(|(bytes, _)| bytes).map(Bytes::from)),
        }
    }
}

fn connect(path: &Path) -> rusqlite::Result<Connection> {
    // To read a file in WAL mode SQLite writes beside it, unless it is told that there is no log.
    let is_immutable = !Path::new(&format!("{}-wal", path.display())).exists();
    let escaped = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    Connection::open_with_flags(format!("file:{escaped}?immutable={}", u8::from(is_immutable)), flags)
}

fn zooms(connection: &Connection) -> rusqlite::Result<Vec<u8>> {
    let mut query = connection.prepare("SELECT 1 FROM tiles WHERE zoom_level = ? LIMIT 1")?;
    (0..=MAX_ZOOM)
        .filter_map(|zoom| query.exists([zoom]).map(|has| has.then_some(zoom)).transpose())
        .collect()
}

fn metadata(connection: &Connection) -> rusqlite::Result<Value> {
    let mut query =
        connection.prepare("SELECT name, CAST(value AS TEXT) FROM metadata WHERE name != 'json'")?;
    let pairs = query.query_map([], |row| Ok((row.get::<_, String>(0)?, row.get::<_, String>(1)?)))?;
    Ok(pairs.flatten().collect())
}

/// SQLite reads only system files. A copy from an earlier run is kept if it is still the same.
fn copy_out(path: &str, options: &Options) -> Result<PathBuf, TileError> {
    let Some(folder) = &options.cache_folder else {
        return Err(TileError::permanent("a packed MBTiles file needs a cache folder"));
    };
    let copy = folder.join(digest(path.as_bytes())).with_extension("mbtiles");
    let parts = || {
        let offsets = (0..).step_by(COPY_STEP);
        offsets.map(|offset| (offset, options.files.read(path, offset, COPY_STEP).map(|part| part.bytes)))
    };
    for (offset, bytes) in parts() {
        let bytes = bytes?;
        match SystemFiles.read(&copy.to_string_lossy(), offset, COPY_STEP) {
            Ok(copied) if copied.bytes == bytes && bytes.is_empty() => return Ok(copy),
            Ok(copied) if copied.bytes == bytes => {}
            _ => break,
        }
    }
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    for (_, bytes) in parts().take_while(|(_, bytes)| !bytes.as_ref().is_ok_and(Bytes::is_empty)) {
        draft.write_all(&bytes?)?;
    }
    draft.persist(&copy).map_err(|error| error.error)?;
    Ok(copy)
}
