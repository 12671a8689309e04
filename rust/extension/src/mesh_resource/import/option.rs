//! What the Import dock shows for a scene.

use godot::classes::{EditorScenePostImportPlugin, IEditorScenePostImportPlugin};
use godot::prelude::*;
use godot::register::info::PropertyHint;

use super::conversion::Conversion;

const MODE: &str = "strata/streamed_meshes";
const MODE_NAMES: &str = "Off,Each Mesh,Merged";
const OFF: i64 = 0;
const EACH_MESH: i64 = 1;
const MERGED: i64 = 2;
const MERGED_FILE: &str = "strata/merged_file";

#[derive(GodotClass)]
#[class(tool, init, internal, rename = StrataStreamingOption, base = EditorScenePostImportPlugin)]
pub struct StreamingOption {
    /// Godot names the file only when it asks for options, which it does right before each import.
    asked_about: GString,
    source: GString,
    base: Base<EditorScenePostImportPlugin>,
}

#[godot_api]
impl IEditorScenePostImportPlugin for StreamingOption {
    fn get_import_options(&mut self, path: GString) {
        if !path.is_empty() {
            self.asked_about = path;
        }
        self.declare(MODE, &OFF.to_variant(), PropertyHint::ENUM, MODE_NAMES);
        self.declare(MERGED_FILE, &"".to_variant(), PropertyHint::SAVE_FILE, "*.smesh");
    }

    fn pre_process(&mut self, _scene: Option<Gd<Node>>) {
        self.source = self.asked_about.clone();
    }

    fn post_process(&mut self, scene: Option<Gd<Node>>) {
        let Some(scene) = scene else { return };
        let option = |name: &str| self.base().get_option_value(name);
        let mut conversion = Conversion::new(scene, self.source.clone());
        match option(MODE).try_to().unwrap_or(OFF) {
            EACH_MESH => conversion.stream_each_mesh(),
            MERGED => conversion.stream_merged(&option(MERGED_FILE).try_to().unwrap_or_default()),
            _ => {}
        }
        conversion.finish();
    }
}

impl StreamingOption {
    fn declare(&mut self, name: &str, default: &Variant, hint: PropertyHint, hint_string: &str) {
        let mut base = self.base_mut();
        base.add_import_option_advanced_ex(default.get_type(), name, default)
            .hint(hint)
            .hint_string(hint_string)
            .done();
    }
}
