//! A second lock, for Unix. There a process loses SQLite's lock as soon as it closes any other handle of the file,
//! as a game does that copies its save. This lock is on the log, and lasts as long as its own handle.

use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::StoreError;

/// Where SQLite keeps the log of the save at `path`.
pub fn log_of(path: &Path) -> PathBuf {
    let mut log = path.canonicalize().unwrap_or_else(|_| path.into()).into_os_string();
    log.push("-wal");
    log.into()
}

/// `None` where there is no log or no need.
pub(crate) fn lock_log(path: &Path, patience: Duration) -> Result<Option<File>, StoreError> {
    let start = Instant::now();
    loop {
        let log = cfg!(unix).then(|| File::open(log_of(path)).ok()).flatten();
        match log.as_ref().map(File::try_lock) {
            Some(Err(TryLockError::WouldBlock)) if start.elapsed() >= patience => {
                return Err(StoreError::Locked);
            }
            Some(Err(TryLockError::WouldBlock)) => std::thread::sleep(Duration::from_millis(2)),
            _ => return Ok(log),
        }
    }
}
