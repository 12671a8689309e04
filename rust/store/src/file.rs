//! Reads columns from a save, and adds batches to it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, OptionalExtension, Params, params};
use strata_voxel::{ColumnPos, ColumnSet};

use crate::codec::{decode, encode};
use crate::log_lock::lock_log;
use crate::opening::connect;
use crate::{Batch, FingerprintPart, Patch, Record, StoreError};

type Result<T> = std::result::Result<T, StoreError>;

const TERRAIN: &str = "SELECT key, patch FROM terrain WHERE key = ?";
const EDITS: &str = "SELECT key, patch FROM edits WHERE key = ?";
const JOURNAL: &str = "SELECT turn, patch FROM journal WHERE key = ? ORDER BY turn";
const LAST_OF_JOURNAL: &str = "SELECT turn, patch FROM journal WHERE key = ? ORDER BY turn DESC LIMIT 1";

pub struct SaveFile {
    connection: Connection,
    _log_lock: Option<std::fs::File>,
    path: PathBuf,
    identity: Option<Identity>,
    /// Why nothing may be written: the file is read-only, or SQLite has found it damaged.
    refusal: Option<StoreError>,
}

#[derive(Debug, Default)]
pub struct SavedColumn {
    /// Without the rows that are damaged.
    pub record: Record,
    pub was_visited: bool,
    pub is_damaged: bool,
}

/// Found without opening the file, since closing it again would drop SQLite's locks.
type Identity = (u64, u64);

fn identity_of(path: &Path) -> Option<Identity> {
    let _metadata = path.metadata().ok()?;
    #[cfg(unix)]
    return Some((
        std::os::unix::fs::MetadataExt::dev(&_metadata),
        std::os::unix::fs::MetadataExt::ino(&_metadata),
    ));
    // There, a file that is open cannot be replaced.
    #[cfg(not(unix))]
    Some((0, 0))
}

fn key_of(pos: ColumnPos) -> i64 {
    (i64::from(pos.x) << 32) + i64::from(pos.z)
}

fn column_of(key: i64) -> ColumnPos {
    ColumnPos::new((key.wrapping_sub((key as i32).into()) >> 32) as i32, key as i32)
}

impl SaveFile {
    /// Makes the file and its folders if they are missing. Waits up to `patience` for another user's lock.
    pub fn open(path: &Path, patience: Duration) -> Result<Self> {
        // The log may be replaced on connecting, so it is tried before that and locked after.
        lock_log(path, patience)?;
        let connection = connect(path, patience)?;
        let refusal = connection.is_readonly("main")?.then_some(StoreError::ReadOnly);
        let _log_lock = if refusal.is_none() { lock_log(path, patience)? } else { None };
        Ok(Self { connection, _log_lock, path: path.into(), identity: identity_of(path), refusal })
    }

    pub fn check_writable(&self) -> Result<()> {
        match &self.refusal {
            Some(error) => Err(error.clone()),
            // Some systems let an open file be deleted, and what is written to it then is lost.
            None if identity_of(&self.path) != self.identity => {
                Err(StoreError::Io("it was moved, replaced or deleted".into()))
            }
            None => Ok(()),
        }
    }

    /// Writing to a database whose structure is damaged could destroy what is left.
    fn guarded<T>(&mut self, action: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        action(self).inspect_err(|error| {
            if let StoreError::Damaged(_) = error {
                self.refusal = Some(error.clone());
            }
        })
    }

    pub fn read(&mut self, pos: ColumnPos) -> Result<SavedColumn> {
        self.read_parts(pos, true)
    }

    /// Without the terrain, which is most of the work.
    pub fn read_edits(&mut self, pos: ColumnPos) -> Result<Record> {
        Ok(self.read_parts(pos, false)?.record)
    }

