//! Reads a file through `FileAccess`, which also reaches into a `.pck`, without holding it open for good.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use godot::classes::FileAccess;
use godot::classes::file_access::ModeFlags;
use godot::global::error_string;
use godot::prelude::*;
use parking_lot::Mutex;
use strata_pages::Source;

use crate::threads::AnyThread;

const MAX_IDLE_HANDLES: usize = 32;
/// The start of a file holds its checksums, and so tells it from any other.
const SIGNATURE_BYTES: u64 = 128;
/// A replaced file up to this size is kept in memory, which spares a handle.
const MAX_COPIED_BYTES: u64 = 1 << 20;

/// By source, the most recently used last.
static IDLE_HANDLES: Mutex<VecDeque<(u64, AnyThread<FileAccess>)>> = Mutex::new(VecDeque::new());
static NEXT_ID: AtomicU64 = AtomicU64::new(0);

enum Location {
    AtPath,
    InMemory(Vec<u8>),
    /// Unlike `FileAccess`, a `File` lets Windows replace what it has open.
    Unlinked(File),
}

pub struct FileSource {
    id: u64,
    path: String,
    size: u64,
    signature: Vec<u8>,
    location: Mutex<Location>,
}

impl FileSource {
    pub fn open(path: &GString) -> io::Result<Self> {
        let path = path.to_string();
        let (handle, size, signature) = open_handle(&path)?;
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        let source = Self { id, path, size, signature, location: Mutex::new(Location::AtPath) };
        source.park_handle(handle);
        Ok(source)
    }

    /// Whether the path still leads to the file that was opened.
    pub fn is_current(&self) -> bool {
        self.reopen().is_ok()
    }

    /// Keeps the contents readable once another file takes the place of this one.
    pub fn detach(&self, system_path: &Path) -> io::Result<()> {
        let mut location = self.location.lock();
        if matches!(*location, Location::AtPath) && self.is_current() {
            *location = if self.size <= MAX_COPIED_BYTES {
                Location::InMemory(std::fs::read(system_path)?)
            } else {
                Location::Unlinked(File::open(system_path)?)
            };
            self.take_handle();
        }
        Ok(())
    }

    fn reopen(&self) -> io::Result<Gd<FileAccess>> {
        let (handle, size, signature) = open_handle(&self.path)?;
        if size != self.size || signature != self.signature {
            return Err(io::Error::other("it has changed since it was loaded"));
        }
        Ok(handle)
    }

    fn take_handle(&self) -> Option<Gd<FileAccess>> {
        let mut idle = IDLE_HANDLES.lock();
        let index = idle.iter().position(|(id, _)| *id == self.id)?;
        idle.remove(index).map(|(_, handle)| handle.0)
    }

    fn park_handle(&self, handle: Gd<FileAccess>) {
        let mut idle = IDLE_HANDLES.lock();
        if idle.len() == MAX_IDLE_HANDLES {
            idle.pop_front();
        }
        idle.push_back((self.id, AnyThread(handle)));
    }
}

impl Source for FileSource {
    fn read_at(&self, offset: u64, length: usize) -> io::Result<Vec<u8>> {
        match &mut *self.location.lock() {
            Location::AtPath => {
                let mut handle = self.take_handle().map_or_else(|| self.reopen(), Ok)?;
                handle.seek(offset);
                let bytes = handle.get_buffer(length as i64).to_vec();
                self.park_handle(handle);
                Ok(bytes)
            }
            Location::InMemory(bytes) => bytes.read_at(offset, length),
            Location::Unlinked(file) => {
                let mut bytes = vec![0; length];
                file.seek(SeekFrom::Start(offset))?;
                file.read_exact(&mut bytes)?;
                Ok(bytes)
            }
        }
    }

    fn size(&self) -> u64 {
        self.size
    }
}

impl Drop for FileSource {
    fn drop(&mut self) {
        self.take_handle();
    }
}

/// For meshes that outlive the extension, whose handles would count as leaks.
pub fn close_idle_handles() {
    IDLE_HANDLES.lock().clear();
}

/// Also gives the file's size and signature.
fn open_handle(path: &str) -> io::Result<(Gd<FileAccess>, u64, Vec<u8>)> {
    let mut handle = FileAccess::open(path, ModeFlags::READ).ok_or_else(|| {
        io::Error::other(error_string(FileAccess::get_open_error().ord().into()).to_lower().to_string())
    })?;
    let size = handle.get_length();
    let signature = handle.get_buffer(size.min(SIGNATURE_BYTES) as i64).to_vec();
    Ok((handle, size, signature))
}
