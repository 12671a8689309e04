//! The block types of a library, compiled for lookups by id.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    AIR, BlockBox, BlockId, BlockName, BlockShape, BlockState, BlockType, Footprint, Level, Liquid, Model,
    Opacity, Orientation,
};
use crate::{Face, UNWRITTEN};

/// Over all shapes and orientations of a table.
pub const MAX_MODEL_QUADS: usize = 1 << 18;
/// Those of opaque, cut-out and translucent blocks, and of translucent water, in that order.
pub const SHARED_MATERIALS: u16 = 4;
pub const OPAQUE_MATERIAL: u16 = 0;
pub const WATER_MATERIAL: u16 = 3;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BlockError {
    #[error("the block library has two types named '{0}'")]
    DuplicateName(String),
    #[error("the block library has no type named '{0}'")]
    UnknownName(String),
    #[error("the block library has no id {id}; its ids are 0 to {last}")]
    UnknownId { id: i64, last: usize },
    #[error("block '{block}' has no state '{state}' with the value '{value}'")]
    UnknownState { block: String, state: String, value: String },
    #[error("state '{state}' of block '{block}' needs at least one value, and each only once")]
    BadStateValues { block: String, state: String },
    #[error("block '{0}' and its states take the library past its limit of 65,534 ids")]
    TooManyIds(String),
    #[error("the shape of block '{0}' takes the library past its limit of {MAX_MODEL_QUADS} polygons")]
    TooManyQuads(String),
    #[error("block '{0}' is a liquid, so it has the state 'level' with its own values and in every variant")]
    BadLevels(String),
    #[error("a liquid cannot harden into '{0}', which is a liquid or gives way to one")]
    NotHard(String),
}

/// What meshing, light and flow ask of each id, in one small read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Traits {
    type_index: u16,
    variant: u16,
    model: u16,
    /// The [`SHARED_MATERIALS`], then [`BlockTable::own_materials`].
    pub material: u16,
    pub opacity: Opacity,
    pub is_cube: bool,
    /// A cube that hides all behind it and takes no light.
    pub is_opaque: bool,
    /// Bit `face as u8` is set for each side that opaque geometry covers whole.
    pub sealed_sides: u8,
    pub light_emission: u8,
    pub dims_sky_light: bool,
    /// `None` unless it is a liquid.
    pub level: Option<Level>,
    /// Whether its boxes are the whole voxel.
    pub fills_voxel: bool,
}

impl Traits {
    #[inline(always)]
    pub fn seals(&self, face: Face) -> bool {
        self.sealed_sides >> face as u8 & 1 == 1
    }

    /// Equal for blocks that light cannot tell apart.
    #[inline]
    pub fn effect_on_light(&self) -> impl PartialEq + use<> {
        (self.is_opaque, self.sealed_sides, self.light_emission, self.dims_sky_light && !self.is_opaque)
    }

    /// Whether it stops light on some sides and yet has light of its own, as a slab does.
    #[inline(always)]
    pub fn is_partly_sealed(&self) -> bool {
        self.sealed_sides != 0 && !self.is_opaque
    }

    /// Whether its quads come from its [`Model`].
    #[inline(always)]
    pub fn is_model(&self) -> bool {
        !self.is_cube && self.level.is_none()
    }
}

/// The block types in id order, air first.
#[derive(Clone, Debug, PartialEq)]
pub struct BlockTable {
    types: Vec<(BlockId, BlockType)>,
    by_name: FxHashMap<String, u16>,
    ids: Vec<Traits>,
    own_materials: Vec<i64>,
    models: Vec<Arc<Model>>,
    /// Most types share a few shapes.
    models_by_shape: FxHashMap<(Vec<u32>, Orientation), u16>,
}

impl Default for BlockTable {
    /// A table with only air.
    fn default() -> Self {
        let air = BlockType {
            opacity: Opacity::Invisible,
            collision_mask: 0,
            has_collider: false,
            ..BlockType::new("air")
        };
        let (types, by_name, ids, own_materials, models, models_by_shape) = Default::default();
        let mut table = Self { types, by_name, ids, own_materials, models, models_by_shape };
        table.add(air).expect("an empty table has room");
        table.types[0].1.priority = i32::MIN;
        table
    }
}

