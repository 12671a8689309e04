//! What each id means.

use rustc_hash::FxHashMap;

use crate::UNWRITTEN;

/// A voxel. A block type owns one id for each combination of its states.
pub type BlockId = u16;

/// A type's name, and each state's name and value.
pub type BlockName = (String, Vec<(String, String)>);

pub const AIR: BlockId = 0;

/// How a block hides what lies behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opacity {
    Invisible,
    Opaque,
    /// Each texel is either solid or a hole.
    Cutout,
    Translucent,
}

/// A named property of a block, such as its facing. The first value is the default.
#[derive(Clone, Debug, PartialEq)]
pub struct BlockState {
    pub name: String,
    pub values: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BlockType {
    pub name: String,
    pub opacity: Opacity,
    pub states: Vec<BlockState>,
    /// Decides between calls of one pass that write the same voxel.
    pub priority: i32,
    /// Rays hit the block if their mask shares a bit with this.
    pub collision_mask: u32,
    pub has_collider: bool,
    pub is_vegetation: bool,
    pub is_water: bool,
}

impl BlockType {
    /// An opaque cube.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            opacity: Opacity::Opaque,
            states: Vec::new(),
            priority: 0,
            collision_mask: 1,
            has_collider: true,
            is_vegetation: false,
            is_water: false,
        }
    }
}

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
}

/// The block types in id order, air first.
#[derive(Clone, Debug, PartialEq)]
pub struct BlockTable {
    types: Vec<(BlockId, BlockType)>,
    by_name: FxHashMap<String, u16>,
    /// Indexed by id. Opacity is repeated here because every mesh and flood fill reads it.
    ids: Vec<(u16, Opacity)>,
}

impl Default for BlockTable {
    /// A table with only air.
    fn default() -> Self {
        let air = BlockType {
            opacity: Opacity::Invisible,
            priority: i32::MIN,
            collision_mask: 0,
            has_collider: false,
            ..BlockType::new("air")
        };
        let by_name = FxHashMap::from_iter([(air.name.clone(), 0)]);
        Self { ids: vec![(0, air.opacity)], types: vec![(AIR, air)], by_name }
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
        if self.by_name.contains_key(&block.name) {
            return Err(BlockError::DuplicateName(block.name));
        }
        let count = block.states.iter().fold(1usize, |count, state| count.saturating_mul(state.values.len()));
        if count > UNWRITTEN as usize - self.ids.len() {
            return Err(BlockError::TooManyIds(block.name));
        }
        for state in &block.states {
            let distinct: rustc_hash::FxHashSet<_> = state.values.iter().collect();
            if distinct.is_empty() || distinct.len() < state.values.len() {
                return Err(BlockError::BadStateValues {
                    block: block.name.clone(),
                    state: state.name.clone(),
                });
            }
        }
        // Anything wins over air.
        block.priority = block.priority.max(i32::MIN + 1);
        let (first, index) = (self.ids.len() as BlockId, self.types.len() as u16);
        self.ids.resize(self.ids.len() + count, (index, block.opacity));
        self.by_name.insert(block.name.clone(), index);
        self.types.push((first, block));
        Ok(first)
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
        self.ids[id as usize].0 as usize
    }

    #[inline]
    pub fn type_of(&self, id: BlockId) -> &BlockType {
        &self.types[self.type_index(id)].1
    }

    #[inline(always)]
    pub fn opacity(&self, id: BlockId) -> Opacity {
        self.ids[id as usize].1
    }

    #[inline(always)]
    pub fn is_opaque(&self, id: BlockId) -> bool {
        self.opacity(id) == Opacity::Opaque
    }

    /// Whether the block counts as the land's surface, which trees and glass do not.
    #[inline]
    pub fn is_ground(&self, id: BlockId) -> bool {
        self.is_opaque(id) && !self.type_of(id).is_vegetation
    }

    #[inline]
    pub fn stops_ray(&self, id: BlockId, mask: u32) -> bool {
        id != AIR && self.type_of(id).collision_mask & mask != 0
    }

    /// The id of a type with these states. Those not named take their default.
    pub fn id(&self, name: &str, states: &[(String, String)]) -> Result<BlockId, BlockError> {
        let index = *self.by_name.get(name).ok_or_else(|| BlockError::UnknownName(name.into()))?;
        let (first, block) = &self.types[index as usize];
        let offset_of = |(state, value): &(String, String)| {
            let found = strides(block).find(|(known, _)| known.name == *state).and_then(|(known, stride)| {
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
        let offset = (id - first) as usize;
        strides(block).map(move |(state, stride)| (state, offset / stride % state.values.len()))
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

/// Each state, with the distance between the ids of its values.
fn strides(block: &BlockType) -> impl Iterator<Item = (&BlockState, usize)> {
    block
        .states
        .iter()
        .scan(1, |next, state| Some((state, std::mem::replace(next, *next * state.values.len()))))
}
