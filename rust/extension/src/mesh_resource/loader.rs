//! Lets `load()` open `.smesh` files.

use godot::classes::{IResourceFormatLoader, ResourceFormatLoader, ResourceLoader};
use godot::global::Error;
use godot::prelude::*;
use parking_lot::Mutex;
use strata_pages::FileError;

use super::{EXTENSION, StreamedMesh, attachment, files, source};
use crate::threads::AnyThread;

static INSTALLED: Mutex<Option<AnyThread<ResourceFormatLoader>>> = Mutex::new(None);

#[derive(GodotClass)]
#[class(tool, init, internal, rename = StrataMeshLoader, base = ResourceFormatLoader)]
pub struct MeshLoader;

#[godot_api]
impl IResourceFormatLoader for MeshLoader {
    fn get_recognized_extensions(&self) -> PackedStringArray {
        [GString::from(EXTENSION)].into()
    }

    fn handles_type(&self, class: StringName) -> bool {
        class == "StreamedMesh" || class == "Resource"
    }

    fn get_resource_type(&self, path: GString) -> GString {
        if path.get_extension().to_lower() == EXTENSION { "StreamedMesh".into() } else { GString::new() }
    }

    /// Stays silent about a bad file, since the editor asks while it scans. Loading names the cause.
    fn get_dependencies(&self, path: GString, add_types: bool) -> PackedStringArray {
        let links = files::open(&path).and_then(|file| attachment::links(file.attachment()));
        links.unwrap_or_default().iter().map(|link| link.as_dependency(add_types)).collect()
    }

    fn load(
        &self,
        path: GString,
        _original_path: GString,
        _use_sub_threads: bool,
        _cache_mode: i32,
    ) -> Variant {
        match load_mesh(&path) {
            Ok(mesh) => mesh.to_variant(),
            Err(error) => {
                godot_error!("StreamedMesh: cannot load {path}: {error}.");
                error_code(&error).to_variant()
            }
        }
    }
}

impl MeshLoader {
    pub fn install() {
        let loader = Self::new_gd().upcast::<ResourceFormatLoader>();
        ResourceLoader::singleton().add_resource_format_loader(&loader);
        *INSTALLED.lock() = Some(AnyThread(loader));
    }

    pub fn remove() {
        if let Some(AnyThread(loader)) = INSTALLED.lock().take() {
            ResourceLoader::singleton().remove_resource_format_loader(&loader);
        }
        source::close_idle_handles();
    }
}

fn load_mesh(path: &GString) -> Result<Gd<StreamedMesh>, FileError> {
    let file = files::open(path)?;
    let materials = attachment::read(file.attachment(), path)?;
    Ok(StreamedMesh::new(path.clone(), file, materials))
}

fn error_code(error: &FileError) -> Error {
    match error {
        FileError::Foreign | FileError::Newer(_) => Error::ERR_FILE_UNRECOGNIZED,
        FileError::Io(_) => Error::ERR_FILE_CANT_READ,
        _ => Error::ERR_FILE_CORRUPT,
    }
}
