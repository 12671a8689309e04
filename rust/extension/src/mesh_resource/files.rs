//! Knows which mesh files are open, so that they can be shared, and replaced without harm to their readers.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use godot::classes::{ProjectSettings, ResourceUid};
use godot::prelude::*;
use parking_lot::{Mutex, RwLock};
use strata_pages::{FileError, MeshFile};

use super::source::FileSource;

struct Reader {
    source: Weak<FileSource>,
    file: Weak<MeshFile>,
}

/// By system path, the newest last.
static READERS: Mutex<BTreeMap<PathBuf, Vec<Reader>>> = Mutex::new(BTreeMap::new());
/// Keeps a file from being replaced after a reader has opened it and before that reader is listed.
static REPLACING: RwLock<()> = RwLock::new(());

/// Not absolute for `res://` in an exported game.
pub fn system_path(path: &GString) -> PathBuf {
    let settings = ProjectSettings::singleton();
    settings.globalize_path(&settings.localize_path(&ResourceUid::ensure_path(path))).to_string().into()
}

pub fn open(path: &GString) -> Result<Arc<MeshFile>, FileError> {
    let _not_replacing = REPLACING.read();
    let source = Arc::new(FileSource::open(path)?);
    let file = Arc::new(MeshFile::open(source.clone())?);
    let mut readers = READERS.lock();
    let readers = readers.entry(system_path(path)).or_default();
    readers.retain(|reader| reader.source.strong_count() > 0);
    readers.push(Reader { source: Arc::downgrade(&source), file: Arc::downgrade(&file) });
    Ok(file)
}

/// Copies of a mesh that share its file also share its pages in the pool.
pub fn open_shared(path: &GString) -> Result<Arc<MeshFile>, FileError> {
    let newest = READERS.lock().get(&system_path(path)).and_then(|readers| {
        readers.iter().rev().find_map(|reader| reader.source.upgrade().zip(reader.file.upgrade()))
    });
    match newest {
        Some((source, file)) if source.is_current() => Ok(file),
        _ => open(path),
    }
}

pub fn replace(system_path: &Path, with: &Path) -> io::Result<()> {
    detaching_readers(system_path, || std::fs::rename(with, system_path))
}

pub fn remove(system_path: &Path) -> io::Result<()> {
    detaching_readers(system_path, || std::fs::remove_file(system_path))
}

fn detaching_readers(system_path: &Path, change: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    let _replacing = REPLACING.write();
    let mut readers = READERS.lock();
    for source in readers.get(system_path).into_iter().flatten().filter_map(|reader| reader.source.upgrade())
    {
        source.detach(system_path)?;
    }
    readers.remove(system_path);
    change()
}
