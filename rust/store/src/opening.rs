//! Opens or makes a file, and writes nothing to one that is not a save of this version.

use std::fmt::Write;
use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, OpenFlags};

use crate::StoreError;
use crate::log_lock::log_of;

pub const FORMAT_VERSION: i64 = 1;
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"Stra");
const SCHEMA: &str = include_str!("schema.sql");

/// A file that can be written stays locked until the connection is closed.
pub(crate) fn connect(path: &Path, patience: Duration) -> Result<Connection, StoreError> {
    let cannot_open = |error: std::io::Error| StoreError::CannotOpen(error.to_string());
    path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(cannot_open)?;
    let found = path.metadata().ok();
    // SQLite would take a single byte for an empty database.
    if found.as_ref().is_some_and(|file| file.len() == 1) {
        return Err(StoreError::Foreign);
    } else if found.is_some_and(|file| file.is_file() && file.permissions().readonly()) {
        return connect_read_only(path);
    }
    let flags =
        OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(path, flags)?;
    if connection.is_readonly("main")? {
        return connect_read_only(path);
    }
    connection.busy_timeout(patience)?;
    connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE; PRAGMA trusted_schema = OFF")?;
    let is_new = identify(&connection)?;
    connection.execute_batch(
        "PRAGMA page_size = 8192; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
         PRAGMA journal_size_limit = 8388608; PRAGMA cell_size_check = ON",
    )?;
    let transaction = connection.unchecked_transaction()?;
    if is_new {
        transaction.execute_batch(SCHEMA)?;
        transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
        transaction.pragma_update(None, "user_version", FORMAT_VERSION)?;
    }
    transaction.commit()?;
    Ok(connection)
}

fn connect_read_only(path: &Path) -> Result<Connection, StoreError> {
    let mut uri = String::from("file:");
    for byte in path.as_os_str().as_encoded_bytes() {
        write!(uri, "%{byte:02x}").expect("a string takes any text");
    }
    // Without a log to read, nothing need be made beside the file, which may lie in a read-only folder.
    if !log_of(path).exists() {
        uri.push_str("?immutable=1");
    }
    let flags =
        OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(uri, flags)?;
    connection.busy_timeout(Duration::ZERO)?;
    if identify(&connection)? { Err(StoreError::ReadOnly) } else { Ok(connection) }
}

/// Returns whether the database is still empty.
fn identify(connection: &Connection) -> Result<bool, StoreError> {
    let number = |query: &str| connection.query_row(query, [], |row| row.get::<_, i64>(0));
    let (application, version) = (number("PRAGMA application_id")?, number("PRAGMA user_version")?);
    if application == i64::from(APPLICATION_ID) {
        return match version {
            FORMAT_VERSION => Ok(false),
            ..FORMAT_VERSION => Err(StoreError::Damaged(format!("there is no format version {version}"))),
            _ => Err(StoreError::Newer(version)),
        };
    } else if [application, version, number("SELECT count(*) FROM sqlite_schema")?] == [0; 3] {
        return Ok(true);
    }
    match number("SELECT count(*) FROM sqlite_schema WHERE name IN ('meta', 'blocks', 'channels')")? {
        3 => Err(StoreError::VoxelTools),
        _ => Err(StoreError::Foreign),
    }
}
