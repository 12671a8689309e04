//! Where the files baked for an imported scene lie: beside Godot's own, numbered without gaps.

use godot::classes::{FileAccess, ProjectSettings};
use godot::prelude::*;

use crate::mesh_resource::EXTENSION;

pub fn path(source: &GString, number: usize) -> GString {
    let hidden =
        ProjectSettings::singleton().get_setting("application/config/use_hidden_project_data_directory");
    let folder = if hidden.booleanize() { ".godot" } else { "godot" };
    let (name, hash) = (source.get_file(), source.md5_text());
    GString::from(&format!("res://{folder}/imported/{name}-{hash}.{number}.{EXTENSION}"))
}

pub fn existing(source: &GString, first: usize) -> impl Iterator<Item = GString> {
    (first..).map(|number| path(source, number)).take_while(|path| FileAccess::file_exists(path))
}
