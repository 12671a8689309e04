use godot::prelude::*;
use strata_landscape::passes::{IslandSettings, Islands};
use strata_worldgen::Pass;

use super::native::{Context, NativePass, block_variant, read_block};
use crate::convert::saturated;
use crate::errors::Fallible;
use crate::resources::changing_setters;

/// Floating islands from 3D noise. They replace only air. Blocks are given by id or name.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelPassIslands {
    /// The y at which islands are widest.
    #[export]
    #[var(set)]
    #[init(val = IslandSettings::default().altitude.into())]
    altitude: i64,
    /// From the lowest tip to the highest top.
    #[export(range = (8.0, 1024.0))]
    #[var(set)]
    #[init(val = IslandSettings::default().thickness.into())]
    thickness: i64,
    /// The size of islands and of the gaps between, in voxels.
    #[export(range = (8.0, 1024.0, or_greater))]
    #[var(set)]
    #[init(val = IslandSettings::default().wavelength)]
    wavelength: f32,
    /// 0 gives an empty sky, and 1 a nearly closed one.
    #[export(range = (0.0, 1.0))]
    #[var(set)]
    #[init(val = IslandSettings::default().coverage)]
    coverage: f32,
    #[export]
    #[var(set)]
    #[init(val = block_variant(&IslandSettings::default().block))]
    block: Variant,
    /// The top voxel; `soil_block` if not set.
    #[export]
    #[var(set)]
    #[init(val = block_variant(&IslandSettings::default().surface))]
    surface_block: Variant,
    /// Under the top voxel; `block` if not set.
    #[export]
    #[var(set)]
    #[init(val = block_variant(&IslandSettings::default().soil))]
    soil_block: Variant,
    /// The top voxel included.
    #[export(range = (1.0, 64.0))]
    #[var(set)]
    #[init(val = IslandSettings::default().soil_depth.into())]
    soil_depth: i64,
    base: Base<Resource>,
}

changing_setters!(VoxelPassIslands {
    set_altitude(altitude: i64);
    set_thickness(thickness: i64);
    set_wavelength(wavelength: f32);
    set_coverage(coverage: f32);
    set_block(block: Variant);
    set_surface_block(surface_block: Variant);
    set_soil_block(soil_block: Variant);
    set_soil_depth(soil_depth: i64);
});

#[godot_dyn]
impl NativePass for VoxelPassIslands {
    fn compile(&self, context: &Context) -> Fallible<Box<dyn Pass>> {
        let settings = IslandSettings {
            altitude: saturated(self.altitude),
            thickness: saturated(self.thickness),
            wavelength: self.wavelength,
            coverage: self.coverage,
            block: read_block("block", &self.block)?,
            surface: read_block("surface_block", &self.surface_block)?,
            soil: read_block("soil_block", &self.soil_block)?,
            soil_depth: saturated(self.soil_depth),
        };
        Ok(Box::new(Islands::new(context.ground.seed, &context.ground.blocks, &settings)?))
    }
}
