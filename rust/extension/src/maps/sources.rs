//! Opens tile sources with Godot's paths and the project's settings.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use godot::classes::file_access::ModeFlags;
use godot::classes::{DirAccess, FileAccess, ProjectSettings};
use godot::global::error_string;
use godot::prelude::*;
use strata_tiles::{Files, Location, Options, Part, Source};

use super::residence::stay_loaded;
use crate::errors::Fallible;
use crate::project_settings::{TILE_CACHE_MIB, TILE_REQUESTS, TILE_TIMEOUT_SECONDS};

const CACHE_FOLDER: &str = "user://strata/tiles";

/// A relative path starts at `res://`.
pub fn open_source(location: &str) -> Fallible<Arc<Source>> {
    let defaults = Options::default();
    let game = ProjectSettings::singleton().get_setting("application/config/name").to_string();
    let mut options = Options {
        cache_folder: Some(system_path(CACHE_FOLDER)),
        cache_bytes: (TILE_CACHE_MIB.get() as u64) << 20,
        max_requests: TILE_REQUESTS.get(),
        timeout: Duration::from_secs(TILE_TIMEOUT_SECONDS.get() as u64),
        user_agent: format!("{} ({game})", defaults.user_agent),
        ..defaults
    };
    let location = match Location::parse(location)? {
        Location::Url(url) => url,
        Location::Path(path) if GString::from(&path).is_relative_path() => format!("res://{path}"),
        Location::Path(path) => path,
    };
    if location.starts_with("res://") || location.starts_with("user://") {
        options.files = Arc::new(GodotFiles);
    }
    stay_loaded();
    Ok(Source::open(&location, options)?)
}

fn system_path(path: &str) -> PathBuf {
    ProjectSettings::singleton().globalize_path(path).to_string().into()
}

/// Also reaches into packs.
struct GodotFiles;

impl Files for GodotFiles {
    fn read(&self, path: &str, offset: u64, length: usize) -> io::Result<Part> {
        if !FileAccess::file_exists(path) {
            return Err(io::ErrorKind::NotFound.into());
        }
        let mut file = FileAccess::open(path, ModeFlags::READ).ok_or_else(|| {
            io::Error::other(error_string(FileAccess::get_open_error().ord().into()).to_string())
        })?;
        let size = file.get_length();
        file.seek(offset.min(size));
        let bytes = file.get_buffer(size.saturating_sub(offset).min(length as u64) as i64).to_vec();
        Ok(Part { bytes: bytes.into(), version: format!("{size} {}", FileAccess::get_modified_time(path)) })
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        let folder = DirAccess::open(folder).ok_or(io::ErrorKind::NotFound)?;
        let names = [folder.get_directories(), folder.get_files()];
        Ok(names.iter().flat_map(|names| names.as_slice()).map(GString::to_string).collect())
    }

    fn is_folder(&self, path: &str) -> bool {
        DirAccess::open(path).is_some()
    }

    fn system_path(&self, path: &str) -> Option<PathBuf> {
        Some(system_path(path)).filter(|path| path.is_absolute() && path.is_file())
    }
}