    fn read_parts(&mut self, pos: ColumnPos, with_terrain: bool) -> Result<SavedColumn> {
        self.guarded(|file| {
            let mut is_damaged = false;
            let mut sound = |query| -> Result<Vec<Patch>> {
                let rows = file.patches(query, key_of(pos))?;
                is_damaged |= rows.iter().any(|(_, patch)| patch.is_none());
                Ok(rows.into_iter().filter_map(|(_, patch)| patch).collect())
            };
            let record = Record {
                terrain: if with_terrain { sound(TERRAIN)?.pop().map(Box::new) } else { None },
                edits: sound(EDITS)?.pop().unwrap_or_default(),
                journal: sound(JOURNAL)?,
                replaces: false,
            };
            let (square, bit) = ColumnSet::square_and_bit(pos);
            let bits = file.number("SELECT bits FROM visited WHERE key = ?", [key_of(square)])?;
            Ok(SavedColumn { record, was_visited: bits.unwrap_or(0) as u64 & bit != 0, is_damaged })
        })
    }

    /// Whether the column's terrain is kept, so that it need not be generated.
    pub fn has_terrain(&mut self, pos: ColumnPos) -> Result<bool> {
        self.guarded(|file| Ok(file.number("SELECT 1 FROM terrain WHERE key = ?", [key_of(pos)])?.is_some()))
    }

    /// The columns from `low` to `high` that pass `is_wanted` and may differ from what is generated.
    pub fn columns(
        &mut self,
        [low, high]: [ColumnPos; 2],
        is_wanted: impl Fn(ColumnPos) -> bool,
    ) -> Result<Vec<ColumnPos>> {
        self.guarded(|file| {
            let mut statement = file.connection.prepare_cached(
                "SELECT key FROM terrain WHERE key BETWEEN ?1 AND ?2
                 UNION SELECT key FROM edits WHERE key BETWEEN ?1 AND ?2
                 UNION SELECT key FROM journal WHERE key BETWEEN ?1 AND ?2",
            )?;
            let mut columns = Vec::new();
            for pos in statement.query_map([low, high].map(key_of), |row| row.get(0).map(column_of))? {
                columns.extend(Some(pos?).filter(|&pos| (low.z..=high.z).contains(&pos.z) && is_wanted(pos)));
            }
            Ok(columns)
        })
    }

    /// Once this returns `Ok`, the batch is on the disk.
    pub fn write(&mut self, batch: &Batch) -> Result<()> {
        self.check_writable()?;
        if batch.is_empty() {
            return Ok(());
        }
        self.guarded(|file| {
            let transaction = file.connection.unchecked_transaction()?;
            let revision =
                file.number("UPDATE info SET value = value + 1 WHERE name = 'revision' RETURNING value", [])?;
            let mut columns: Vec<_> = batch.columns.iter().collect();
            columns.sort_unstable_by_key(|(pos, _)| **pos);
            for (&pos, record) in columns {
                file.write_column(key_of(pos), record, revision.unwrap_or(0))?;
            }
            for (square, bits) in batch.visited.squares() {
                file.execute(
                    "INSERT INTO visited VALUES (?1, ?2) ON CONFLICT DO UPDATE SET bits = bits | ?2",
                    [key_of(square), bits as i64],
                )?;
            }
            Ok(transaction.commit()?)
        })
    }

    fn write_column(&self, key: i64, record: &Record, revision: i64) -> Result<()> {
        let put =
            |statement, patch: &Patch| self.execute(statement, params![key, revision, encode(key, patch)]);
        if let Some(terrain) = &record.terrain {
            put("INSERT OR IGNORE INTO terrain VALUES (?, ?, ?)", terrain)?;
        }
        if !record.has_edits() && !record.replaces {
            return Ok(());
        }
        // Only the rows that the record can join are read. After a damaged one, it goes into the journal.
        let mut merged = Record::default();
        let mut can_write_edits = true;
        if record.replaces {
            self.execute("DELETE FROM edits WHERE key = ?", [key])?;
            self.execute("DELETE FROM journal WHERE key = ?", [key])?;
        } else if let Some((turn, last)) = self.patches(LAST_OF_JOURNAL, key)?.pop() {
            can_write_edits = false;
            if let Some(last) = last {
                self.execute("DELETE FROM journal WHERE turn = ?", [turn])?;
                merged.journal.push(last);
            }
        } else if !record.edits.is_empty()
            && let Some((_, edits)) = self.patches(EDITS, key)?.pop()
        {
            can_write_edits = edits.is_some();
            merged.edits = edits.unwrap_or_default();
        }
        if !can_write_edits && !merged.has_journal() {
            merged.journal.push(Patch::default());
        }
        merged.absorb(record);
        if !merged.edits.is_empty() {
            merged.edits.layer.tidy();
            put("INSERT OR REPLACE INTO edits VALUES (?, ?, ?)", &merged.edits)?;
        }
        let mut entries = merged.journal.iter().filter(|entry| !entry.is_empty());
        entries.try_for_each(|entry| put("INSERT INTO journal VALUES (NULL, ?, ?, ?)", entry))
    }