impl BlockTable {
    pub fn new(types: impl IntoIterator<Item = BlockType>) -> Result<Self, BlockError> {
        let mut table = Self::default();
        types.into_iter().try_for_each(|block| table.add(block).map(drop))?;
        Ok(table)
    }

    /// Adds a type and returns its first id. After an error the table is unchanged.
    pub fn add(&mut self, mut block: BlockType) -> Result<BlockId, BlockError> {
        self.check_addition(&block)?;
        // Anything wins over air.
        block.priority = block.priority.max(i32::MIN + 1);
        block.variants.iter_mut().for_each(|variant| variant.priority = variant.priority.max(i32::MIN + 1));

        let (first, model_count, material_count) =
            (self.ids.len(), self.models.len(), self.own_materials.len());
        let mut compiled = FxHashMap::default();
        for combination in 0..block.id_count() {
            let variant = block.variant_of.get(combination).copied().unwrap_or(0);
            let orientation = orientation_of(block.choices(combination));
            let traits = *compiled
                .entry((variant, orientation))
                .or_insert_with(|| self.compile(&block, variant, orientation));
            if self.model_quad_count() > MAX_MODEL_QUADS {
                self.ids.truncate(first);
                self.own_materials.truncate(material_count);
                self.models.truncate(model_count);
                self.models_by_shape.retain(|_, model| usize::from(*model) < model_count);
                return Err(BlockError::TooManyQuads(block.name));
            }
            let level = block.choices(combination).find(|(state, _)| state.name == Level::STATE);
            let level = level.filter(|_| matches!(block.shape, BlockShape::Liquid(_)));
            self.ids.push(Traits { level: level.map(|(_, choice)| Level::from_index(choice)), ..traits });
        }
        self.by_name.insert(block.name.clone(), self.types.len() as u16);
        self.types.push((first as BlockId, block));
        Ok(first as BlockId)
    }

    /// A type may name one that is added later, so this is for the whole table.
    pub fn check_references(&self) -> Result<(), BlockError> {
        let liquids = (0..self.ids.len()).filter_map(|id| self.liquid(id as BlockId));
        liquids.filter_map(|liquid| liquid.hardens_into.as_ref()).try_for_each(|name| {
            let id = self.id(name, &[])?;
            // The liquid would run in again, for ever.
            let gives_way = id == AIR || self.type_of(id).is_washable || self.traits(id).level.is_some();
            if gives_way { Err(BlockError::NotHard(name.clone())) } else { Ok(()) }
        })
    }

    fn check_addition(&self, block: &BlockType) -> Result<(), BlockError> {
        let name = || block.name.clone();
        let is_bad = |state: &&BlockState| {
            state.values.is_empty()
                || state.values.iter().collect::<FxHashSet<_>>().len() < state.values.len()
        };
        let is_liquid = |block: &BlockType| matches!(block.shape, BlockShape::Liquid(_));
        if self.by_name.contains_key(&block.name) {
            Err(BlockError::DuplicateName(name()))
        } else if block.id_count() > UNWRITTEN as usize - self.ids.len() {
            Err(BlockError::TooManyIds(name()))
        } else if let Some(state) = block.states.iter().find(is_bad) {
            Err(BlockError::BadStateValues { block: name(), state: state.name.clone() })
        } else if block.variants.iter().any(|variant| is_liquid(variant) != is_liquid(block))
            || is_liquid(block) && !block.states.contains(&BlockState::new(Level::STATE, &Level::NAMES))
        {
            Err(BlockError::BadLevels(name()))
        } else {
            Ok(())
        }
    }

