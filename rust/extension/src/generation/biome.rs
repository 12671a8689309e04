use godot::prelude::*;
use strata_landscape::biomes::Biome;

use super::native::{block_variant, read_block, read_blocks, read_each};
use super::plant::VoxelPlant;
use crate::collections::{List, ResourceList};
use crate::convert::saturated;
use crate::errors::Fallible;
use crate::resources::changing_setters;

/// The soil and the plants of one climate. Blocks are given by id or name.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelBiome {
    #[export]
    #[var(set)]
    name: GString,
    /// From x to y, where 0 is polar and 1 tropical.
    #[export]
    #[var(set)]
    #[init(val = Vector2::from_array(Biome::default().temperature))]
    temperature: Vector2,
    /// From x to y, where 0 is desert and 1 swamp.
    #[export]
    #[var(set)]
    #[init(val = Vector2::from_array(Biome::default().moisture))]
    moisture: Vector2,
    /// From x to y, in voxels above sea level.
    #[export]
    #[var(set)]
    #[init(val = Vector2::from_array(Biome::default().altitude))]
    altitude: Vector2,
    /// The top voxel.
    #[export]
    #[var(set)]
    #[init(val = block_variant(&Biome::default().surface))]
    surface_block: Variant,
    /// Under the top voxel; `surface_block` if not set.
    #[export]
    #[var(set)]
    #[init(val = block_variant(&Biome::default().soil))]
    soil_block: Variant,
    /// The top voxel included.
    #[export(range = (1.0, 64.0))]
    #[var(set)]
    #[init(val = Biome::default().soil_depth.into())]
    soil_depth: i64,
    /// Beaches and the sea floor; `surface_block` if not set.
    #[export]
    #[var(set)]
    #[init(val = block_variant(&Biome::default().shore))]
    shore_block: Variant,
    /// The beds and banks of rivers and lakes; `shore_block` if not set.
    #[export]
    #[var(set)]
    #[init(val = block_variant(&Biome::default().bed))]
    bed_block: Variant,
    /// Ground with more rise over run than this has no soil.
    #[export(range = (0.0, 4.0, or_greater))]
    #[var(set)]
    #[init(val = Biome::default().cliff_slope)]
    cliff_slope: f32,
    /// Blocks that repeat as level bands in the rock under the soil.
    #[export]
    #[var(set)]
    strata: List<Variant>,
    #[export(range = (1.0, 256.0))]
    #[var(set)]
    #[init(val = Biome::default().strata_thickness.into())]
    strata_thickness: i64,
    /// Read-only: assign a changed duplicate.
    #[export]
    #[var(set)]
    #[init(val = ResourceList::read_only([]))]
    plants: ResourceList<VoxelPlant>,
    base: Base<Resource>,
}

changing_setters!(VoxelBiome {
    set_name(name: GString);
    set_temperature(temperature: Vector2);
    set_moisture(moisture: Vector2);
    set_altitude(altitude: Vector2);
    set_surface_block(surface_block: Variant);
    set_soil_block(soil_block: Variant);
    set_soil_depth(soil_depth: i64);
    set_shore_block(shore_block: Variant);
    set_bed_block(bed_block: Variant);
    set_cliff_slope(cliff_slope: f32);
    set_strata(strata: List<Variant>);
    set_strata_thickness(strata_thickness: i64);
} lists {
    set_plants(plants: VoxelPlant);
});

impl VoxelBiome {
    pub fn of(biome: &Biome) -> Gd<Self> {
        let mut resource = Gd::from_init_fn(|base| Self {
            name: biome.name.as_str().into(),
            temperature: Vector2::from_array(biome.temperature),
            moisture: Vector2::from_array(biome.moisture),
            altitude: Vector2::from_array(biome.altitude),
            surface_block: block_variant(&biome.surface),
            soil_block: block_variant(&biome.soil),
            shore_block: block_variant(&biome.shore),
            bed_block: block_variant(&biome.bed),
            soil_depth: biome.soil_depth.into(),
            cliff_slope: biome.cliff_slope,
            strata: List::new(biome.strata.iter().map(block_variant).collect()),
            strata_thickness: biome.strata_thickness.into(),
            plants: List::default(),
            base,
        });
        resource
            .bind_mut()
            .set_plants(ResourceList::read_only(biome.plants.iter().map(VoxelPlant::of).map(Some)));
        resource
    }

    pub fn settings(&self) -> Fallible<Biome> {
        Ok(Biome {
            name: self.name.to_string(),
            temperature: self.temperature.to_array(),
            moisture: self.moisture.to_array(),
            altitude: self.altitude.to_array(),
            surface: read_block("surface_block", &self.surface_block)?,
            soil: read_block("soil_block", &self.soil_block)?,
            shore: read_block("shore_block", &self.shore_block)?,
            bed: read_block("bed_block", &self.bed_block)?,
            soil_depth: saturated(self.soil_depth),
            cliff_slope: self.cliff_slope,
            strata: read_blocks("strata", &self.strata)?,
            strata_thickness: saturated(self.strata_thickness),
            plants: read_each("plant", &self.plants, VoxelPlant::settings)?,
        })
    }
}
