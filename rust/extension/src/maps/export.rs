//! Adds map tiles to an export. Godot leaves out what is no resource, and of a picture keeps only its import.

use godot::classes::{
    ConfigFile, DirAccess, EditorExportPlugin, EditorPlugin, FileAccess, IEditorExportPlugin, IEditorPlugin,
};
use godot::prelude::*;

use crate::export_plugin::export_plugin_without_customizing;

const ANYWHERE: [&str; 6] = [".pmtiles", ".mbtiles", ".mvt", ".mvt.gz", ".pbf", ".pbf.gz"];
/// These count only as the y of a z/x/y path.
const IN_A_PYRAMID: [&str; 2] = [".png", ".webp"];

/// Godot adds an extension's editor plugins by itself.
#[derive(GodotClass)]
#[class(tool, init, internal, rename = StrataMapEditorPlugin, base = EditorPlugin)]
struct MapEditorPlugin {
    export: Option<Gd<TileExport>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for MapEditorPlugin {
    fn enter_tree(&mut self) {
        let export = self.export.insert(TileExport::new_gd()).clone();
        self.base_mut().add_export_plugin(&export);
    }

    fn exit_tree(&mut self) {
        if let Some(export) = self.export.take() {
            self.base_mut().remove_export_plugin(&export);
        }
    }
}

#[derive(GodotClass)]
#[class(tool, init, internal, rename = StrataTileExport, base = EditorExportPlugin)]
struct TileExport {
    base: Base<EditorExportPlugin>,
}

export_plugin_without_customizing!(TileExport, "Strata map tiles", {
    fn export_begin(&mut self, _features: PackedStringArray, _is_debug: bool, _path: GString, _flags: u32) {
        let Some(preset) = self.base().get_export_preset() else { return };
        let [included, excluded] = [preset.get_include_filter(), preset.get_exclude_filter()];
        for path in tiles_in("res://".into()) {
            let is_left_to_godot = match importer_of(&path).as_deref() {
                Some("keep" | "skip") => true,
                Some(_) => false,
                None => matches(&included, &path),
            };
            if !is_left_to_godot && !matches(&excluded, &path) {
                self.base_mut().add_file(&path, &FileAccess::get_file_as_bytes(&path), false);
            }
        }
    }
});

/// Skips what Godot does: hidden folders, ignored ones, and other projects.
fn tiles_in(folder: GString) -> Vec<GString> {
    let files = DirAccess::get_files_at(&folder);
    let files = files.as_slice().iter().map(|name| folder.path_join(name));
    let mut tiles: Vec<_> = files.filter(|path| is_tile(&path.to_string().to_lowercase())).collect();
    for name in DirAccess::get_directories_at(&folder).as_slice() {
        let inner = folder.path_join(name);
        let has = |file: &str| FileAccess::file_exists(&inner.path_join(file));
        if !(name.begins_with(".") || has(".gdignore") || has("project.godot")) {
            tiles.extend(tiles_in(inner));
        }
    }
    tiles
}

fn is_tile(path: &str) -> bool {
    let has_any = |endings: &[&str]| endings.iter().any(|ending| path.ends_with(ending));
    let is_numbered =
        |name: &str| name.split(['.', '@']).next().is_some_and(|stem| stem.parse::<u32>().is_ok());
    let is_in_pyramid = path.rsplit('/').take(3).all(is_numbered);
    has_any(&ANYWHERE) && !path.ends_with(".osm.pbf") || is_in_pyramid && has_any(&IN_A_PYRAMID)
}

fn importer_of(path: &GString) -> Option<String> {
    let (mut config, import) = (ConfigFile::new_gd(), format!("{path}.import"));
    (FileAccess::file_exists(&import) && config.load(&import) == godot::global::Error::OK)
        .then(|| config.get_value_ex("remap", "importer").default(&"".to_variant()).done().to_string())
}

/// As an export preset reads its filters.
fn matches(filters: &GString, path: &GString) -> bool {
    let paths = [path.clone(), path.trim_prefix("res://")];
    let filters = filters.to_string();
    filters.split(',').any(|filter| paths.iter().any(|path| path.matchn_glob(filter.trim())))
}
