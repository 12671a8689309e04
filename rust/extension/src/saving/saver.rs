//! Ties a terrain's world to its stream, and words what comes of that.

use std::path::PathBuf;
use std::sync::{Arc, Weak};

use godot::classes::Engine;
use godot::global::Error;
use godot::prelude::*;
use parking_lot::Mutex;
use strata_store::StoreError;
use strata_voxel::BlockTable;
use strata_world::{SaveEvent, Settings, World};

use super::VoxelStreamSQLite;
use super::settings_hash::hash_settings;
use crate::generation::VoxelGeneratorMultipass;
use crate::resources::replace_if_new;

/// The worlds that have had a file, some of whose terrains a game may never free.
static WORLDS: Mutex<Vec<Weak<World>>> = Mutex::new(Vec::new());

/// A signal of the terrain, with its arguments.
pub type Notice = (&'static str, Vec<Variant>);

#[derive(Default)]
pub struct Saver {
    file: Option<PathBuf>,
    /// The file as the user named it.
    name: GString,
    /// Of a stream that names no usable file. It is told once an edit is at stake, since a script may be about to
    /// set the path.
    mistake: Option<String>,
    told_of_mistake: bool,
    notices: Vec<Notice>,
}

impl Saver {
    /// Returns whether the file changed. The world then has no settings, so that nothing that the old generator
    /// makes can get into the new file.
    pub fn follow(&mut self, stream: Option<&Gd<VoxelStreamSQLite>>, world: &Arc<World>) -> bool {
        let stream = stream.filter(|_| !Engine::singleton().is_editor_hint()).map(Gd::bind);
        let file = stream.as_ref().map(|stream| stream.file()).transpose();
        self.told_of_mistake &=
            !replace_if_new(&mut self.mistake, file.as_ref().err().map(ToString::to_string));
        let file = file.unwrap_or_default();
        let has_changed = file != self.file;
        if has_changed {
            world.configure(Settings::default());
            world.close_save();
            self.collect(world);
            self.file = file;
            if let Some((file, stream)) = self.file.clone().zip(stream.as_ref()) {
                if let Some(advice) = stream.advice() {
                    godot_warn!("VoxelStreamSQLite: {advice}");
                }
                self.name = stream.database_path.clone();
                world.open_save(file);
                let mut worlds = WORLDS.lock();
                worlds.retain(|other| other.strong_count() > 0 && other.as_ptr() != Arc::as_ptr(world));
                worlds.push(Arc::downgrade(world));
            }
        }
        world.set_save_options(stream.map(|stream| stream.options()).unwrap_or_default());
        has_changed
    }

    pub fn check_generator(
        &self,
        world: &World,
        generator: &Gd<VoxelGeneratorMultipass>,
        blocks: &BlockTable,
    ) {
        if self.file.is_some() {
            check_generator(world, generator, blocks);
        }
    }

    pub fn save(&mut self, world: &World) {
        if world.save() {
            return;
        }
        let cause = match &self.mistake {
            Some(mistake) => mistake.clone(),
            None if Engine::singleton().is_editor_hint() => "the editor never writes to a save".into(),
            None if world.is_replica() => "a client's world is the server's to save".into(),
            None => "the terrain has no stream".into(),
        };
        self.refuse(&cause);
        self.notices.push(("saved", vec![Error::ERR_UNCONFIGURED.to_variant()]));
    }

    /// Prints what has gone wrong since the last call, and returns the signals to emit.
    pub fn take_notices(&mut self, world: &World) -> Vec<Notice> {
        if let Some(mistake) =
            self.mistake.clone().filter(|_| !self.told_of_mistake && world.statistics().edited_columns > 0)
        {
            self.refuse(&mistake);
        }
        if self.file.is_some() {
            self.collect(world);
        }
        std::mem::take(&mut self.notices)
    }

    fn refuse(&mut self, cause: &str) {
        self.told_of_mistake = true;
        self.fail(Error::ERR_UNCONFIGURED, format!("Nothing is saved, since {cause}."));
    }

    fn fail(&mut self, code: Error, message: String) {
        godot_error!("VoxelTerrain: {message}");
        self.notices.push(("stream_failed", vec![code.to_variant(), message.to_variant()]));
    }

    fn collect(&mut self, world: &World) {
        for event in world.take_save_events() {
            match event {
                SaveEvent::Saved(result) => {
                    let code = result.as_ref().map_or_else(code_of, |()| Error::OK);
                    self.notices.push(("saved", vec![code.to_variant()]));
                }
                SaveEvent::Failed(error) => {
                    let outcome = match error {
                        StoreError::DamagedColumn(_) => {
                            "Such data is skipped and left as it is; new edits are saved"
                        }
                        _ => "Edits stay in memory, and are lost unless a later save succeeds",
                    };
                    self.fail(code_of(&error), format!("The file '{}' {error}. {outcome}.", self.name));
                }
                SaveEvent::GeneratorChanged => {
                    godot_warn!(
                        "VoxelTerrain: '{}' was saved with another generator. Its saved columns stay as they were, and may not match the new ones around them.",
                        self.name
                    );
                    self.notices.push(("generator_mismatch", Vec::new()));
                }
            }
        }
    }
}

pub fn check_generator(world: &World, generator: &Gd<VoxelGeneratorMultipass>, blocks: &BlockTable) {
    // A map's corner tells nothing about it, and would cost requests.
    let uses_probes = generator.bind().map().is_none();
    world.check_generator(hash_settings(generator, blocks), uses_probes);
}

fn code_of(error: &StoreError) -> Error {
    match error {
        StoreError::Full | StoreError::Io(_) => Error::ERR_FILE_CANT_WRITE,
        StoreError::ReadOnly => Error::ERR_FILE_NO_PERMISSION,
        StoreError::Locked => Error::ERR_FILE_ALREADY_IN_USE,
        StoreError::Newer(_) | StoreError::Foreign | StoreError::VoxelTools => Error::ERR_FILE_UNRECOGNIZED,
        StoreError::Damaged(_) | StoreError::DamagedColumn(_) => Error::ERR_FILE_CORRUPT,
        StoreError::CannotOpen(_) => Error::ERR_FILE_CANT_OPEN,
    }
}

/// Saves the terrains that are still alive when the engine ends, and joins their threads.
pub fn close_all_saves() {
    let worlds = std::mem::take(&mut *WORLDS.lock());
    worlds.iter().filter_map(Weak::upgrade).for_each(|world| world.close_save());
}
