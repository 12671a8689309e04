//! Gives each colour of a `.vox` file its block.

use godot::classes::FileAccess;
use godot::classes::file_access::ModeFlags;
use godot::global::error_string;
use godot::obj::EngineEnum;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use strata_vox::{MAX_FILE_BYTES, Model, Rgb};
use strata_voxel::{BlockName, BlockTable, Structure};

use super::library_argument::Library;
use super::nearest_block::Swatches;
use crate::blocks::{VoxelBlockLibrary, VoxelBlockType};
use crate::errors::{Fallible, in_range};

/// Comes before the six hex digits in the name of an exact colour's type.
const COLOR_PREFIX: &str = "color_";

pub struct VoxOptions {
    pub library: Library,
    /// From palette numbers and colours to blocks.
    pub blocks: AnyDictionary,
    pub exact_colors: bool,
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Number(u8),
    Color(Rgb),
}

impl VoxOptions {
    pub fn convert(&self, bytes: &[u8]) -> Fallible<Structure> {
        let (model, library) = (Model::read(bytes)?, self.library.clone().or_default());
        let blocks = library.bind().table()?;
        let entry = |(key, value)| -> Fallible<_> { Ok((key_of(&key)?, block_of(&value, &blocks)?)) };
        let chosen: FxHashMap<_, _> = self.blocks.iter_shared().map(entry).collect::<Fallible<_>>()?;
        let swatches = (!self.exact_colors).then(|| Swatches::of(&library.bind(), &blocks)).transpose()?;
        model.into_structure(|number, color @ [r, g, b]| {
            let choice = chosen.get(&Key::Number(number)).or(chosen.get(&Key::Color(color)));
            Ok(match (choice, &swatches) {
                (Some(block), _) => block.clone(),
                (None, Some(swatches)) => Some(blocks.name_of(swatches.nearest(color)?)),
                (None, None) => Some((format!("{COLOR_PREFIX}{r:02x}{g:02x}{b:02x}"), Vec::new())),
            })
        })
    }

    pub fn convert_and_add_types(self, bytes: &[u8]) -> Fallible<Structure> {
        let structure = self.convert(bytes)?;
        self.library.0.into_iter().try_for_each(|library| add_color_types(&structure, library))?;
        Ok(structure)
    }
}

pub fn read_file(path: &GString) -> Fallible<PackedByteArray> {
    let cause = || error_string(FileAccess::get_open_error().ord().into()).to_string();
    let mut file = FileAccess::open(path, ModeFlags::READ).ok_or_else(cause)?;
    let length = in_range("its size in bytes", file.get_length(), 0, MAX_FILE_BYTES as u64)?;
    Ok(file.get_buffer(length as i64))
}

pub fn add_color_types(structure: &Structure, mut library: Gd<VoxelBlockLibrary>) -> Fallible<()> {
    for (name, _) in &structure.names {
        if let Some(color) = name.strip_prefix(COLOR_PREFIX).and_then(Color::from_html)
            && library.bind().table()?.id(name, &[]).is_err()
        {
            let mut block = VoxelBlockType::new_gd();
            block.bind_mut().name = name.into();
            block.bind_mut().color = color;
            library.bind_mut().add(block)?;
        }
    }
    Ok(())
}

fn key_of(key: &Variant) -> Fallible<Key> {
    let color = match key.get_type() {
        VariantType::INT => {
            return Ok(Key::Number(in_range("a palette number", key.to::<i64>(), 1, 255)? as u8));
        }
        VariantType::STRING | VariantType::STRING_NAME => Color::from_html(key.to_string().as_str()),
        _ => key.try_to().ok(),
    };
    let color = color.ok_or_else(|| format!("a key of blocks is a palette number or a colour, not {key}"))?;
    Ok(Key::Color([color.r8(), color.g8(), color.b8()]))
}

/// Null is empty space.
fn block_of(value: &Variant, blocks: &BlockTable) -> Fallible<Option<BlockName>> {
    Ok(crate::generation::optional_block(blocks, "a value of blocks", value)?.map(|id| blocks.name_of(id)))
}
