use godot::prelude::*;
use strata_landscape::LandSettings;
use strata_landscape::passes::Continents;
use strata_worldgen::Pass;

use super::native::{Context, NativePass, read_block};
use crate::convert::saturated;
use crate::errors::Fallible;
use crate::resources::changing_setters;

/// Endless continents and islands, whose rivers only flow downhill. Blocks are given by id or name.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelPassContinents {
    /// The width of the largest continents, in voxels.
    #[export(range = (256.0, 32768.0))]
    #[var(set)]
    #[init(val = LandSettings::default().continent_size.into())]
    continent_size: i64,
    /// The y just above the sea's water.
    #[export]
    #[var(set)]
    #[init(val = LandSettings::default().sea_level.into())]
    sea_level: i64,
    /// Above sea level. Small continents stay lower, and all stay within the columns.
    #[export(range = (8.0, 4000.0))]
    #[var(set)]
    #[init(val = LandSettings::default().mountain_height)]
    mountain_height: f32,
    #[export(range = (12.0, 1000.0))]
    #[var(set)]
    #[init(val = LandSettings::default().sea_depth)]
    sea_depth: f32,
    /// At 2 a stream needs half the catchment. At 0 there are no rivers and no lakes.
    #[export(range = (0.0, 4.0))]
    #[var(set)]
    #[init(val = LandSettings::default().river_density)]
    river_density: f32,
    /// Scales how fast rivers widen with their catchment.
    #[export(range = (0.0, 4.0))]
    #[var(set)]
    #[init(val = LandSettings::default().river_width)]
    river_width: f32,
    /// Lakes for each square kilometre of land.
    #[export(range = (0.0, 8.0))]
    #[var(set)]
    #[init(val = LandSettings::default().lake_density)]
    lake_density: f32,
    /// The share of a river's steps that are high falls, where the land is steep enough.
    #[export(range = (0.0, 1.0))]
    #[var(set)]
    #[init(val = LandSettings::default().waterfalls)]
    waterfalls: f32,
    /// The width of a climate zone, in voxels.
    #[export(range = (16.0, 8192.0, or_greater))]
    #[var(set)]
    #[init(val = LandSettings::default().climate_size)]
    climate_size: f32,
    #[export]
    #[var(set)]
    #[init(val = "stone".to_variant())]
    block: Variant,
    #[export]
    #[var(set)]
    #[init(val = "water".to_variant())]
    water_block: Variant,
    base: Base<Resource>,
}

changing_setters!(VoxelPassContinents {
    set_continent_size(continent_size: i64);
    set_sea_level(sea_level: i64);
    set_mountain_height(mountain_height: f32);
    set_sea_depth(sea_depth: f32);
    set_river_density(river_density: f32);
    set_river_width(river_width: f32);
    set_lake_density(lake_density: f32);
    set_waterfalls(waterfalls: f32);
    set_climate_size(climate_size: f32);
    set_block(block: Variant);
    set_water_block(water_block: Variant);
});

impl VoxelPassContinents {
    pub fn settings(&self) -> LandSettings {
        LandSettings {
            continent_size: saturated(self.continent_size),
            sea_level: saturated(self.sea_level),
            mountain_height: self.mountain_height,
            sea_depth: self.sea_depth,
            river_density: self.river_density,
            river_width: self.river_width,
            lake_density: self.lake_density,
            waterfalls: self.waterfalls,
            climate_size: self.climate_size,
        }
    }
}

#[godot_dyn]
impl NativePass for VoxelPassContinents {
    fn compile(&self, context: &Context) -> Fallible<Box<dyn Pass>> {
        let land = context.ground.land.clone().ok_or("it is not in a generator")?;
        let (rock, water) =
            (read_block("block", &self.block)?, read_block("water_block", &self.water_block)?);
        Ok(Box::new(Continents::new(land, &context.ground.blocks, &rock, &water)?))
    }
}
