//! A save of `VoxelStreamSQLite`, in schema 0 or 1.

use std::path::Path;

use glam::{I64Vec3, IVec3};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags};

use crate::ImportError;
use crate::container::check_length;
use crate::source::{Entry, Index, Source, numbers_in, unreadable};

pub(crate) struct Database(Connection);

impl Database {
    pub fn open(path: &Path, index: &mut Index) -> Result<Self, ImportError> {
        // SQLite would take a relative path that starts with `file:` for a URI.
        let path = std::path::absolute(path).map_err(unreadable(path))?;
        let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        // One transaction, so that all chunks are of one moment.
        connection.execute_batch("PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON; BEGIN")?;
        let number = |query| connection.query_row(query, [], |row| row.get::<_, i64>(0));
        if number("SELECT count(*) FROM sqlite_schema WHERE type = 'table' AND name IN ('meta', 'blocks')")?
            != 2
        {
            return Err(ImportError::Foreign);
        }
        let format = match number("SELECT version FROM meta")? {
            0 => 0,
            1 => number("SELECT coordinate_format FROM meta")?,
            other => return Err(ImportError::Unsupported(format!("SQLite schema version {other}"))),
        };
        if !(0..4).contains(&format) {
            return Err(ImportError::Unsupported(format!("coordinate format {format}")));
        }
        index.set_edge(number("SELECT block_size_po2 FROM meta")?)?;
        let database = Self(connection);
        database.list(format, index)?;
        Ok(database)
    }

    fn list(&self, format: i64, index: &mut Index) -> Result<(), ImportError> {
        // A row without voxels holds only instances.
        let mut statement =
            self.0.prepare("SELECT rowid, loc, length(vb) FROM blocks WHERE length(vb) > 0")?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            let id = row.get(0)?;
            let (position, lod) = locate(row.get_ref(1)?, format)
                .ok_or_else(|| ImportError::Damaged(format!("row {id} has no valid coordinates")))?;
            if lod == 0 {
                index.add(position, 0, id)?;
                let length = row.get::<_, i64>(2)? as u64;
                check_length(length).map_err(|flaw| index.entries[index.entries.len() - 1].error(flaw))?;
            }
        }
        Ok(())
    }
}

impl Source for Database {
    fn read(&mut self, entry: &Entry) -> Result<Vec<u8>, ImportError> {
        let mut statement = self.0.prepare_cached("SELECT vb FROM blocks WHERE rowid = ?")?;
        Ok(statement.query_row([entry.address], |row| row.get(0))?)
    }
}

/// A key's position in chunks, and its level of detail.
fn locate(key: ValueRef, format: i64) -> Option<(I64Vec3, u128)> {
    // Three signed fields from the lowest bit up, and the level above them.
    let unpack = |key: u128, bits: u32| {
        let field = |index: u32| ((key >> (index * bits)) as i64) << (64 - bits) >> (64 - bits);
        (I64Vec3::new(field(0), field(1), field(2)), key >> (3 * bits))
    };
    match (format, key) {
        (0 | 1, ValueRef::Integer(key)) => {
            let (zyx, lod) = unpack((key as u64).into(), if format == 0 { 16 } else { 19 });
            Some((I64Vec3::new(zyx.z, zyx.y, zyx.x), lod))
        }
        (2, ValueRef::Text(key)) => {
            let [x, y, z, lod] = numbers_in(str::from_utf8(key).ok()?, ',')?;
            Some((IVec3::new(x, y, z).as_i64vec3(), lod.try_into().ok()?))
        }
        (3, ValueRef::Blob(key)) if key.len() == 10 => {
            let mut bytes = [0; 16];
            bytes[..10].copy_from_slice(key);
            Some(unpack(u128::from_le_bytes(bytes), 25))
        }
        _ => None,
    }
}
