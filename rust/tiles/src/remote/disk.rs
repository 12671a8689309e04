//! The cache on disk: a file for each answer. It is only a cache, so whatever goes wrong with it is a miss.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use bytes::Bytes;
use parking_lot::Mutex;

use super::seal;
use crate::files::digest;

const EXTENSION: &str = "tile";
/// What a file takes at the least.
const BLOCK_BYTES: u64 = 4096;

/// By folder, since sources share them. It is counted anew whenever it passes the limit.
static USED_BYTES: Mutex<BTreeMap<PathBuf, u64>> = Mutex::new(BTreeMap::new());

#[derive(Clone, Default)]
pub struct Entry {
    /// In seconds since 1970. `None` if the answer must not be stored.
    pub expires: Option<u64>,
    pub validator: String,
    /// Tells the versions of a file apart, whichever part of it the body is.
    pub version: String,
    /// Where a redirect led. Only a document has it.
    pub url: String,
    /// Empty if the server has no such thing.
    pub body: Bytes,
}

impl Entry {
    pub fn lasting(self, lifetime: Option<Duration>) -> Self {
        Self { expires: lifetime.map(|lifetime| now() + lifetime.as_secs()), ..self }
    }

    pub fn is_fresh(&self) -> bool {
        self.expires > Some(now())
    }
}

fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}

pub struct Disk {
    pub folder: PathBuf,
    pub limit: u64,
}

impl Disk {
    pub fn get(&self, name: &str) -> Option<Entry> {
        let mut file = File::options().read(true).write(true).open(self.path(name)).ok()?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).ok()?;
        let bytes = seal::open(name, bytes)?;
        let (header, body) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n')? + 1);
        let (expires, validator, version, url) = serde_json::from_slice(header).ok()?;
        // What was used last is removed last.
        let _ = file.set_modified(SystemTime::now());
        Some(Entry { expires, validator, version, url, body: bytes.slice_ref(body) })
    }

    pub fn put(&self, name: &str, entry: &Entry) {
        let is_wanted = entry.expires.is_some() && entry.body.len() as u64 <= self.limit / 2;
        if !is_wanted || self.write(name, entry).is_err() {
            let _ = fs::remove_file(self.path(name));
        }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.join(digest(name.as_bytes())).with_extension(EXTENSION)
    }

    fn write(&self, name: &str, entry: &Entry) -> io::Result<()> {
        let Entry { expires, validator, version, url, body } = entry;
        let bytes = [&serde_json::to_vec(&(expires, validator, version, url))?[..], b"\n", body].concat();
        let bytes = seal::close(name, bytes).ok_or(io::ErrorKind::Other)?;
        fs::create_dir_all(&self.folder)?;
        // With this ending, a draft that a crash leaves behind is removed in its turn.
        let mut draft =
            tempfile::Builder::new().suffix(&format!(".{EXTENSION}")).tempfile_in(&self.folder)?;
        draft.write_all(&bytes)?;
        let mut folders = USED_BYTES.lock();
        draft.persist(self.path(name))?;
        let used = folders.entry(self.folder.clone()).or_insert(u64::MAX);
        *used = used.saturating_add((bytes.len() as u64).next_multiple_of(BLOCK_BYTES));
        if *used > self.limit {
            *used = self.trim()?;
        }
        Ok(())
    }

    /// Leaves some room, so that the folder is not listed for each new file. Gives what is left.
    fn trim(&self) -> io::Result<u64> {
        let describe = |file: fs::DirEntry| {
            let (path, metadata) = (file.path(), file.metadata().ok()?);
            let bytes = metadata.len().next_multiple_of(BLOCK_BYTES);
            (path.extension()? == EXTENSION).then_some((metadata.modified().ok()?, bytes, path))
        };
        let mut files: Vec<_> = fs::read_dir(&self.folder)?.flatten().filter_map(describe).collect();
        files.sort_unstable();
        let mut used: u64 = files.iter().map(|(_, bytes, _)| bytes).sum();
        for (_, bytes, path) in files {
            if used > self.limit - self.limit / 8 && fs::remove_file(path).is_ok() {
                used -= bytes;
            }
        }
        Ok(used)
    }
}