    fn compile(&mut self, block: &BlockType, variant: u16, orientation: Orientation) -> Traits {
        let (block, first_quad) = (block.variant(variant), self.model_quad_count() as u32);
        let index = *self.models_by_shape.entry((Model::key(block), orientation)).or_insert_with(|| {
            self.models.push(Arc::new(Model::new(block, orientation, first_quad)));
            (self.models.len() - 1) as u16
        });
        let (model, is_cube) = (&self.models[usize::from(index)], block.shape == BlockShape::Cube);
        let seals =
            |face: &Face| block.opacity == Opacity::Opaque && model.cover[*face as usize] == Footprint::FULL;
        let own_material = block.material.map(|name| {
            let index = self.own_materials.iter().position(|&known| known == name).unwrap_or_else(|| {
                self.own_materials.push(name);
                self.own_materials.len() - 1
            });
            (index as u16).saturating_add(SHARED_MATERIALS)
        });
        let shared_material = match block.opacity {
            Opacity::Translucent if block.is_water => WATER_MATERIAL,
            opacity => (opacity as u16).saturating_sub(1),
        };
        Traits {
            type_index: self.types.len() as u16,
            variant,
            model: index,
            material: own_material.unwrap_or(shared_material),
            opacity: block.opacity,
            is_cube,
            is_opaque: is_cube && block.opacity == Opacity::Opaque,
            sealed_sides: Face::ALL.into_iter().filter(seals).fold(0, |sides, face| sides | 1 << face as u8),
            light_emission: block.light_emission.min(15),
            dims_sky_light: block.dims_sky_light,
            level: None,
            fills_voxel: model.boxes == [BlockBox::FULL],
        }
    }

    fn model_quad_count(&self) -> usize {
        self.models.last().map_or(0, |last| last.first_quad as usize + last.quads.len())
    }

    pub fn own_materials(&self) -> &[i64] {
        &self.own_materials
    }

    /// In the order of their quads' numbers.
    pub fn models(&self) -> impl Iterator<Item = &Model> {
        self.models.iter().map(Arc::as_ref)
    }

    /// The number of ids, air included.
    pub fn id_count(&self) -> usize {
        self.ids.len()
    }

    #[inline]
    pub fn check_id(&self, id: i64) -> Result<BlockId, BlockError> {
        if (0..self.ids.len() as i64).contains(&id) {
            Ok(id as BlockId)
        } else {
            Err(BlockError::UnknownId { id, last: self.ids.len() - 1 })
        }
    }

    /// Counts the types from air, which is 0.
    #[inline]
    pub fn type_index(&self, id: BlockId) -> usize {
        self.traits(id).type_index.into()
    }

    /// The type, or the variant of it that the id's states select.
    #[inline]
    pub fn type_of(&self, id: BlockId) -> &BlockType {
        self.types[self.type_index(id)].1.variant(self.traits(id).variant)
    }

    /// Counts as [`BlockType::variant_of`] does.
    pub fn variant_index(&self, id: BlockId) -> usize {
        self.traits(id).variant.into()
    }

    #[inline(always)]
    pub fn traits(&self, id: BlockId) -> &Traits {
        &self.ids[id as usize]
    }

    #[inline]
    pub fn model(&self, id: BlockId) -> &Model {
        &self.models[usize::from(self.traits(id).model)]
    }

    /// What rays and bodies hit, within the voxel.
    #[inline]
    pub fn boxes(&self, id: BlockId) -> &[BlockBox] {
        &self.model(id).boxes
    }

    #[inline(always)]
    pub fn opacity(&self, id: BlockId) -> Opacity {
        self.traits(id).opacity
    }

    #[inline(always)]
    pub fn is_opaque(&self, id: BlockId) -> bool {
        self.traits(id).is_opaque
    }

    #[inline]
    pub fn liquid(&self, id: BlockId) -> Option<&Liquid> {
        if let BlockShape::Liquid(liquid) = &self.type_of(id).shape { Some(liquid) } else { None }
    }

    /// The same liquid at another level.
    pub fn with_level(&self, id: BlockId, level: Level) -> BlockId {
        self.with_states(id, |state, choice| if state.name == Level::STATE { level.index() } else { choice })
    }