    /// Moves SQLite's log into the file, so that a copy of the file alone is a whole save. If that fails, as on a
    /// full disk, the log still holds everything.
    pub fn checkpoint(&self) {
        self.connection.execute_batch("PRAGMA wal_checkpoint(RESTART)").ok();
    }

    /// Records a part of the generator's fingerprint, and returns whether the file had another hash for it. The
    /// hashes of columns are then forgotten, so that one change is noticed once.
    pub fn update_fingerprint(&mut self, (part, hash): &FingerprintPart) -> Result<bool> {
        self.guarded(|file| {
            let known = file.number("SELECT hash FROM fingerprint WHERE part = ?", [part])?;
            let differs = known.is_some_and(|known| known != i64::from(*hash));
            if file.refusal.is_none() && (differs || known.is_none()) {
                let transaction = file.connection.unchecked_transaction()?;
                file.execute("DELETE FROM fingerprint WHERE ? AND part LIKE 'column %'", [differs])?;
                file.execute("INSERT OR REPLACE INTO fingerprint VALUES (?, ?)", params![part, hash])?;
                transaction.commit()?;
            }
            Ok(differs)
        })
    }

    fn execute(&self, statement: &str, parameters: impl Params) -> Result<()> {
        self.connection.prepare_cached(statement)?.execute(parameters)?;
        Ok(())
    }

    fn number(&self, query: &str, parameters: impl Params) -> Result<Option<i64>> {
        Ok(self.connection.prepare_cached(query)?.query_row(parameters, |row| row.get(0)).optional()?)
    }

    /// Each row's id and its patch, unless that is damaged.
    fn patches(&self, query: &str, key: i64) -> Result<Vec<(i64, Option<Patch>)>> {
        let mut statement = self.connection.prepare_cached(query)?;
        let rows = statement.query_map([key], |row| {
            Ok((row.get(0)?, row.get_ref(1)?.as_blob().ok().and_then(|bytes| decode(key, bytes))))
        })?;
        Ok(rows.collect::<rusqlite::Result<_>>()?)
    }
}

#[cfg(test)]
mod tests {
    use strata_voxel::{Cell, Spot};

    use super::*;

    #[test]
    fn a_full_disk_takes_none_of_a_batch_until_there_is_room() {
        let folder = tempfile::tempdir().unwrap();
        let mut file = SaveFile::open(&folder.path().join("world.sqlite"), Duration::ZERO).unwrap();
        let (mut batch, spot) = (Batch::default(), Spot { height: 0, cell: Cell::new(0, 0, 0) });
        for x in 0..100 {
            batch.columns.entry(ColumnPos::new(x, 0)).or_default().set_metadata(spot, Some([0; 5000].into()));
        }
        for (pages, result, columns) in [(30, Err(StoreError::Full), 0), (1000, Ok(()), 100)] {
            file.connection.pragma_update(None, "max_page_count", pages).unwrap();
            assert_eq!(file.write(&batch), result);
            assert_eq!(file.columns([0, 99].map(|x| ColumnPos::new(x, 0)), |_| true).unwrap().len(), columns);
        }
    }
}
