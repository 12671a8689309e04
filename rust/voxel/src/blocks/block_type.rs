//! A kind of block, as its author describes it.

use super::{BlockBox, BlockShape};

/// How a block's surfaces hide what lies behind them.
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

impl BlockState {
    pub fn new(name: &str, values: &[&str]) -> Self {
        Self { name: name.into(), values: values.iter().map(|&value| value.into()).collect() }
    }
}

/// How full a voxel of liquid is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Source,
    Falling,
    /// 1 to 7 eighths.
    Flowing(u8),
}

impl Level {
    pub const STATE: &str = "level";
    pub const NAMES: [&str; 9] = ["source", "falling", "7", "6", "5", "4", "3", "2", "1"];

    /// Its place among [`Self::NAMES`].
    pub fn index(self) -> usize {
        match self {
            Self::Source => 0,
            Self::Falling => 1,
            Self::Flowing(eighths) => 9 - usize::from(eighths),
        }
    }

    pub(super) fn from_index(index: usize) -> Self {
        match index {
            0 => Self::Source,
            1 => Self::Falling,
            _ => Self::Flowing(9 - index as u8),
        }
    }

    #[inline]
    pub fn eighths(self) -> u8 {
        if let Self::Flowing(eighths) = self { eighths } else { 8 }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Liquid {
    /// Seconds from one step of flow to the next.
    pub interval: f64,
    /// Eighths lost with each step sideways.
    pub drop: u8,
    /// Whether a voxel between two sources becomes one.
    pub renews: bool,
    /// The block that it turns into where it meets another liquid.
    pub hardens_into: Option<String>,
}

impl Default for Liquid {
    fn default() -> Self {
        Self { interval: 0.25, drop: 1, renews: true, hardens_into: None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct BlockType {
    pub name: String,
    pub opacity: Opacity,
    pub shape: BlockShape,
    /// What rays and bodies hit. Empty leaves that to the shape.
    pub boxes: Vec<BlockBox>,
    /// Any number that names a material of the block's own. Without one, the opacity decides.
    pub material: Option<i64>,
    pub states: Vec<BlockState>,
    /// 0 to 15.
    pub light_emission: u8,
    /// Sky light fades below the block as it does sideways.
    pub dims_sky_light: bool,
    /// Decides between calls of one pass that write the same voxel.
    pub priority: i32,
    /// Rays hit the block if their mask shares a bit with this.
    pub collision_mask: u32,
    pub has_collider: bool,
    pub is_random_tickable: bool,
    pub is_vegetation: bool,
    pub is_water: bool,
    /// Liquids flow into it as into air.
    pub is_washable: bool,
    /// Stand in for this type in some of its states. They have its name and states.
    pub variants: Vec<BlockType>,
    /// For each combination of states, 0 for the type itself or 1 more than the variant's index. Empty for none.
    pub variant_of: Vec<u16>,
}

impl BlockType {
    /// An opaque cube.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            opacity: Opacity::Opaque,
            shape: BlockShape::Cube,
            boxes: Vec::new(),
            material: None,
            states: Vec::new(),
            light_emission: 0,
            dims_sky_light: false,
            priority: 0,
            collision_mask: 1,
            has_collider: true,
            is_random_tickable: false,
            is_vegetation: false,
            is_water: false,
            is_washable: false,
            variants: Vec::new(),
            variant_of: Vec::new(),
        }
    }

    /// Translucent, with all levels and no collider.
    pub fn liquid(name: impl Into<String>, liquid: Liquid) -> Self {
        Self {
            opacity: Opacity::Translucent,
            shape: BlockShape::Liquid(liquid),
            states: vec![BlockState::new(Level::STATE, &Level::NAMES)],
            has_collider: false,
            ..Self::new(name)
        }
    }

    /// One for each combination of states. Saturates.
    pub fn id_count(&self) -> usize {
        self.states.iter().fold(1, |count, state| count.saturating_mul(state.values.len()))
    }

    /// Each state, with the distance between the ids of its values.
    pub(super) fn strides(&self) -> impl Iterator<Item = (&BlockState, usize)> {
        self.states
            .iter()
            .scan(1, |next, state| Some((state, std::mem::replace(next, *next * state.values.len()))))
    }

    /// Each state, with the index of the value that it has in this combination.
    pub fn choices(&self, combination: usize) -> impl Iterator<Item = (&BlockState, usize)> {
        self.strides().map(move |(state, stride)| (state, combination / stride % state.values.len()))
    }

    /// `variant` counts as in [`Self::variant_of`].
    #[inline]
    pub(super) fn variant(&self, variant: u16) -> &Self {
        usize::from(variant).checked_sub(1).map_or(self, |index| &self.variants[index])
    }
}
