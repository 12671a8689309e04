//! Adds an imported scene's baked files to an export, since Godot knows only of those that it wrote itself.

use godot::classes::{EditorExportPlugin, FileAccess, IEditorExportPlugin};
use godot::prelude::*;

use super::baked_files;
use crate::export_plugin::export_plugin_without_customizing;

#[derive(GodotClass)]
#[class(tool, init, internal, rename = StrataBakedFileExport, base = EditorExportPlugin)]
pub struct BakedFileExport {
    base: Base<EditorExportPlugin>,
}

export_plugin_without_customizing!(BakedFileExport, "Strata streamed meshes", {
    fn export_file(&mut self, path: GString, _class: GString, _features: PackedStringArray) {
        for baked in baked_files::existing(&path, 0) {
            self.base_mut().add_file(&baked, &FileAccess::get_file_as_bytes(&baked), false);
        }
    }
});
