use std::sync::Arc;

use godot::classes::ArrayMesh;
use godot::prelude::*;
use parking_lot::Mutex;
use strata_voxel::{Buffer, ReadVoxels, Shape, VoxelBox, VoxelPos, WriteVoxels};

use super::target::Target;
use super::{VoxelTool, metadata};
use crate::blocks::{VoxelBlockLibrary, plain_mesh};
use crate::convert::{Position, ivec3, saturated, vector3i};
use crate::errors::{Fallible, Report};
use crate::unbound::{Unbound, register_unbound};

/// A box of voxels that belongs to no terrain, for copying and pasting.
#[derive(GodotClass)]
#[class(tool, init, base = RefCounted)]
pub struct VoxelBuffer {
    state: Arc<BufferState>,
}

impl Unbound for VoxelBuffer {
    type State = BufferState;

    fn state(&self) -> &Arc<BufferState> {
        &self.state
    }
}

impl VoxelBuffer {
    pub fn register_unbound_methods() {
        register_unbound!(VoxelBuffer {
            fn create(x: i64, y: i64, z: i64) -> ();
            fn get_size() -> Vector3i;
            fn get_voxel(x: i64, y: i64, z: i64) -> i64;
            fn set_voxel(id: i64, x: i64, y: i64, z: i64) -> ();
            fn fill(id: i64) -> ();
            fn fill_area(id: i64, min: Vector3i, max: Vector3i) -> ();
            fn get_voxel_metadata(pos: Position) -> Variant;
            fn set_voxel_metadata(pos: Position, value: Variant) -> ();
            fn for_each_voxel_metadata(callback: Callable) -> ();
            fn for_each_voxel_metadata_in_area(callback: Callable, min: Vector3i, max: Vector3i) -> ();
            fn get_voxel_tool(library: Option<Gd<VoxelBlockLibrary>> = None) -> Gd<VoxelTool>;
            fn build_mesh(library: Option<Gd<VoxelBlockLibrary>>) -> Option<Gd<ArrayMesh>>;
            fn to_bytes() -> PackedByteArray;
            fn set_bytes(bytes: PackedByteArray) -> ();
        });
    }

    pub fn holding(voxels: Buffer) -> Gd<Self> {
        Gd::from_object(Self { state: Arc::new(BufferState(Arc::new(Mutex::new(voxels)))) })
    }

    pub fn voxels(&self) -> &Arc<Mutex<Buffer>> {
        &self.state.0
    }
}

/// The voxels are shared with the buffer's tools, which may outlive it.
#[derive(Default)]
pub struct BufferState(Arc<Mutex<Buffer>>);

impl BufferState {
    fn create(&self, x: i64, y: i64, z: i64) {
        if let Some(buffer) = Buffer::new([x, y, z].map(saturated).into()).report("VoxelBuffer.create") {
            *self.0.lock() = buffer;
        }
    }

    fn get_size(&self) -> Vector3i {
        vector3i(self.0.lock().size())
    }

    fn get_voxel(&self, x: i64, y: i64, z: i64) -> i64 {
        self.0.lock().voxel(VoxelPos([x, y, z].map(saturated).into())).map_or(-1, i64::from)
    }

    fn set_voxel(&self, id: i64, x: i64, y: i64, z: i64) {
        let pos = VoxelPos([x, y, z].map(saturated).into());
        let write = |buffer: &mut Buffer| -> Fallible<()> {
            buffer.fill(&Shape::voxel(inside(buffer, pos)?), Buffer::check_id(id)?);
            Ok(())
        };
        let result = write(&mut self.0.lock());
        result.report("VoxelBuffer.set_voxel");
    }

    fn fill(&self, id: i64) {
        self.fill_box("VoxelBuffer.fill", id, VoxelBox::WORLD);
    }

    /// `max` is excluded.
    fn fill_area(&self, id: i64, min: Vector3i, max: Vector3i) {
        let (a, b) = (ivec3(min), ivec3(max));
        self.fill_box("VoxelBuffer.fill_area", id, VoxelBox { min: a.min(b), max: a.max(b) });
    }

    fn fill_box(&self, member: &str, id: i64, area: VoxelBox) {
        if let Some(id) = Buffer::check_id(id).report(member) {
            self.0.lock().fill(&Shape::Box(area), id);
        }
    }

    fn get_voxel_metadata(&self, pos: Position) -> Variant {
        let pos = pos.voxel().report("VoxelBuffer.get_voxel_metadata");
        metadata::decode(pos.and_then(|pos| self.0.lock().metadata(pos).cloned()))
    }

    fn set_voxel_metadata(&self, pos: Position, value: Variant) {
        let result = metadata::encode(&value).and_then(|value| {
            let mut buffer = self.0.lock();
            inside(&buffer, pos.voxel()?).map(|pos| buffer.set_metadata(pos, value))
        });
        result.report("VoxelBuffer.set_voxel_metadata");
    }

    fn for_each_voxel_metadata(&self, callback: Callable) {
        self.for_each_voxel_metadata_in_area(callback, Vector3i::ZERO, self.get_size());
    }

    /// `max` is excluded.
    fn for_each_voxel_metadata_in_area(&self, callback: Callable, min: Vector3i, max: Vector3i) {
        let buffer = self.0.lock();
        let found = buffer
            .metadata_in(VoxelBox { min: ivec3(min), max: ivec3(max) }.intersection(buffer.editable_area()));
        drop(buffer);
        metadata::visit_all(found, &callback).report("VoxelBuffer.for_each_voxel_metadata");
    }

    /// The tool knows the library as it is now.
    fn get_voxel_tool(&self, library: Option<Gd<VoxelBlockLibrary>>) -> Gd<VoxelTool> {
        let blocks = library.and_then(|library| library.bind().table().report("VoxelBuffer.get_voxel_tool"));
        VoxelTool::create(Target::Buffer(self.0.clone(), blocks))
    }

    /// Null stands for the default library.
    fn build_mesh(&self, library: Option<Gd<VoxelBlockLibrary>>) -> Option<Gd<ArrayMesh>> {
        let (buffer, library) =
            (self.0.lock().clone(), library.unwrap_or_else(VoxelBlockLibrary::create_default));
        plain_mesh(buffer, &library.bind()).report("VoxelBuffer.build_mesh")
    }

    fn to_bytes(&self) -> PackedByteArray {
        self.0.lock().to_bytes().into()
    }

    fn set_bytes(&self, bytes: PackedByteArray) {
        if let Some(buffer) =
            Buffer::from_bytes(ivec3(self.get_size()), bytes.as_slice()).report("VoxelBuffer.set_bytes")
        {
            *self.0.lock() = buffer;
        }
    }
}

#[inline]
fn inside(buffer: &Buffer, pos: VoxelPos) -> Fallible<VoxelPos> {
    if buffer.editable_area().contains(pos) {
        Ok(pos)
    } else {
        Err(format!("{} lies outside a buffer of size {}", pos.0, buffer.size()).into())
    }
}
