//! Values that scripts attach to voxels, and their bytes.

use godot::global::{bytes_to_var, var_to_bytes};
use godot::prelude::*;
use strata_voxel::{MAX_METADATA_BYTES, MAX_METADATA_DEPTH, Metadata, ReadVoxels, VoxelPos, WriteVoxels};

use super::callback::Callback;
use super::state::ToolState;
use super::target::with_voxels;
use crate::convert::{Position, vector3i};
use crate::errors::{Fallible, Report, in_range};

/// Null is no metadata.
pub fn encode(value: &Variant) -> Fallible<Option<Metadata>> {
    if value.is_nil() {
        return Ok(None);
    }
    check_plain(value, MAX_METADATA_DEPTH, &mut (MAX_METADATA_BYTES / 4))?;
    let bytes = var_to_bytes(value);
    in_range("the size of metadata in bytes", bytes.len(), 1, MAX_METADATA_BYTES)?;
    Ok(Some(bytes.as_slice().into()))
}

/// Never makes an object, so a save cannot run code.
pub fn decode(metadata: Option<Metadata>) -> Variant {
    metadata.map_or_else(Variant::nil, |bytes| bytes_to_var(&bytes.as_ref().into()))
}

/// Every value takes at least 4 bytes, which bounds the work on arrays that share their elements.
fn check_plain(value: &Variant, depth_left: usize, values_left: &mut usize) -> Fallible<()> {
    *values_left = values_left.checked_sub(1).ok_or("metadata is at most 16 MiB")?;
    let mut check = |inner: &Variant| {
        let depth_left =
            depth_left.checked_sub(1).ok_or("metadata is nested over 64 deep, or holds itself")?;
        check_plain(inner, depth_left, values_left)
    };
    match value.get_type() {
        VariantType::ARRAY => value.to::<AnyArray>().iter_shared().try_for_each(|element| check(&element)),
        VariantType::DICTIONARY => value
            .to::<AnyDictionary>()
            .iter_shared()
            .try_for_each(|(key, value)| check(&key).and_then(|()| check(&value))),
        VariantType::OBJECT | VariantType::CALLABLE | VariantType::SIGNAL | VariantType::RID => {
            Err(format!("metadata cannot hold an object, callable, signal or RID, such as {value}").into())
        }
        _ => Ok(()),
    }
}

/// Runs with nothing locked, so the callback may edit.
pub fn visit_all(found: Vec<(VoxelPos, Metadata)>, callback: &Callable) -> Fallible<()> {
    let callback = Callback::new(callback)?;
    for (pos, metadata) in found {
        if !callback.call(vector3i(pos.0), decode(Some(metadata)))? {
            break;
        }
    }
    Ok(())
}

impl ToolState {
    /// Null where there is none, or nothing is loaded.
    pub fn get_voxel_metadata(&self, pos: Position) -> Variant {
        let metadata = self.run("get_voxel_metadata", |locked| {
            let pos = pos.voxel()?;
            Ok(with_voxels!(locked, |voxels| voxels
                .metadata(pos)
                .filter(|_| voxels.editable_area().contains(pos))
                .cloned()))
        });
        decode(metadata.flatten())
    }

    pub fn set_voxel_metadata(&self, pos: Position, value: Variant) {
        let metadata = encode(&value);
        let missed = self.run("set_voxel_metadata", |locked| {
            let (pos, metadata) = (pos.voxel()?, metadata?);
            with_voxels!(locked, |voxels| {
                if !voxels.editable_area().contains(pos) {
                    return Ok(metadata.is_some());
                }
                voxels.set_metadata(pos, metadata);
                Ok(false)
            })
        });
        self.warn_if_missed("set_voxel_metadata", missed);
    }

    pub fn for_each_voxel_metadata_in_area(&self, area: Aabb, callback: Callable) {
        let found = self.run("for_each_voxel_metadata_in_area", |locked| {
            let area = self.placement().voxels_in(area)?;
            Ok(with_voxels!(locked, |voxels| voxels.metadata_in(area.intersection(voxels.editable_area()))))
        });
        // The callback may free this tool.
        found.and_then(|found| {
            visit_all(found, &callback).report("VoxelTool.for_each_voxel_metadata_in_area")
        });
    }
}
