//! A hash of all that is set on a generator and on the resources within it.

use godot::global::var_to_bytes;
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;
use rustc_hash::FxHashSet;
use strata_store::hash_bytes;
use strata_voxel::BlockTable;

use crate::generation::VoxelGeneratorMultipass;

/// A map is the same world wherever one starts, and whichever columns are fitted to that place.
const OF_A_MAPS_PLACE: [&str; 4] = ["latitude", "longitude", "column_base_y_blocks", "column_height_blocks"];
/// Only whether they are set counts, since any part of a URL may be a key, and files move.
const MAP_SOURCES: [&str; 2] = ["tile_source", "elevation_source"];
/// Ends the walk through an array that holds itself.
const MAX_VALUES: usize = 1 << 16;

pub fn hash_settings(generator: &Gd<VoxelGeneratorMultipass>, blocks: &BlockTable) -> u32 {
    let has_map = generator.bind().map().is_some();
    let (mut bytes, mut seen) = (Vec::new(), FxHashSet::default());
    let mut values = vec![generator.to_variant()];
    for _ in 0..MAX_VALUES {
        let Some(value) = values.pop() else { break };
        if let Ok(array) = value.try_to::<AnyArray>() {
            values.extend(array.iter_shared());
        } else if let Ok(dictionary) = value.try_to::<AnyDictionary>() {
            values.extend(dictionary.iter_shared().flat_map(<[Variant; 2]>::from));
        } else if let Ok(resource) = value.try_to::<Gd<Resource>>() {
            bytes.extend(resource.get_class().to_string().bytes());
            if seen.insert(resource.instance_id()) {
                values.extend(settings_of(&resource, blocks, has_map));
            }
        } else if !matches!(
            value.get_type(),
            VariantType::OBJECT | VariantType::CALLABLE | VariantType::SIGNAL | VariantType::RID
        ) {
            bytes.extend(hash_bytes(var_to_bytes(&value).as_slice()).to_le_bytes());
        }
    }
    hash_bytes(&bytes)
}

fn settings_of(resource: &Gd<Resource>, blocks: &BlockTable, has_map: bool) -> Vec<Variant> {
    let setting = |property: VarDictionary| {
        let name = property.at("name").to_string();
        let is_stored = property.at("usage").to::<i64>() as u64 & PropertyUsageFlags::STORAGE.ord() != 0;
        let is_idle = ["resource_", "metadata/"].iter().any(|prefix| name.starts_with(prefix))
            || ["script", "cache_mib"].contains(&name.as_str())
            || has_map && OF_A_MAPS_PLACE.contains(&name.as_str());
        let value = (is_stored && !is_idle).then(|| resource.get(name.as_str()))?;
        if has_map && MAP_SOURCES.contains(&name.as_str()) {
            return Some(value.booleanize().to_variant());
        }
        // A block that is given by its id stays the same block when the library is reordered.
        let id =
            value.try_to().ok().filter(|_| name.ends_with("block")).and_then(|id| blocks.check_id(id).ok());
        Some(id.map_or(value, |id| blocks.type_of(id).name.to_variant()))
    };
    resource.get_property_list().iter_shared().filter_map(setting).collect()
}
