use godot::prelude::*;
use strata_landscape::biomes::{Plant, PlantShape};

use super::native::{block_variant, read_block};
use crate::convert::saturated;
use crate::errors::{Fallible, in_range};
use crate::resources::changing_setters;

/// A kind of tree or small plant that grows in a biome. Blocks are given by id or name.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelPlant {
    #[export(enum = (Stalk, Round, Slender, Conifer, Umbrella, Palm))]
    #[var(set)]
    #[init(val = Plant::default().shape as i64)]
    shape: i64,
    /// The stalk, or the wood.
    #[export]
    #[var(set)]
    #[init(val = block_variant(&Plant::default().block))]
    block: Variant,
    #[export]
    #[var(set)]
    #[init(val = block_variant(&Plant::default().leaves))]
    leaves_block: Variant,
    #[export(range = (1.0, 96.0))]
    #[var(set)]
    #[init(val = Plant::default().height[0].into())]
    min_height: i64,
    #[export(range = (1.0, 96.0))]
    #[var(set)]
    #[init(val = Plant::default().height[1].into())]
    max_height: i64,
    #[export(range = (0.0, 12.0))]
    #[var(set)]
    #[init(val = Plant::default().crown_radius)]
    crown_radius: f32,
    /// Plants for each column, in the heart of a patch. A column has room for 16 trees.
    #[export(range = (0.0, 256.0))]
    #[var(set)]
    #[init(val = Plant::default().density)]
    density: f32,
    /// The size of its patches and of the gaps between, in voxels. At 0 it spreads evenly.
    #[export(range = (0.0, 1024.0, or_greater))]
    #[var(set)]
    #[init(val = Plant::default().patch_size)]
    patch_size: f32,
    /// Whether it grows on beaches and banks, and not inland.
    #[export]
    #[var(set)]
    by_water: bool,
    base: Base<Resource>,
}

changing_setters!(VoxelPlant {
    set_shape(shape: i64);
    set_block(block: Variant);
    set_leaves_block(leaves_block: Variant);
    set_min_height(min_height: i64);
    set_max_height(max_height: i64);
    set_crown_radius(crown_radius: f32);
    set_density(density: f32);
    set_patch_size(patch_size: f32);
    set_by_water(by_water: bool);
});

#[godot_api(secondary)]
impl VoxelPlant {
    #[constant]
    const SHAPE_STALK: i64 = PlantShape::Stalk as i64;
    #[constant]
    const SHAPE_ROUND: i64 = PlantShape::Round as i64;
    #[constant]
    const SHAPE_SLENDER: i64 = PlantShape::Slender as i64;
    #[constant]
    const SHAPE_CONIFER: i64 = PlantShape::Conifer as i64;
    #[constant]
    const SHAPE_UMBRELLA: i64 = PlantShape::Umbrella as i64;
    #[constant]
    const SHAPE_PALM: i64 = PlantShape::Palm as i64;
}

impl VoxelPlant {
    pub fn of(plant: &Plant) -> Gd<Self> {
        Gd::from_init_fn(|base| Self {
            shape: plant.shape as i64,
            block: block_variant(&plant.block),
            leaves_block: block_variant(&plant.leaves),
            min_height: plant.height[0].into(),
            max_height: plant.height[1].into(),
            crown_radius: plant.crown_radius,
            density: plant.density,
            patch_size: plant.patch_size,
            by_water: plant.by_water,
            base,
        })
    }

    pub fn settings(&self) -> Fallible<Plant> {
        Ok(Plant {
            shape: PlantShape::ALL
                [in_range("shape", self.shape, 0, PlantShape::ALL.len() as i64 - 1)? as usize],
            block: read_block("block", &self.block)?,
            leaves: read_block("leaves_block", &self.leaves_block)?,
            height: [self.min_height, self.max_height].map(saturated),
            crown_radius: self.crown_radius,
            density: self.density,
            patch_size: self.patch_size,
            by_water: self.by_water,
        })
    }
}