    pub fn orientation(&self, id: BlockId) -> Orientation {
        orientation_of(self.states(id))
    }

    /// The block after quarter turns about y, counter-clockwise from above. A value that it lacks is not taken.
    pub fn rotate_id(&self, id: BlockId, turns: i32) -> BlockId {
        self.with_states(id, |state, choice| {
            let turned = Orientation::turned_value(&state.name, &state.values[choice], turns);
            state.values.iter().position(|value| value == turned).unwrap_or(choice)
        })
    }

    /// The block with x mirrored, which turns only those that face east or west.
    pub fn mirror_id(&self, id: BlockId) -> BlockId {
        let faces_along_x = self.states(id).any(|(state, choice)| {
            state.name == "facing" && matches!(state.values[choice].as_str(), "east" | "west")
        });
        if faces_along_x { self.rotate_id(id, 2) } else { id }
    }

    fn with_states(&self, id: BlockId, choose: impl Fn(&BlockState, usize) -> usize) -> BlockId {
        let (first, block) = &self.types[self.type_index(id)];
        let offsets = self.states(id).zip(block.strides());
        first
            + offsets.map(|((state, choice), (_, stride))| choose(state, choice) * stride).sum::<usize>()
                as BlockId
    }

    /// Whether the block counts as the land's surface, which trees and glass do not.
    #[inline]
    pub fn is_ground(&self, id: BlockId) -> bool {
        self.is_opaque(id) && !self.type_of(id).is_vegetation
    }

    /// Whether a block can show from afar, which plants and torches cannot.
    #[inline]
    pub fn is_bulky(&self, id: BlockId) -> bool {
        id != AIR && (self.type_of(id).has_collider || !self.traits(id).is_model())
    }

    #[inline]
    pub fn stops_ray(&self, id: BlockId, mask: u32) -> bool {
        id != AIR && self.type_of(id).collision_mask & mask != 0
    }

    #[inline]
    pub fn stops_body(&self, id: BlockId, mask: u32) -> bool {
        self.stops_ray(id, mask) && self.type_of(id).has_collider
    }

    /// The id of a type with these states. Those not named take their default.
    pub fn id(&self, name: &str, states: &[(String, String)]) -> Result<BlockId, BlockError> {
        let index = *self.by_name.get(name).ok_or_else(|| BlockError::UnknownName(name.into()))?;
        let (first, block) = &self.types[index as usize];
        let offset_of = |(state, value): &(String, String)| {
            let found =
                block.strides().find(|(known, _)| known.name == *state).and_then(|(known, stride)| {
                    known.values.iter().position(|known| known == value).map(|choice| choice * stride)
                });
            found.ok_or_else(|| BlockError::UnknownState {
                block: name.into(),
                state: state.clone(),
                value: value.clone(),
            })
        };
        Ok(first + states.iter().map(offset_of).sum::<Result<usize, _>>()? as BlockId)
    }

    /// Each state of `id`'s type, with the index of its value.
    pub fn states(&self, id: BlockId) -> impl Iterator<Item = (&BlockState, usize)> {
        let (first, block) = &self.types[self.type_index(id)];
        block.choices(usize::from(id - first))
    }

    /// Names a block in a way that holds when the library is reordered.
    pub fn name_of(&self, id: BlockId) -> BlockName {
        let states =
            self.states(id).map(|(state, choice)| (state.name.clone(), state.values[choice].clone()));
        (self.type_of(id).name.clone(), states.collect())
    }

    /// The block of that name, with those of the states that it still has.
    pub fn nearest_id(&self, (name, states): &BlockName) -> Option<BlockId> {
        let known: Vec<_> = states
            .iter()
            .filter(|&state| self.id(name, std::slice::from_ref(state)).is_ok())
            .cloned()
            .collect();
        self.id(name, &known).ok()
    }
}

fn orientation_of<'a>(choices: impl Iterator<Item = (&'a BlockState, usize)>) -> Orientation {
    Orientation::of(choices.map(|(state, choice)| (state.name.as_str(), state.values[choice].as_str())))
}
