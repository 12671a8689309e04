//! What a resource needs in order to be a pass.

use godot::prelude::*;
use strata_voxel::{BlockId, BlockTable};
use strata_worldgen::Pass;

use crate::errors::Fallible;

pub trait NativePass {
    /// A snapshot of the settings that workers can run. `seed` is the generator's.
    fn compile(&self, blocks: &BlockTable, seed: u64) -> Fallible<Box<dyn Pass>>;
}

/// Reads a property that gives a block by id or by name, and may be left empty.
pub fn optional_block(blocks: &BlockTable, property: &str, value: &Variant) -> Fallible<Option<BlockId>> {
    let id = match value.get_type() {
        VariantType::NIL => return Ok(None),
        VariantType::INT => blocks.check_id(value.to()),
        VariantType::STRING | VariantType::STRING_NAME => blocks.id(&value.to_string(), &[]),
        _ => return Err(format!("{property} is a block's id or name, not {value}").into()),
    };
    id.map(Some).map_err(|error| format!("{property}: {error}").into())
}

pub fn block(blocks: &BlockTable, property: &str, value: &Variant) -> Fallible<BlockId> {
    optional_block(blocks, property, value)?.ok_or_else(|| format!("{property} is not set").into())
}
