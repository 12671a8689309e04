//! What a resource needs in order to be a pass.

use godot::obj::Bounds;
use godot::obj::bounds::DeclUser;
use godot::prelude::*;
use strata_landscape::biomes::BiomeSettings;
use strata_landscape::{Block, Ground};
use strata_voxel::{BlockId, BlockTable};
use strata_worldgen::Pass;

use crate::collections::{List, ResourceList};
use crate::errors::Fallible;

pub trait NativePass {
    /// A snapshot of the settings that workers can run.
    fn compile(&self, context: &Context) -> Fallible<Box<dyn Pass>>;
}

/// What the passes of one generator share.
pub struct Context {
    /// The generator's seed and blocks, and the land of its `VoxelPassContinents`.
    pub ground: Ground,
    pub biomes: Option<BiomeSettings>,
    pub fit: strata_maps::Fit,
}

impl Context {
    pub fn biomes(&self) -> Fallible<&BiomeSettings> {
        self.biomes.as_ref().ok_or_else(|| "the generator has no VoxelPassBiomes".into())
    }
}

/// Reads a property that gives a block by id or by name, and may be left empty.
pub fn read_block(property: &str, value: &Variant) -> Fallible<Block> {
    match value.get_type() {
        VariantType::NIL => Ok(Block::Unset),
        VariantType::INT => Ok(Block::Id(value.to())),
        VariantType::STRING | VariantType::STRING_NAME => Ok(Block::Name(value.to_string())),
        _ => Err(format!("{property} is a block's id or name, not {value}").into()),
    }
}

pub fn read_blocks(property: &str, values: &List<Variant>) -> Fallible<Vec<Block>> {
    let read = |value: &Variant| read_block(&format!("an element of {property}"), value);
    values.elements_named("block")?.iter().map(read).collect()
}

pub fn block_variant(block: &Block) -> Variant {
    match block {
        Block::Unset => Variant::nil(),
        Block::Id(id) => id.to_variant(),
        Block::Name(name) => name.to_variant(),
    }
}

pub fn optional_block(blocks: &BlockTable, property: &str, value: &Variant) -> Fallible<Option<BlockId>> {
    Ok(read_block(property, value)?.optional(blocks, property)?)
}

pub fn block(blocks: &BlockTable, property: &str, value: &Variant) -> Fallible<BlockId> {
    Ok(read_block(property, value)?.required(blocks, property)?)
}

/// Reads each resource of a list, and names the one that is wrong.
pub fn read_each<R: Inherits<Resource> + Bounds<Declarer = DeclUser>, T>(
    kind: &str,
    list: &ResourceList<R>,
    read: impl Fn(&R) -> Fallible<T>,
) -> Fallible<Vec<T>> {
    let read = |(index, slot): (usize, Option<Gd<R>>)| {
        let resource = slot.ok_or_else(|| format!("{kind} {index} is empty"))?;
        read(&resource.bind()).map_err(|error| format!("{kind} {index}: {error}").into())
    };
    list.elements()?.into_iter().enumerate().map(read).collect()
}
