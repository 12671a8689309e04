//! Bakes Godot's meshes and scenes into files.

mod losses;
mod model;
mod scene;
mod surfaces;

use std::fmt::{self, Display};
use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use godot::classes::{Mesh, ResourceUid};
use godot::global::Error;
use godot::prelude::*;
use strata_pages::{BakeError, Surface};

pub use losses::Losses;
pub use model::Model;
pub use scene::{Gatherer, visible_nodes};
pub use surfaces::has_triangles;
pub use surfaces::{corners, read_surfaces};

use super::{EXTENSION, attachment, files};

#[derive(Debug)]
pub struct Failure {
    pub code: Error,
    reason: String,
}

impl Failure {
    fn new(code: Error, reason: impl Display) -> Self {
        Self { code, reason: reason.to_string() }
    }
}

impl Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.reason)
    }
}

impl std::error::Error for Failure {}

impl From<BakeError> for Failure {
    fn from(error: BakeError) -> Self {
        let is_io = matches!(error, BakeError::Io(_));
        Self::new(if is_io { Error::ERR_FILE_CANT_WRITE } else { Error::ERR_INVALID_DATA }, error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        BakeError::Io(error).into()
    }
}

pub fn bake(input: &Variant, path: &GString) -> Result<Losses, Failure> {
    let mut losses = Losses::default();
    save(read_model(input, &mut losses)?, &ResourceUid::ensure_path(path), &mut losses)?;
    Ok(losses)
}

/// Writes a file that holds its materials.
pub fn save(model: Model, path: &GString, losses: &mut Losses) -> Result<(), Failure> {
    if path.get_extension().to_lower() != EXTENSION {
        return Err(Failure::new(Error::ERR_FILE_UNRECOGNIZED, "the path must end in .smesh"));
    }
    let attachment = attachment::write(&model.materials, losses)
        .map_err(|error| Failure::new(Error::ERR_INVALID_DATA, error))?;
    write(model.surfaces, &attachment, path)
}

/// Whatever was at `path` stays until the new file is whole.
pub fn write(surfaces: Vec<Surface>, attachment: &[u8], path: &GString) -> Result<(), Failure> {
    let destination = files::system_path(path);
    if !destination.is_absolute() {
        let reason = "an exported game cannot write to res://, so use user://";
        return Err(Failure::new(Error::ERR_FILE_CANT_WRITE, reason));
    }
    let draft = Draft::beside(&destination);
    let mut out = BufWriter::new(File::create(&draft.0)?);
    strata_pages::bake(surfaces, attachment, &mut out)?;
    out.into_inner().map_err(io::IntoInnerError::into_error)?;
    Ok(files::replace(&destination, &draft.0)?)
}

fn read_model(input: &Variant, losses: &mut Losses) -> Result<Model, Failure> {
    if let Ok(mesh) = input.try_to::<Gd<Mesh>>() {
        Ok(Model::of_mesh(&mesh, losses))
    } else if let Ok(root) = input.try_to::<Gd<Node>>() {
        Ok(scene::model_of_node(&root, losses))
    } else if let Ok(packed) = input.try_to::<Gd<PackedScene>>() {
        scene::model_of_packed(&packed, losses).ok_or_else(|| {
            Failure::new(Error::ERR_INVALID_DATA, "the scene is empty or cannot be instantiated")
        })
    } else {
        let found = match input.try_to::<Gd<Object>>() {
            Ok(object) => object.get_class().to_string(),
            Err(_) if matches!(input.get_type(), VariantType::NIL | VariantType::OBJECT) => "null".into(),
            Err(_) => godot::global::type_string(input.get_type().ord().into()).to_string(),
        };
        let reason = format!("mesh must be a Mesh, a Node3D or a PackedScene, not {found}");
        Err(Failure::new(Error::ERR_INVALID_PARAMETER, reason))
    }
}

/// A temporary file, removed unless it was renamed.
struct Draft(PathBuf);

impl Draft {
    fn beside(destination: &Path) -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let (process, count) = (std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        Self(destination.with_file_name(format!(".strata-{process}-{count}.tmp")))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        fs::remove_file(&self.0).ok();
    }
}
