//! Imports `.vox` files in the editor, so that `load()` opens them, in exports too.

use godot::classes::{EditorPlugin, IEditorImportPlugin, IEditorPlugin, ResourceSaver};
use godot::global::Error;
use godot::prelude::*;
use godot::register::info::PropertyHint;

use super::VoxelStructure;
use super::library_argument::Library;
use super::vox::{VoxOptions, read_file};
use crate::convert::{ivec3, vector3i};
use crate::errors::{Fallible, Report};

const SAVE_EXTENSION: &str = "res";

#[derive(GodotClass)]
#[class(tool, init, internal, rename = StrataVoxImporter, base = EditorImportPlugin)]
struct VoxImporter;

#[godot_api]
impl IEditorImportPlugin for VoxImporter {
    fn get_importer_name(&self) -> GString {
        "strata.vox".into()
    }

    fn get_visible_name(&self) -> GString {
        "VoxelStructure".into()
    }

    fn get_recognized_extensions(&self) -> PackedStringArray {
        [GString::from("vox")].into()
    }

    fn get_save_extension(&self) -> GString {
        SAVE_EXTENSION.into()
    }

    fn get_resource_type(&self) -> GString {
        "VoxelStructure".into()
    }

    fn get_preset_name(&self, _preset: i32) -> GString {
        "Default".into()
    }

    /// After the textures and scenes that a library may use.
    fn get_import_order(&self) -> i32 {
        200
    }

    fn can_import_threaded(&self) -> bool {
        false
    }

    fn get_import_options(&self, _path: GString, _preset: i32) -> Array<AnyDictionary> {
        let option = |name: &str, default: Variant| {
            let mut option = VarDictionary::new();
            option.set("name", name);
            option.set("default_value", &default);
            option
        };
        let mut library = option("library", "".to_variant());
        library.set("property_hint", PropertyHint::FILE.ord());
        library.set("hint_string", "*.tres,*.res");
        let options = [
            library,
            option("blocks", VarDictionary::new().to_variant()),
            option("exact_colors", false.to_variant()),
            option("anchor_offset", Vector3i::ZERO.to_variant()),
        ];
        options.into_iter().map(VarDictionary::upcast_any_dictionary).collect()
    }

    fn import(
        &mut self,
        source_file: GString,
        save_path: GString,
        options: VarDictionary,
        _platform_variants: Array<GString>,
        _gen_files: Array<GString>,
    ) -> Error {
        match convert(&source_file, &options).report(&format!("VoxelStructure: cannot import {source_file}"))
        {
            Some(structure) => {
                let path = format!("{save_path}.{SAVE_EXTENSION}");
                ResourceSaver::singleton().save_ex(&structure).path(path.as_str()).done()
            }
            None => Error::ERR_PARSE_ERROR,
        }
    }
}

fn convert(path: &GString, options: &VarDictionary) -> Fallible<Gd<VoxelStructure>> {
    let library: GString = option(options, "library")?;
    let load = || try_load(&library).map_err(|_| format!("{library} is no VoxelBlockLibrary"));
    let vox = VoxOptions {
        library: Library((!library.is_empty()).then(load).transpose()?),
        blocks: option(options, "blocks")?,
        exact_colors: option(options, "exact_colors")?,
    };
    let structure = vox.convert(read_file(path)?.as_slice())?;
    let anchor = structure.foot().saturating_add(ivec3(option(options, "anchor_offset")?));
    let mut structure = VoxelStructure::create(structure);
    structure.bind_mut().set_anchor(vector3i(anchor));
    Ok(structure)
}

fn option<T: FromGodot>(options: &VarDictionary, name: &str) -> Fallible<T> {
    let value = options.get_or_nil(name);
    value.try_to().map_err(|_| format!("the option {name} cannot be {value}").into())
}

/// Godot adds an extension's editor plugins by itself.
#[derive(GodotClass)]
#[class(tool, init, internal, rename = StrataVoxEditorPlugin, base = EditorPlugin)]
struct VoxEditorPlugin {
    importer: Option<Gd<VoxImporter>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for VoxEditorPlugin {
    fn enter_tree(&mut self) {
        let importer = VoxImporter::new_gd();
        self.base_mut().add_import_plugin(&importer);
        self.importer = Some(importer);
    }

    fn exit_tree(&mut self) {
        if let Some(importer) = self.importer.take() {
            self.base_mut().remove_import_plugin(&importer);
        }
    }
}
