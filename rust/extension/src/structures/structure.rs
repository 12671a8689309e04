use std::sync::Arc;

use glam::IVec3;
use godot::prelude::*;
use strata_store::{decode_structure, encode_structure};
use strata_voxel::{Buffer, Paste, Structure, Turn, VoxelPos, WriteVoxels};

use super::library_argument::Library;
use super::vox::{VoxOptions, add_color_types, read_file};
use crate::blocks::VoxelBlockLibrary;
use crate::collections::States;
use crate::convert::{ivec3, vector3i};
use crate::errors::{Fallible, Report, in_range};
use crate::tool::VoxelBuffer;

const MAX_ANCHOR: i32 = 8192;

/// A building or a tree, to paste or scatter. It names its blocks, so it fits any library that has those names.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelStructure {
    /// The voxel that lands where the structure is put, and about which it turns.
    #[export]
    #[var(set)]
    anchor: Vector3i,
    #[var(get, set, usage_flags = [STORAGE])]
    data: PhantomVar<PackedByteArray>,
    structure: Arc<Structure>,
    /// Kept so that saving again loses nothing.
    unreadable: Option<PackedByteArray>,
    base: Base<Resource>,
}

#[godot_api]
impl VoxelStructure {
    /// Voxels that hold `skipped_id` become empty. Null after an error.
    #[func]
    fn from_buffer(
        buffer: Option<Gd<VoxelBuffer>>,
        #[opt(default = Library(None))] library: Library,
        #[opt(default = 0)] skipped_id: i64,
    ) -> Option<Gd<Self>> {
        let make = || -> Fallible<_> {
            let mut voxels = buffer.ok_or("the buffer is null")?.bind().voxels().lock().clone();
            let blocks = library.or_default().bind().table()?;
            Ok(Structure::of_buffer(&mut voxels, &blocks, skipped_id.try_into().ok())?)
        };
        make().report("VoxelStructure.from_buffer").map(Self::create)
    }

    /// Null after an error.
    #[func]
    fn from_vox_file(
        path: GString,
        #[opt(default = Library(None))] library: Library,
        #[opt(default = States::default())] blocks: States,
        #[opt(default = false)] exact_colors: bool,
    ) -> Option<Gd<Self>> {
        let options = VoxOptions { library, blocks: blocks.0, exact_colors };
        let structure = read_file(&path).and_then(|bytes| options.convert_and_add_types(bytes.as_slice()));
        structure.report(&format!("VoxelStructure.from_vox_file: cannot read {path}")).map(Self::create)
    }

    /// Null after an error.
    #[func]
    fn from_vox_bytes(
        bytes: PackedByteArray,
        #[opt(default = Library(None))] library: Library,
        #[opt(default = States::default())] blocks: States,
        #[opt(default = false)] exact_colors: bool,
    ) -> Option<Gd<Self>> {
        let structure =
            VoxOptions { library, blocks: blocks.0, exact_colors }.convert_and_add_types(bytes.as_slice());
        structure.report("VoxelStructure.from_vox_bytes").map(Self::create)
    }

    #[func]
    fn get_size(&self) -> Vector3i {
        vector3i(self.structure.voxels.size())
    }

    /// The types that a library needs for it, sorted.
    #[func]
    fn get_block_names(&self) -> PackedStringArray {
        let names: std::collections::BTreeSet<_> = self.structure.names.iter().map(|name| &name.0).collect();
        names.into_iter().map(GString::from).collect()
    }

    /// What is empty becomes air. Null after an error.
    #[func]
    fn to_buffer(&self, #[opt(default = Library(None))] library: Library) -> Option<Gd<VoxelBuffer>> {
        let make = || -> Fallible<_> {
            let (structure, blocks) = (self.anchored()?.0, library.or_default().bind().table()?);
            let mut buffer = Buffer::new(structure.voxels.size())?;
            let whole = Paste::at_corner(buffer.editable_area(), VoxelPos::default(), Turn::NONE);
            whole.apply(&structure.voxels, &mut buffer, structure.ids_in(&blocks, Turn::NONE)?);
            Ok(buffer)
        };
        make().report("VoxelStructure.to_buffer").map(VoxelBuffer::holding)
    }

    /// Adds a plain cube for each exact colour that the library lacks.
    #[func(gd_self)]
    fn add_color_types(this: Gd<Self>, library: Option<Gd<VoxelBlockLibrary>>) {
        let structure = this.bind().structure.clone();
        let library = library.ok_or("the library is null".into());
        library
            .and_then(|library| add_color_types(&structure, library))
            .report("VoxelStructure.add_color_types");
    }

    #[func]
    pub fn set_anchor(&mut self, anchor: Vector3i) {
        let check = |part| in_range("each part", part, -MAX_ANCHOR, MAX_ANCHOR).map(drop);
        if anchor.to_array().into_iter().try_for_each(check).report("VoxelStructure.anchor").is_some()
            && crate::resources::replace_if_new(&mut self.anchor, anchor)
        {
            self.base_mut().emit_changed();
        }
    }

    #[func]
    fn get_data(&self) -> PackedByteArray {
        self.unreadable.clone().unwrap_or_else(|| encode_structure(&self.structure).into())
    }

    #[func]
    fn set_data(&mut self, data: PackedByteArray) {
        let structure = decode_structure(data.as_slice());
        self.unreadable = structure.is_none().then_some(data);
        self.structure = Arc::new(structure.unwrap_or_default());
        self.anchored().report("VoxelStructure");
        self.base_mut().emit_changed();
    }
}

impl VoxelStructure {
    pub(super) fn create(structure: Structure) -> Gd<Self> {
        let mut resource = Self::new_gd();
        let mut new = resource.bind_mut();
        (new.anchor, new.structure) = (vector3i(structure.foot()), Arc::new(structure));
        drop(new);
        resource
    }

    pub fn anchored(&self) -> Fallible<(Arc<Structure>, IVec3)> {
        match self.unreadable {
            Some(_) => Err("the structure's data is damaged, or from a newer version".into()),
            None => Ok((self.structure.clone(), ivec3(self.anchor))),
        }
    }
}
