//! Adds an imported scene's baked files to an export, since Godot knows only of those that it wrote itself.

use godot::classes::{EditorExportPlugin, FileAccess, IEditorExportPlugin};
use godot::prelude::*;

use super::baked_files;

#[derive(GodotClass)]
#[class(tool, init, internal, rename = StrataBakedFileExport, base = EditorExportPlugin)]
pub struct BakedFileExport {
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for BakedFileExport {
    fn get_name(&self) -> GString {
        "Strata streamed meshes".into()
    }

    fn export_file(&mut self, path: GString, _class: GString, _features: PackedStringArray) {
        for baked in baked_files::existing(&path, 0) {
            self.base_mut().add_file(&baked, &FileAccess::get_file_as_bytes(&baked), false);
        }
    }

    // gdext requires these three. Godot calls them only for a plugin that offers to customise.
    fn customize_resource(&mut self, _resource: Gd<Resource>, _path: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _scene: Gd<Node>, _path: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}
