//! From a block type's properties to what the world needs of it.

use godot::prelude::*;
use strata_voxel::{BlockState, BlockType, Level, Opacity};

use super::VoxelBlockType;
use crate::collections::elements;
use crate::convert::saturated;
use crate::errors::{Fallible, in_range};

pub(super) const FACING: (&str, &[&str]) = ("facing", &["north", "east", "south", "west"]);
const HALF: (&str, &[&str]) = ("half", &["bottom", "top"]);

impl VoxelBlockType {
    /// Each state with its values, those that the shape brings too. Sorted by name, since Godot reorders a dictionary
    /// when it saves one as text.
    pub fn state_values(&self) -> Vec<(Variant, Vec<Variant>)> {
        let implied: &[(&str, &[&str])] = match self.shape {
            Self::SHAPE_SLAB => &[HALF],
            Self::SHAPE_STAIRS => &[FACING, HALF],
            Self::SHAPE_LIQUID => &[(Level::STATE, &Level::NAMES)],
            _ => &[],
        };
        let own =
            self.states.0.iter_shared().map(|(name, values)| (name, elements(&values).unwrap_or_default()));
        let mut states: Vec<_> = own.collect();
        for (name, values) in implied {
            if states.iter().all(|(own, _)| own.to_string() != *name) {
                states.push((name.to_variant(), values.iter().map(ToGodot::to_variant).collect()));
            }
        }
        states.sort_by_cached_key(|(name, _)| name.to_string());
        states
    }

    /// `index` counts from 1.
    pub fn compile(&self, index: usize) -> Fallible<BlockType> {
        let name = if self.name.is_empty() { format!("type_{index}") } else { self.name.to_string() };
        let state = |(name, values): (Variant, Vec<Variant>)| BlockState {
            name: name.to_string(),
            values: values.iter().map(Variant::to_string).collect(),
        };
        let named = BlockType {
            states: self.state_values().into_iter().map(state).collect(),
            ..BlockType::new(&name)
        };
        let compile = || -> Fallible<BlockType> {
            let (variants, variant_of) = self.variants_for(&named)?;
            let variants = variants
                .iter()
                .map(|variant| variant.bind().fill_in(named.clone()))
                .collect::<Fallible<_>>()?;
            Ok(BlockType { variants, variant_of, ..self.fill_in(named.clone())? })
        };
        compile().map_err(|error| format!("in block '{name}', {error}").into())
    }

    fn fill_in(&self, named: BlockType) -> Fallible<BlockType> {
        let lowest = if self.shape == Self::SHAPE_PLANT { Self::TRANSPARENCY_CUTOUT } else { 0 };
        let transparency = in_range("the transparency", self.transparency, 0, 2)?.max(lowest);
        let (shape, boxes) = self.geometry()?;
        let is_passable =
            self.shape == Self::SHAPE_LIQUID || (self.shape == Self::SHAPE_PLANT && boxes.is_empty());
        Ok(BlockType {
            opacity: [Opacity::Opaque, Opacity::Cutout, Opacity::Translucent][transparency as usize],
            shape,
            boxes,
            material: self.material.as_ref().map(|material| material.instance_id().to_i64()),
            light_emission: in_range("light_emission", self.light_emission, 0, 15)? as u8,
            dims_sky_light: self.dims_sky_light,
            priority: saturated(self.priority),
            collision_mask: self.collision_mask as u32,
            has_collider: self.collision_enabled && !is_passable,
            is_random_tickable: self.random_tickable,
            is_vegetation: self.tags.contains("vegetation"),
            is_water: self.tags.contains("water"),
            is_washable: self.tags.contains("washable"),
            ..named
        })
    }
}
