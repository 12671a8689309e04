//! Hooks into the editor. Godot adds an extension's editor plugins by itself.

use godot::classes::{EditorPlugin, IEditorPlugin};
use godot::prelude::*;

use super::export::BakedFileExport;
use super::option::StreamingOption;

#[derive(GodotClass)]
#[class(tool, init, internal, rename = StrataMeshEditorPlugin, base = EditorPlugin)]
struct MeshEditorPlugin {
    hooks: Option<(Gd<StreamingOption>, Gd<BakedFileExport>)>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for MeshEditorPlugin {
    fn enter_tree(&mut self) {
        let (option, export) = (StreamingOption::new_gd(), BakedFileExport::new_gd());
        self.base_mut().add_scene_post_import_plugin(&option);
        self.base_mut().add_export_plugin(&export);
        self.hooks = Some((option, export));
    }

    fn exit_tree(&mut self) {
        if let Some((option, export)) = self.hooks.take() {
            self.base_mut().remove_scene_post_import_plugin(&option);
            self.base_mut().remove_export_plugin(&export);
        }
    }
}
