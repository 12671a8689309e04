use std::path::PathBuf;
use std::time::Duration;

use godot::classes::{Os, ProjectSettings};
use godot::prelude::*;
use strata_world::SaveOptions;

use crate::errors::Fallible;
use crate::resources::changing_setters;

/// Keeps a terrain's edits in one SQLite file.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelStreamSQLite {
    /// Such as `user://saves/world.sqlite`. The file and its folders are made if they are missing.
    #[export]
    #[var(set)]
    pub(super) database_path: GString,
    /// Seconds between automatic saves. 0 switches them off.
    #[export(range = (0.0, 60.0, or_greater))]
    #[var(set)]
    #[init(val = 2.0)]
    autosave_interval: f64,
    /// Keeps every column that is loaded, so that another generator changes only land that nobody has seen.
    #[export]
    #[var(set)]
    save_generator_output: bool,
    base: Base<Resource>,
}

changing_setters!(VoxelStreamSQLite {
    set_database_path(database_path: GString);
    set_autosave_interval(autosave_interval: f64);
    set_save_generator_output(save_generator_output: bool);
});

impl VoxelStreamSQLite {
    pub(super) fn options(&self) -> SaveOptions {
        let autosave = Duration::try_from_secs_f64(self.autosave_interval).ok();
        SaveOptions {
            autosave: autosave.filter(|interval| !interval.is_zero()),
            keeps_visited: self.save_generator_output,
        }
    }

    fn is_in_project(&self) -> bool {
        self.database_path.begins_with("res://") || self.database_path.is_relative_path()
    }

    /// Where the file lies on this system.
    pub(super) fn file(&self) -> Fallible<PathBuf> {
        let path = match &self.database_path {
            path if path.is_empty() => return Err("the stream's database_path is empty".into()),
            path if self.is_in_project() && !Os::singleton().has_feature("editor") => {
                return Err(format!(
                    "'{path}' lies in the project, which an exported game cannot write to; use user://"
                )
                .into());
            }
            path if path.is_relative_path() => GString::from("res://").path_join(path),
            path => path.clone(),
        };
        Ok(ProjectSettings::singleton().globalize_path(&path).to_string().into())
    }

    /// What works, but is probably not meant.
    pub fn advice(&self) -> Option<String> {
        if self.database_path.is_empty() {
            return Some("Nothing is saved: the stream's database_path is empty.".into());
        }
        self.is_in_project().then(|| {
            format!(
                "'{}' lies in the project, where an exported game cannot save. Use user://.",
                self.database_path
            )
        })
    }
}
